/// A value from a property list or from JSON whose shape varies too much for a `Decodable` type.
/// Asking for what is not there gives an empty tree.
struct Tree {
  private let value: Any?
  let string: String?
  /// Cast once, since each cast copies a dictionary.
  let fields: [String: Tree]

  init(_ value: Any?) {
    self.value = value
    string = value as? String
    fields = string == nil ? (value as? [String: Any])?.mapValues(Tree.init) ?? [:] : [:]
  }

  subscript(key: String) -> Tree { fields[key] ?? Tree(nil) }
  subscript(index: Int) -> Tree { list.dropFirst(index).first ?? Tree(nil) }

  var exists: Bool { value != nil }
  var int: Int? { value as? Int }
  var list: [Tree] { (value as? [Any])?.map(Tree.init) ?? [] }

  /// A list of strings, or a single one.
  var strings: [String] { string.map { [$0] } ?? list.compactMap(\.string) }
}

extension Tree: Decodable {
  init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if let text = try? container.decode(String.self) {
      self.init(text)
    } else if let list = try? container.decode([Tree].self) {
      self.init(list.map { $0.value as Any })
    } else {
      self.init((try? container.decode([String: Tree].self))?.compactMapValues(\.value))
    }
  }
}
