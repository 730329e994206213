/// A value from a property list or from JSON whose shape varies too much for a `Decodable` type.
/// Asking for what is not there gives an empty tree.
struct Tree {
  private let value: Any?

  init(_ value: Any?) { self.value = value }

  subscript(key: String) -> Tree { Tree((value as? [String: Any])?[key]) }
  subscript(index: Int) -> Tree { list.dropFirst(index).first ?? Tree(nil) }

  var exists: Bool { value != nil }
  var string: String? { value as? String }
  var int: Int? { value as? Int }
  var list: [Tree] { (value as? [Any])?.map(Tree.init) ?? [] }
  var fields: [String: Tree] { (value as? [String: Any])?.mapValues(Tree.init) ?? [:] }

  /// A list of strings, or a single one.
  var strings: [String] { string.map { [$0] } ?? list.compactMap(\.string) }
}

extension Tree: Decodable {
  init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if let text = try? container.decode(String.self) {
      value = text
    } else if let list = try? container.decode([Tree].self) {
      value = list.map { $0.value as Any }
    } else {
      value = (try? container.decode([String: Tree].self))?.compactMapValues(\.value)
    }
  }
}
