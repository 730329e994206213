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
    guard let key = containerKey(accessor), !interpreter.isFrozen else {
      return maybe(at: node) { read([accessor], on: anyReceiver(of: accessor), at: node) }
        .withoutLiterals.adding(.unknown)
    }
    emit(.read(reader, isOfNewView: false))
    let use = interpreter.environment.readers.value(for: reader, or: (key, Cell()))
    let provided = read(values(of: key))
    guard !read(use.lacksProvider).isEmpty else { return provided }
    let fallback = maybe(at: node) {
      guard accessor.isStored else {
        return read(named: "defaultValue", on: Value(metatype: key), at: node)
      }
      let first = firstProcedure(of: accessor, on: nil)
      emit(.once(first))
      return read(first.result)
    }
    // It is nil, or it stops the program.
    if fallback.objects.isEmpty || fallback.things.contains(.nothing) { emptyHolder = reader }
    return provided.adding(fallback.withoutLiterals)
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

  private var accessors: TypeDecl { symbols.foreignType("EnvironmentValues") }
  private func accessor(named name: String) -> Member? { accessors.members(named: name).first }

  private func containerKey(_ accessor: Member) -> TypeRef? {
    if let known = interpreter.environment.types[accessor] { return known }
    let type =
      accessor.isStored
      ? type(named: "\\." + accessor.name) : symbols.type(accessor.writtenKey, in: accessor.context)
    let held = signature(of: accessor).result.unwrapped.decl
    let key = held.map(interpreter.relevance.wires) == true && type.isExact ? type : nil
    interpreter.environment.types[accessor] = key
    if let key, mayBeSetOtherwise(accessor) { interpreter.write(.unknown, to: values(of: key)) }
    return key
  }

  /// Whether it is named elsewhere than in `@Environment` and `.environment`, as in `transformEnvironment`,
  /// or another accessor's setter may lead to it.
  private func mayBeSetOtherwise(_ accessor: Member) -> Bool {
    let (name, key) = (accessor.name, accessor.writtenKey?.text)
    func count(naming word: String, where isCounted: (Node) -> Bool) -> Int {
      symbols.units(mentioning: word).map {
        $0.root.descendants.count(where: isCounted)
      }.reduce(0, +)
    }
    func isPath(_ node: Node?) -> Bool { node?.kind == .keyPath && node?[.name]?.text == name }
    func isKey(_ node: Node) -> Bool { node.kind.isType && node.text == key }
    let plain = count(naming: name) {
      isPath($0.rest.head) && $0.rest.head?.all(.name).count == 1
        && $0.first?.text.lowercased() == "environment"
    }
    let sharing = accessors.members.filter { $0.writtenKey?.text == key }
    return count(naming: name, where: isPath) > plain
      || count(naming: key ?? name, where: isKey)
        > sharing.flatMap(\.node.descendants).count(where: isKey)
      || accessors.members.contains { other in
        other !== accessor && other.node[.setter]?.descendants.contains { $0.text == name } == true
      }
  }
}

extension Member {
  /// The `Key` of a getter that is only `self[Key.self]`.
  fileprivate var writtenKey: Node? {
    guard let statement = body?.first, statement == body?.last,
      let call = statement.kind == .return ? statement.first : statement,
      call.first?.text == Node.subscriptName, call.rest.head?.kind.isType == true
    else { return nil }
    return call.rest.head
  }
}
