import ComposableArchitecture
import DesignSystem
import SwiftUI
import SwiftUINavigation

public struct AppView: View {
  @State private var store = Store(initialState: AppReducer.State()) { AppReducer() }

  public init() {}

  public var body: some View {
    TabView {
    }
    .tint(Palette.accent)
  }
}
