// Add this file to an iOS app target in Xcode, and link the AppCore library.
import AppCore
import SwiftUI

@main
struct Main: App {
  var body: some Scene {
    WindowGroup { AppView() }
  }
}
