/// The keys of SwiftUI's environment that the project declares, and whose values lead to a container. A
/// type stands for each among those that views provide.
struct EnvironmentKeys {
  /// By their accessors. Nil for a key of another kind.
  var types: [Member: TypeRef?] = [:]
  var values: [TypeRef: Cell] = [:]
  /// The properties that read one. The cell is not empty once such a property may get the default.
  var readers: [Member: (key: TypeRef, lacksProvider: Cell)] = [:]
}

// `@Environment(\.key)` gives what `.environment(\.key, …)` was given. It gives the default too, but only
// once the graph of views has shown a way to the reader that lacks a provider.
extension Evaluator {
  /// For `@Environment(\.key)`, if the project declares that key.
  func ownKey(readBy member: Member) -> Member? {
    member.attribute("Environment")?.rest.head?[.name].flatMap { accessor(named: $0.text) }
  }

  func value(ofKey accessor: Member, readBy reader: Member, at node: Node) -> Value {
    func fallback() -> Value {
      maybe(at: node) { read([accessor], on: anyReceiver(of: accessor), at: node) }.withoutLiterals
    }
    guard let key = containerKey(accessor), !interpreter.isFrozen else {
      return fallback().adding(.unknown)
    }
    emit(.read(reader, isOfNewView: false))
    let use = interpreter.environment.readers.value(for: reader, or: (key, Cell()))
    let provided = read(values(of: key))
    return read(use.lacksProvider).isEmpty ? provided : provided.adding(fallback())
  }

  /// Notes a value that a key is given. Returns the key's type if it is one that is followed.
  @discardableResult
  func provide(_ value: Value, forKey name: String) -> TypeRef? {
    guard let key = accessor(named: name).flatMap(containerKey) else { return nil }
    interpreter.write(value.withoutLiterals, to: values(of: key))
    return key
  }

  private func values(of key: TypeRef) -> Cell {
    interpreter.environment.values.value(for: key, or: Cell())
  }

  private func accessor(named name: String) -> Member? {
    symbols.foreignType("EnvironmentValues").members(named: name).first
  }

  private func containerKey(_ accessor: Member) -> TypeRef? {
    if let known = interpreter.environment.types[accessor] { return known }
    let held = signature(of: accessor).result.unwrapped.decl
    // Several accessors may share one `EnvironmentKey`.
    let written = accessor.body?.descendants.first { $0.kind.isType }
    let type =
      written.map { symbols.type($0, in: accessor.context) }
      ?? self.type(named: "\\." + accessor.name)
    let key = held.map(interpreter.relevance.wires) == true && type.isExact ? type : nil
    interpreter.environment.types[accessor] = key
    if let key, !isOnlyReadAndProvided(accessor.name) {
      interpreter.write(.unknown, to: values(of: key))
    }
    return key
  }

  /// Whether each key path to it is written in `@Environment` or in `.environment`.
  private func isOnlyReadAndProvided(_ name: String) -> Bool {
    func isPath(_ node: Node?) -> Bool { node?.kind == .keyPath && node?[.name]?.text == name }
    return symbols.units.filter { $0.file?.facts.mentions(name) == true }.allSatisfy { unit in
      unit.root.descendants.count(where: isPath)
        == unit.root.descendants.count {
          isPath($0.rest.head) && $0.first?.text.lowercased() == "environment"
        }
    }
  }
}
