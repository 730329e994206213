/// What Swift and Apple's SDKs already call their modules and their best-known types.
enum SystemNames {
  static func isModule(_ name: String) -> Bool { modules.contains(name) }

  static func isTaken(_ name: String) -> Bool { modules.contains(name) || types.contains(name) }

  static let uiFrameworks: [String] = ["SwiftUI", "UIKit", "AppKit", "WatchKit"]

  private static let modules: Set<String> = Set(
    """
    Accelerate Accessibility Accounts ActivityKit AdSupport Android AppIntents AppKit \
    AppTrackingTransparency ARKit AudioToolbox AuthenticationServices AVFAudio AVFoundation AVKit \
    BackgroundTasks Bionic CallKit CarPlay CFNetwork Charts ClockKit CloudKit Cocoa Combine \
    CommonCrypto Compression Contacts ContactsUI CoreAudio CoreBluetooth CoreData CoreFoundation \
    CoreGraphics CoreHaptics CoreImage CoreLocation CoreMedia CoreML CoreMotion CoreNFC \
    CoreServices CoreSpotlight CoreTelephony CoreText CoreTransferable CoreVideo CRT CryptoKit \
    Darwin DeviceCheck Dispatch Distributed EventKit Foundation FoundationEssentials \
    FoundationModels FoundationNetworking FoundationXML GameController GameKit Glibc HealthKit \
    HomeKit ImageIO Intents IOKit JavaScriptCore LinkPresentation LocalAuthentication MapKit \
    MediaPlayer Messages MessageUI Metal MetalKit MetricKit MobileCoreServices Musl \
    NaturalLanguage Network NetworkExtension ObjectiveC Observation os OSLog PassKit PDFKit \
    PencilKit Photos PhotosUI PushKit QuartzCore QuickLook RealityKit RegexBuilder SafariServices \
    SceneKit Security simd Social Speech SpriteKit SQLite3 StoreKit Swift SwiftData SwiftUI \
    Synchronization System SystemConfiguration Testing TipKit Translation ucrt UIKit \
    UniformTypeIdentifiers UserNotifications Vision VisionKit WASILibc WatchConnectivity WatchKit \
    WebKit WidgetKit WinSDK XCTest _Concurrency
    """.words)

  private static let types: Set<String> = Set(
    """
    Actor Alert Animation Any App Array Binding Bool Bundle Button Calendar Canvas Character Chart \
    Clock Collection Color Commands Data Date Decimal Decoder Dictionary Divider Double Duration \
    Encoder Environment Error Font Form Formatter Gauge Gesture Grid Group Image Int Label Layout \
    Link List Locale Logger Map Material Measurement Menu Mirror Namespace Never Notification \
    Observable Operation Optional Path Picker Pipe Port Predicate Preview Process Progress \
    Protocol Publisher Publishers Query Range Regex Result Scanner Scene Scheduler Schema Section \
    Selector Self Sequence Set Settings Shader Shape Slider State Stepper Stream String Subject \
    Subscriber Subscribers Subscription Subscriptions Tab Table Task Text Thread Timeline Timer \
    Toggle Transaction Transition Type Unit URL UserDefaults View Widget Window
    """.words)
}
