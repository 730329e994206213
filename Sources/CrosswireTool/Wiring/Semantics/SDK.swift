/// What Apple's SDK, or a common package, is taken to do, going by a name alone. A case's value lists
/// the functions, initializers or properties that have the role.
enum SDKRole: String, CaseIterable {
  case assertion = "assert precondition"
  /// It calls its closure once, before it returns.
  case synchronous = """
    sync withLock withLockUnchecked withValue withCriticalRegion assumeIsolated autoreleasepool \
    withAnimation withTransaction performWithoutAnimation performAndWait withExtendedLifetime \
    withIntervalSignpost Result
    """
  case locking = "lock wait os_unfair_lock_lock"
  case unlocking = "unlock signal os_unfair_lock_unlock"
  /// It may never evaluate its arguments, as a logger does.
  case deferring = "trace verbose debug info notice warning error critical"
  /// It makes no value of a type that it is given, and provides no object.
  case inspecting = "Bundle print debugPrint isKind isMember focusedObject focusedSceneObject"
  /// It makes a controller or a view from a storyboard or a nib.
  case unarchiving = """
    instantiateViewController instantiateInitialViewController instantiateController \
    instantiateInitialController loadNibNamed
    """
  /// It gives its closure the elements of its receiver, or of its first argument.
  case iterating = """
    forEach map compactMap flatMap filter first last contains allSatisfy sorted firstIndex count min \
    max ForEach List sheet fullScreenCover popover navigationDestination
    """
  /// It calls its closure with its receiver, as in the Then package.
  case configuring = "then with do"
  /// It may run its closure on another thread.
  case concurrent = "detached async addTask"
  /// By convention, it gives a value of the type that it is a member of.
  case instance =
    "shared default standard main current instance sharedInstance general processInfo global"
  /// A wrapper that holds what it is given.
  case holder = "State StateObject ObservedObject Mutex LockIsolated"
  /// An event runs its trailing closure.
  case action = "onAppear onDisappear onChange onReceive onTapGesture onSubmit task"
  case provider = "environmentObject environment transformEnvironment"
  case stack = "NavigationStack NavigationView NavigationSplitView"
  case scene = "WindowGroup Window Settings MenuBarExtra DocumentGroup ImmersiveSpace UtilityWindow"
  /// It starts a tree of views, though it has no `rootView`.
  case renderer = "ImageRenderer UIHostingConfiguration"
  /// It hands its views to another view, which shows them.
  case forwarding = "preference anchorPreference"

  static let byName: [String: SDKRole] = Dictionary(
    uniqueKeysWithValues: allCases.flatMap { role in role.rawValue.words.map { ($0, role) } })
}

// The same for the names of types.
extension String {
  private static let plainTypes: Set<String> = Set(
    """
    String Int Double Bool URL Date Data UUID Array Dictionary Set Int8 Int16 Int32 Int64 UInt UInt8 \
    UInt16 UInt32 UInt64 Float CGFloat Decimal Character Substring
    """.words)

  private static let changingMethods: Set<String> = Set(
    "append insert popLast replaceSubrange sort reverse shuffle swapAt partition toggle".words)

  /// Those that are the same on every platform.
  private static let aliases: [String: String] = [
    "TimeInterval": "Double", "CFTimeInterval": "Double", "CFAbsoluteTime": "Double",
    "Float64": "Double", "Float32": "Float", "NSInteger": "Int",
  ]

  var withoutSDKAlias: String { Self.aliases[self] ?? self }
  var namesPlainType: Bool { Self.plainTypes.contains(self) }
  /// The initializers of these two never give nil.
  var namesWindow: Bool { self == "UIWindow" || self == "NSWindow" }
  var namesController: Bool { hasPrefix("UI") && hasSuffix("Controller") }
  /// What it is given is shown outside the view that names it.
  var namesOtherPlaceForViews: Bool {
    namesWindow
      || ["NSPanel", "NSPopover", "inputView", "inputAccessoryView", "present"].contains(self)
  }
  /// Also the helpers that teams and packages write around the SDK's methods.
  var namesUnarchiving: Bool { hasStem(of: ["instantiate", "loadnib"]) }
  /// A method of the standard library's collections, or of `Bool`, that changes its receiver.
  var namesChangeInPlace: Bool {
    hasPrefix("remove") || Self.changingMethods.contains(self)
  }
  var namesDelegate: Bool { contains("Delegate") || contains("DataSource") }
  /// The SDK's classes have two capitals before their first word, as many of its protocols do.
  var hasSystemPrefix: Bool { prefix(3).allSatisfy(\.isUppercase) }

  var namesSystemClass: Bool {
    hasSystemPrefix && !namesDelegate && !namesViewProtocol
      && !["Protocol", "ing", "able", "ible", "Source", "Observer", "Handler"].contains(
        where: hasSuffix)
  }

  var namesViewProtocol: Bool {
    ["View", "ViewModifier", "App", "Scene", "Commands", "Widget", "WidgetBundle"].contains(self)
      || ["Content", "Style"].contains { hasSuffix($0) && self != $0 }
        && !hasSuffix("FormatStyle") && !hasSystemPrefix
      || hasSuffix("Representable") && hasSystemPrefix
  }
}

extension TypeDecl {
  var isSystemClass: Bool {
    hasSystemClassName
      && subtypes.allSatisfy {
        $0.kind == .class || $0.kind == .protocol || $0.kind == .actor || $0.isForeign
      }
  }

  /// As `CLLocationDegrees` is. UIKit's names are taken for types of their own.
  var mayBeAlias: Bool { isForeign && !isPlain && name != "Any" && !name.hasPrefix("UI") }

  var extendsSDK: Bool { isForeign || kind == .class && lineage.contains(where: \.isSystemClass) }

  /// SwiftUI shows no class, so the `View` that one conforms to is another library's.
  var hasOtherViewProtocol: Bool { kind == .class && inherits(fromAnyOf: ["View"]) }
  /// Other types have a `sync` too, which takes a completion handler.
  var isQueueOrLock: Bool { name.contains("Queue") || name.contains("Lock") }
  /// A thread that takes it twice waits for good, unless it is a concurrent queue or a recursive `NSLocking`.
  var isExclusiveLock: Bool {
    ["NSLock", "NSLocking", "Mutex", "OSAllocatedUnfairLock", "DispatchQueue", "DispatchSemaphore"]
      .contains(
        name)
      && isForeign
  }

  /// Its list makes it, so no code is seen to.
  var isCell: Bool { lineage.contains { $0.isSystemClass && $0.name.hasSuffix("Cell") } }
  var isController: Bool { isConcrete && inheritsForeign(endingIn: ["Controller"]) }
  var isWindowSceneDelegate: Bool { inherits(fromAnyOf: Self.windowSceneDelegates) }
  static let windowSceneDelegates: [String] = ["UIWindowSceneDelegate"]
  var isSceneDelegate: Bool { kind == .class && inheritsForeign(endingIn: ["SceneDelegate"]) }

  /// The system finds intents and the like by their protocols.
  var isFoundByConformance: Bool {
    inheritsForeign(endingIn: ["Intent", "Provider", "Query", "Command", "SceneDelegate"])
      && !inherits(fromAnyOf: ["PreviewProvider"])
  }

  /// The system may start the app for it alone, as for an intent or for CarPlay's scene.
  var needsNoWindow: Bool {
    isFoundByConformance && !isController && !isWindowSceneDelegate
  }

  private func inheritsForeign(endingIn endings: [String]) -> Bool {
    lineage.contains { $0.isForeign && endings.contains(where: $0.name.hasSuffix) }
  }

  /// It is shown at each control below the place where it is set, and so with what is provided there.
  var isStyle: Bool { lineage.contains { $0.isViewProtocol && $0.name.hasSuffix("Style") } }
  var isDynamicProperty: Bool { isConcrete && inherits(fromAnyOf: ["DynamicProperty"]) }

  var isHost: Bool {
    inherits(fromAnyOf: [
      "UIHostingController", "NSHostingController", "NSHostingView", "WKHostingController",
    ])
  }

  var isObservable: Bool {
    kind == .class && (hasAttribute("Observable") || inherits(fromAnyOf: ["ObservableObject"]))
  }
}

extension Call {
  var role: SDKRole? { SDKRole.byName[name] }

  var takesAutoclosure: Bool {
    role == .deferring || role == .assertion || name == "StateObject"
      || name == Node.subscriptName && labels.last == "default"
  }

  func takesAction(at index: Int) -> Bool {
    name == "Button"
      ? index == labels.firstIndex(of: "action") ?? labels.firstIndex(of: Node.trailing)
      : labels[index] == Node.trailing && role == .action
  }

  /// Apple does not say so, but apps report it of a table's cells and a context menu's preview.
  func mayLoseEnvironment(at index: Int) -> Bool {
    role == .forwarding || name == "TableColumn"
      || name == "contextMenu" && labels[index] == "preview"
  }

  func showsDestination(at index: Int) -> Bool {
    name == "navigationDestination"
      || name == "NavigationLink"
        && (labels[index] == "destination"
          || labels[index] == Node.trailing
            && !labels.contains { $0 == "destination" || $0 == "value" })
  }
}
