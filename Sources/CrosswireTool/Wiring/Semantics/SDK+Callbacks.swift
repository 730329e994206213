// When the system calls a member, going by its name.
extension Member {
  /// A storyboard calls it as it makes the object.
  var unarchives: Bool { name == "awakeFromNib" || name == "init" && labels == ["coder"] }
  var isDesignatedOverride: Bool { traits.contains(.isOverride) && !unarchives }
  var loadsView: Bool {
    ["loadView", "viewDidLoad", "windowDidLoad", "viewWillAppear"].contains(name)
  }
  var isDynamicLookup: Bool { isFunction && labels.first == "dynamicMember" }
  var takesUIApplication: Bool { parameters.first?.annotation?.text == "UIApplication" }

  /// State is restored, and AppKit opens the documents that it starts with, before launch has finished.
  var mayPrecedeLaunch: Bool {
    let restoring = ["shouldrestore", "restorablestate", "restorationidentifier"]
    let opens =
      name == "application" && labels.last?.hasPrefix("open") == true
      || hasInSelector("openuntitled")
    return labels.contains { $0.hasStem(of: restoring) } || opens && !takesUIApplication
  }

  /// The SDK calls it in answer to a call, or on another thread, and so does not wait for the launch to end.
  private var isUnqueued: Bool {
    Self.unqueuedPrefixes.contains(where: name.hasPrefix) || hasInSelector("numberof")
  }

  private static let unqueuedPrefixes: [String] =
    "parser observeValue urlSession session centralManager peripheral captureOutput".words

  /// For a callback: how sure it is to run as soon as its object exists, which may be during launch.
  /// Showing a controller loads it at once, and the language or the SDK may call the others at any time.
  var earlyReach: Reach? {
    if ["loadView", "viewDidLoad"].contains(name) { return .likely }
    let implicit = [
      "deinit", "description", "makeIterator", "next", "==", "<", "hash", "encode", "main", "frame",
      "bounds",
    ]
    let isShowing = loadsView || unarchives || name.hasStem(of: ["layoutsubviews", "moveto"])
    return isShowing || isUnqueued || isDynamicLookup || implicit.contains(name)
      ? .doubtful : nil
  }
}
