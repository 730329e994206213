import Foundation

#if canImport(FoundationXML)
  import FoundationXML
#endif

/// Finds the classes that the system makes from an app's storyboards and nibs.
struct Storyboards {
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

extension XMLElement {
  fileprivate subscript(name: String) -> String? { attribute(forName: name)?.stringValue }

  fileprivate func elements(_ path: String) -> [XMLElement] {
    (try? nodes(forXPath: path))?.compactMap { $0 as? XMLElement } ?? []
  }
}
