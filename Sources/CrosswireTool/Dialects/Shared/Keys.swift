/// Keys that are read through the properties of a bag of values, as in
/// `extension InjectedValues { var store: Store { self[StoreKey.self] } }`.
struct Keys {
  let bag: String
  let library: String

  func key(_ id: String) -> Dependency { Dependency(kind: .key, id: id, library: library) }

  func accessor(_ name: String, in frame: Frame) -> Symbols.Member? {
    let found = frame.symbols.members(named: name).filter {
      $0.fact.owner.lastComponent == bag && $0.fact.kind == .property
    }
    return frame.symbols.nearest(found, to: frame.file)
  }

  /// One that the repository does not declare goes by its property's name.
  func key(ofProperty name: String, in frame: Frame) -> Dependency {
    accessor(name, in: frame).map { key(of: $0, in: frame) } ?? key(name)
  }

  func key(of accessor: Symbols.Member, in frame: Frame) -> Dependency {
    let inside = frame.frame(of: accessor)
    var link = accessor.fact.value
    while let value = link {
      if case .call(.member(.own, Value.subscriptName), let arguments) = value {
        return key(arguments.unlabeledFirst.flatMap(inside.metatype) ?? TypeSpelling.unknown)
      }
      // A macro writes its key.
      if case .use = value { return key(accessor.fact.name) }
      // It may be a part of another key's value.
      if value.base == .own, let name = value.name, !inside.isTooDeep {
        return key(ofProperty: name, in: inside)
      }
      link = if case .call(let callee, _) = value { callee } else { value.base }
    }
    return key(TypeSpelling.unknown)
  }

  /// The key that a use of the bag reads or writes. Nil if the repository has no such property.
  func key(usedBy call: Call) -> Dependency? {
    guard call.name == Value.subscriptName else {
      return accessor(call.name, in: call.frame).map { key(of: $0, in: call.frame) }
    }
    if case .keyPath(_, let name, _) = call.arguments[label: "keyPath"] {
      return key(ofProperty: name, in: call.frame)
    }
    return key(call.metatype ?? TypeSpelling.unknown)
  }

  /// The property that reads a key.
  func accessor(of id: String, in frame: Frame) -> Symbols.Member? {
    frame.symbols.properties(ofTypeNamed: bag).first { key(of: $0, in: frame).id == id }
  }
}
