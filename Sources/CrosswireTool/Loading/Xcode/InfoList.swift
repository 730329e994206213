import Foundation

/// What a target's property list, written or generated, tells the system to start with.
struct InfoList {
  private static let mainKeys: [String] = [
    "UIMainStoryboardFile", "NSMainStoryboardFile", "NSMainNibFile",
  ]

  private let settings: BuildSettings
  private let list: Tree

  init(_ settings: BuildSettings) {
    let data = try? Files.read(Path(settings["SRCROOT"]) / settings["INFOPLIST_FILE"])
    self.settings = settings
    list = Tree(data.flatMap { try? PropertyListSerialization.propertyList(from: $0, format: nil) })
  }

  /// The storyboards and nibs that it names.
  var mainNames: [String] {
    let written =
      Self.mainKeys.map { list[$0] } + [list["NSExtension"]["NSExtensionMainStoryboard"]]
      + scenes.map { $0["UISceneStoryboardFile"] }
    let generated = Self.mainKeys.map { settings["INFOPLIST_KEY_" + $0] }
    return (written.compactMap(\.string) + generated).filter { !$0.isEmpty }
  }

  /// The class that an extension starts with.
  var principalClass: String? { list["NSExtension"]["NSExtensionPrincipalClass"].className }

  /// The delegates of its scenes. Nil if the file was not read, or leaves one to a variable.
  var sceneClasses: [String]? {
    let names = scenes.compactMap { $0["UISceneDelegateClassName"].className }
    let isRead =
      !list.fields.isEmpty
      || settings["GENERATE_INFOPLIST_FILE"] == "YES" && settings["INFOPLIST_FILE"].isEmpty
    return isRead && !names.joined().contains("$") ? names : nil
  }

  private var scenes: [Tree] {
    let roles = list["UIApplicationSceneManifest"]["UISceneConfigurations"]
    return roles.fields.values.flatMap(\.list)
  }
}

extension Tree {
  /// Without its module.
  fileprivate var className: String? { string?.split(separator: ".").last.map(String.init) }
}
