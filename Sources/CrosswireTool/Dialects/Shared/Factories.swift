/// Factories that are properties of a container, as in `var feed: Factory<Feed> { self { RSS() } }`.
enum Factories {
  /// A factory that cannot be told from the others.
  static let some: Dependency = Dependency(kind: .factory, id: TypeSpelling.unknown)

  static let vocabulary: Vocabulary = Vocabulary(
    builders: ["self", "Factory", "ParameterFactory", "register"],
    doubles: ["onTest", "onPreview"], hasFactories: true)

  /// The ids of a library's factory types.
  static func types(of library: String) -> [String: String] {
    ["Factory": "\(library).Factory", "ParameterFactory": "\(library).ParameterFactory"]
  }

  static func dependency(_ member: Symbols.Member) -> Dependency {
    Dependency(
      kind: .factory, id: "\(member.file.module.index):\(member.fact.owner).\(member.fact.name)")
  }

  // MARK: Declarations

  /// A property that declares a factory.
  struct Declaration {
    let member: Symbols.Member
    let frame: Frame
    /// The closure that gives its default; nil for `promised()`.
    let closure: Value?
    let modifiers: [(name: String, argument: Value?)]

    /// Nil if it only holds one that is declared elsewhere.
    init?(_ member: Symbols.Member, in outer: Frame) {
      guard Factories.isFactory(member, in: outer) else { return nil }
      (self.member, frame) = (member, outer.frame(of: member))
      var (link, modifiers) = (member.fact.value, [(name: String, argument: Value?)]())
      while let value = link {
        let (callee, arguments) = frame.parts(of: value) ?? (value, [])
        if callee == .own
          || ["Factory", "ParameterFactory", "init", "promised"].contains(callee.name)
        {
          closure = callee.name == "promised" ? nil : arguments.last?.value ?? .unknown
          self.modifiers = modifiers
          return
        }
        modifiers.append((callee.name ?? "", arguments.first?.value))
        link = if case .member(let base, _) = callee { base } else { nil }
      }
      return nil
    }

    var valueType: String {
      member.fact.type?.factoryValueType.map(frame.type) ?? closure.map {
        Frame.agreed(frame.results(of: $0))
      } ?? TypeSpelling.unknown
    }

    func has(_ modifier: String) -> Bool { modifiers.contains { $0.name == modifier } }

    func slot(of dialect: any Dialect) -> Slot {
      let fallback: Slot.Fallback =
        switch closure {
        case nil: valueType.wrappedType == nil ? .failure : .nothing
        case .closure(_, .nothing): .nothing
        // It never returns.
        case .closure(_, .either([])): .failure
        default: .value
        }
      return Slot(
        dependency: Factories.dependency(member), property: member.fact.name, valueType: valueType,
        location: member.location,
        module: member.file.module, dialect: dialect, fallback: fallback, defaultSource: member,
        implementation: closure.flatMap(frame.implementation))
    }
  }

  /// Those of a file whose type is this library's.
  static func declarations(in frame: Frame, of library: Library) -> [Declaration] {
    frame.file.members.filter {
      type(of: $0, in: frame).map(library.types.values.contains) == true
    }.compactMap { Declaration($0, in: frame) }
  }

  private static func type(of member: Symbols.Member, in frame: Frame) -> String? {
    guard member.fact.kind == .property, let head = member.fact.type?.withoutGenericArguments,
      head.hasSuffix("Factory")
    else { return nil }
    return frame.symbols.type(head, in: member.context)
  }

  private static func isFactory(_ member: Symbols.Member, in frame: Frame) -> Bool {
    type(of: member, in: frame).map(isFactory) == true
  }

  private static func isFactory(_ id: String) -> Bool {
    !id.contains(":") && (id.hasSuffix(".Factory") || id.hasSuffix(".ParameterFactory"))
  }

  // MARK: Uses

  /// The factory of this name in a container's type, or else the nearest of that name.
  static func named(_ name: String, of owner: String?, in frame: Frame) -> Dependency? {
    let symbols = frame.symbols
    let all = symbols.members(named: name).filter { isFactory($0, in: frame) }
    guard !all.isEmpty else { return nil }
    let owner = owner.flatMap { $0.isUncertain ? nil : $0 }
    let declared =
      owner.map { symbols.members(named: name, inheritedBy: $0, from: frame.file) } ?? []
    // A type of the project's has a method or a property of that name.
    guard
      declared.isEmpty
        ? owner.flatMap(symbols.declaration) == nil
          || owner.map(symbols.supertypes)?.isEmpty == false
        : declared.contains(where: all.contains)
    else { return nil }
    guard let member = symbols.nearest(declared.isEmpty ? all : declared, to: frame.file) else {
      return nil
    }
    if Declaration(member, in: frame) != nil { return dependency(member) }
    return member.fact.value.flatMap { access($0, in: frame.frame(of: member))?.dependency } ?? some
  }

  /// The factory that a value is, with or without modifiers, and the container that it is taken from.
  static func access(_ value: Value, in frame: Frame) -> (
    dependency: Dependency, container: Value, frame: Frame
  )? {
    guard !frame.isTooDeep else { return nil }
    if let base = value.base, let name = value.name {
      let found = named(name, of: frame.receiverType(of: base), in: frame)
      if let found { return (found, base, frame) }
      return modifiers.contains(name) && value != .free(name) ? access(base, in: frame) : nil
    }
    if let (callee, arguments) = frame.parts(of: value), let base = callee.base {
      if case .keyPath(let root, let name, _) = arguments[label: "keyPath"] {
        return named(name, of: root.map(frame.type), in: frame).map { ($0, base, frame) }
      }
      if arguments[label: "keyPath"] != nil { return (some, .unknown, frame) }
      return modifiers.contains(callee.name ?? "") ? access(base, in: frame) : nil
    }
    if let (inner, frame) = frame.definition(of: value), let found = access(inner, in: frame) {
      return found
    }
    switch value {
    case .variable(_, nil, .unknown), .given: return (some, .unknown, frame)
    case .variable, .parameter:
      return isFactory(frame.type(of: value).withoutGenericArguments)
        ? (some, .unknown, frame) : nil
    default: return nil
    }
  }

  private static let modifiers: Set<String> = [
    "unique", "cached", "singleton", "shared", "graph", "mainActor", "scope", "onTest", "onPreview",
    "onDebug", "onDevice", "onSimulator",
    "onArg", "onArgs", "context", "decorator", "timeToLive", "scopeOnParameters", "once", "reset",
    "register",
  ]
}
