/// What one source file says, read without knowing any other.
struct FileFacts: Codable, Sendable {
  var imports: [ImportFact] = []
  /// A look at its bytes shows words of injection that need no import of a library.
  var mayInject: Bool = false
  var skeleton: Skeleton = .empty
  var bundleUses: [BundleUse] = []
  var ignoredRules: [Int: [String]] = [:]
  var damage: Damage?
  /// False if only the imports were read.
  var isWhole: Bool = false

  /// Its types and extensions, also the nested ones.
  var types: [TypeFact] {
    declarations.filter { $0.node.kind.isTypeDeclaration || $0.node.kind == .alias }.map {
      TypeFact(owner: $0, node: $1)
    }
  }

  /// The functions and properties of its types, and the global ones.
  var members: [MemberFact] {
    declarations.filter { $0.node.kind == .function || $0.node.kind == .variable }.map {
      MemberFact(owner: $0, node: $1)
    }
  }

  /// Whether its code has this name anywhere.
  func mentions(_ name: String) -> Bool { skeleton.strings.contains(name) }

  private var declarations: [(owner: String, node: Node)] {
    var found: [(owner: String, node: Node)] = []
    func add(in parent: Node, owner: String) {
      for node in parent.children {
        found.append((owner, node))
        if node.kind.isTypeDeclaration {
          add(in: node, owner: TypeFact(owner: owner, node: node).path)
        } else if node.kind == .ifConfig || node.kind == .clause {
          add(in: node, owner: owner)
        }
      }
    }
    add(in: skeleton.root, owner: "")
    return found
  }
}

struct Position: Codable, Hashable, Sendable {
  static let start: Position = Position(line: 1, column: 1)

  let line: Int
  let column: Int
}

struct ImportFact: Codable, Sendable {
  let module: String
  let position: Position
  let isExported: Bool
  let isTestable: Bool
  /// Those of the `#if`s around it. That of an earlier clause is negated.
  let conditions: [Condition]

  struct Condition: Codable, Sendable {
    let text: String
    var holds: Bool = true
  }
}

struct TypeFact {
  /// The path of the type around it; empty at the top level.
  let owner: String
  let node: Node

  var path: String { owner.isEmpty ? node.text : "\(owner).\(node.text)" }
  var kind: Node.Kind { node.kind }
  var traits: Traits { node.traits }
  var position: Position { node.position }
  var lineCount: Int { (node[.end] ?? node).position.line - position.line + 1 }
}

struct MemberFact {
  /// The path of its type; empty at the top level.
  let owner: String
  let node: Node

  var name: String { node.text }
  var position: Position { node.position }
}
