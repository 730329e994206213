import Foundation

#if canImport(FoundationXML)
  import FoundationXML
#endif

/// An `.xcworkspace`: the projects and packages that can use each other's products.
struct Workspace {
  let file: Path
  /// With whatever else it shows, such as a README.
  private(set) var members: [Path] = []

  static func file(in path: Path) -> Path? {
    [path / "contents.xcworkspacedata"].first(where: Files.exists)
  }

  init(file: Path) throws {
    self.file = file
    let reader = Reader(container: file.parent.parent)
    let parser = XMLParser(data: try Files.read(file))
    parser.delegate = reader
    guard parser.parse(), parser.parserError == nil, reader.isComplete else {
      throw FileError(
        file, "is damaged: it is not a workspace in valid XML",
        cure: "restore it from version control, or generate it again")
    }
    members = reader.members
  }

  private final class Reader: NSObject, XMLParserDelegate {
    private(set) var members: [Path] = []
    private(set) var isComplete = false
    /// The folder of each open element.
    private var folders: [Path]

    init(container: Path) { folders = [container] }

    func parser(
      _ parser: XMLParser, didStartElement name: String, namespaceURI: String?,
      qualifiedName: String?,
      attributes: [String: String]
    ) {
      let parts = (attributes["location"] ?? "").split(separator: ":", maxSplits: 1).map(
        String.init)
      let base = parts.first == "group" ? folders[folders.count - 1] : folders[0]
      let path = (base / (parts.dropFirst().first ?? "")).normalized
      folders.append(path)
      if name != "Group", ["group", "container", "absolute"].contains(parts.first) {
        members.append(path)
      }
    }

    func parser(
      _ parser: XMLParser, didEndElement name: String, namespaceURI: String?, qualifiedName: String?
    ) {
      folders.removeLast()
      isComplete = name == "Workspace"
    }
  }
}
