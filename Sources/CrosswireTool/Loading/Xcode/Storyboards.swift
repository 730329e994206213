import Foundation

#if canImport(FoundationXML)
  import FoundationXML
#endif

/// Finds the classes that the system makes from an app's storyboards and nibs.
struct Storyboards {
  private static let keys: [String] = [
    "UIMainStoryboardFile", "NSMainStoryboardFile", "NSMainNibFile",
  ]

  private let files: [Path]

  /// A folder among the target's resources stands for the localized files in it.
  init(among resources: [Path]) {
    let localized = resources.filter(Files.isFolder).flatMap(Files.entries).filter {
      $0.ending == "lproj"
    }
    files = (resources + localized.flatMap(Files.entries)).filter {
      ["storyboard", "xib"].contains($0.ending)
    }
  }

  /// The storyboards and nibs that a target's property list names, whether it is written or generated.
  static func mainNames(in settings: BuildSettings) -> [String] {
    let list = settings.propertyList
    let written =
      keys.map { list[$0] } + [list["NSExtension"]["NSExtensionMainStoryboard"]]
      + settings.scenes.map { $0["UISceneStoryboardFile"] }
    return (written.compactMap(\.string) + keys.map { settings["INFOPLIST_KEY_" + $0] }).filter {
      !$0.isEmpty
    }
  }

  /// Nil if a file cannot be read. Parsing them all would take longer than the check.
  var classes: Set<String>? {
    let mark = Data("customClass=\"".utf8)
    var found: Set<String> = []
    for file in files {
      guard var rest = try? Files.read(file)[...] else { return nil }
      while let range = rest.range(of: mark) {
        rest = rest[range.upperBound...]
        found.insert(String(decoding: rest.prefix { $0 != UInt8(ascii: "\"") }, as: UTF8.self))
      }
    }
    return found
  }

  /// Those that it makes before launch has finished, from the main ones that have these names.
  func firstClasses(from names: [String]) -> Set<String> {
    var classes: Set<String> = []
    _ = names.closed { name in
      let objects = document(named: name).map(firstObjects) ?? []
      classes.formUnion(objects.compactMap { $0["customClass"] })
      return objects.compactMap { $0["storyboardName"] }
    }
    return classes
  }

  private func document(named name: String) -> XMLElement? {
    files.first { $0.stem == name }.flatMap {
      try? XMLDocument(data: Files.read($0), options: .nodeLoadExternalEntitiesNever).rootElement()
    }
  }

  /// UIKit makes the first controller and those that it contains. AppKit loads their views as well.
  private func firstObjects(of document: XMLElement) -> [XMLElement] {
    let isAppKit = document["targetRuntime"]?.hasPrefix("MacOSX") == true
    let all = document.elements("objects | scenes/scene/objects")
    func scenes(having id: String?) -> [XMLElement] {
      all.filter { $0.elements("*").contains { $0["id"] == id } }
    }
    let applications = all.filter { $0.parent === document || !$0.elements("application").isEmpty }
    let first = (applications + scenes(having: document["initialViewController"] ?? "")).closed {
      $0.elements(".//segue").filter {
        $0["kind"] == "relationship" || isAppKit && $0["kind"] == "embed"
      }
      .flatMap { scenes(having: $0["destination"]) }
    }
    return first.flatMap { $0.elements(isAppKit ? ".//*" : "*") }
  }
}

extension BuildSettings {
  fileprivate var propertyList: Tree {
    let data = try? Files.read(Path(self["SRCROOT"]) / self["INFOPLIST_FILE"])
    return Tree(data.flatMap { try? PropertyListSerialization.propertyList(from: $0, format: nil) })
  }

  fileprivate var scenes: [Tree] {
    propertyList["UIApplicationSceneManifest"]["UISceneConfigurations"].fields.values.flatMap(
      \.list)
  }

  /// The class that an extension starts with.
  var principalClass: String? { propertyList["NSExtension"]["NSExtensionPrincipalClass"].className }

  /// The delegates of its scenes. Nil if its property list was not read, or leaves one to a variable.
  var sceneClasses: [String]? {
    let names = scenes.compactMap { $0["UISceneDelegateClassName"].className }
    let isRead =
      !propertyList.fields.isEmpty
      || self["GENERATE_INFOPLIST_FILE"] == "YES" && self["INFOPLIST_FILE"].isEmpty
    return isRead && !names.joined().contains("$") ? names : nil
  }
}

extension Tree {
  /// Without its module.
  fileprivate var className: String? { string?.split(separator: ".").last.map(String.init) }
}

extension XMLElement {
  fileprivate subscript(name: String) -> String? { attribute(forName: name)?.stringValue }

  fileprivate func elements(_ path: String) -> [XMLElement] {
    (try? nodes(forXPath: path))?.compactMap { $0 as? XMLElement } ?? []
  }
}
