/// Adds to a `.crosswire.json` that is known to be valid, keeping its comments and layout.
struct ConfigurationEdit {
  private let outline: JSONOutline
  private var edit: TextEdit

  init(_ text: String) throws {
    outline = try JSONOutline(text)
    edit = TextEdit(text)
  }

  var result: String { edit.result }

  mutating func add(_ module: String, toLayer name: String) {
    let layer = outline.root["layers"]?.children.first { $0["name"].map(outline.string) == name }
    if let modules = layer?["modules"] { append(module.quoted, to: modules) }
  }

  mutating func add(child module: String, of parent: String) {
    let entry = "\(parent.quoted): [\(module.quoted)]"
    guard let children = outline.root["children"] else {
      return append("\"children\": {\n  \(entry)\n}", to: outline.root)
    }
    if let list = children[parent] {
      append(module.quoted, to: list)
    } else {
      append(entry, to: children)
    }
  }

  private mutating func append(_ element: String, to value: JSONOutline.Value) {
    let inside = value.range.lowerBound + 1..<value.range.upperBound - 1
    let elements = value.children.map { TextEdit.List.Element(range: $0.range, comma: $0.comma) }
    edit.append(element, to: TextEdit.List(inside: inside, elements: elements))
  }
}
