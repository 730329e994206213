// The parts of a registration or a need that every library spells alike.
extension Frame {
  /// The `name:` of a registration or a need.
  func name(_ value: Value?) -> Dependency.Name {
    guard let value else { return .none }
    switch value {
    case .nothing, .implied("none"): return .none
    case .text(let text): return .literal(text)
    case .member(.member(.type(let spelled), let name), "rawValue")
    where symbols.declaration(type(spelled))?.fact.kind == .enum
      && symbols.members(named: name, of: type(spelled)).isEmpty:
      return .rawValue(of: name, in: type(spelled))
    // A type of names, such as `Name("live")`.
    case .call(let callee, let arguments)
    where arguments.count == 1 && ["Name", "Self", "init"].contains(callee.name):
      return name(arguments[0].value)
    default: break
    }
    let constants =
      if case .implied(let name) = value {
        symbols.members(named: name).filter {
          $0.fact.owner.lastComponent == "Name" && symbols.file(file, sees: $0)
        }
      } else { properties(value) }
    if constants.count == 1, let inner = constants[0].fact.value,
      !constants[0].fact.traits.contains(.isStored)
        || constants[0].fact.traits.contains(.isConstant),
      case .literal(let text) = frame(of: constants[0]).name(inner)
    {
      return .literal(text)
    }
    if case .variable = value {
      // It may be set again later.
    } else if constants.isEmpty || caller?.isType == true,
      let (inner, frame) = definition(of: value), frame.caller !== caller
    {
      return frame.name(inner)
    }
    let type = type(of: value)
    return .computed(
      value.text,
      mayBeNil: value.name != "rawValue" && value != .implied(value.name ?? "")
        && (type.isUncertain || type.wrappedType != nil))
  }

  /// The types that a closure or a function gives back.
  func results(of function: Value) -> [String] {
    if case .closure(_, let result) = function { return types(of: result) }
    if case .parameter = function, let (inner, frame) = definition(of: function),
      case .closure = inner
    {
      return frame.results(of: inner)
    }
    return [typeMade(by: function) ?? type(of: function).signature?.result ?? TypeSpelling.unknown]
  }

  /// How many parameters a closure or a function has.
  func parameterCount(of function: Value) -> Int? {
    if case .parameter = function, let (inner, frame) = definition(of: function),
      let count = frame.parameterCount(of: inner)
    {
      return count
    }
    return function.referenceLabels?.count
      ?? type(of: function).signature.flatMap { $0.parameters.count }
  }

  /// The nearest call with one of these names in a chain of calls.
  func root(of value: Value, named names: Set<String>) -> Call? {
    var link = value
    while let base = parts(of: link)?.callee.base {
      if case .use(let id) = link, let call = call(id), names.contains(call.name) { return call }
      link = base
    }
    return definition(of: link).flatMap { $0.frame.root(of: $0.value, named: names) }
  }

  /// The id of the type that a factory, or a value, makes anew.
  func implementation(_ value: Value) -> String? {
    switch value {
    case .closure(_, let result): implementation(result)
    case .call, .use: parts(of: value).flatMap { typeMade(by: $0.callee) }
    case .member(.type(let spelled), "shared"): type(spelled)
    case .member, .reference: typeMade(by: value)
    default: nil
    }
  }

  /// The types that a function is called with when each argument is resolved. Nil unless only one
  /// declaration fits. `.init` is that of `owner`.
  func parameterTypes(of function: Value, owner: String?) -> [String]? {
    let isImplied = function.base == nil && function.name == "init"
    let found = isImplied ? owner.map(initializers) ?? [] : signatures(of: function, labels: nil)
    let fitting = found.filter {
      function.referenceLabels ?? $0.parameters.map(\.label) == $0.parameters.map(\.label)
    }
    return Set(fitting.map(\.parameterTypes)).count == 1 ? fitting[0].parameterTypes : nil
  }

  /// Each of the file's types and extensions that declares a conformance to a protocol.
  func clauses(conformingTo names: Set<String>) -> [(fact: TypeFact, id: String)] {
    file.facts.types.filter { $0.kind != .alias && $0.kind != .protocol && !$0.inherited.isEmpty }
      .compactMap { fact in
        let outside = Frame(symbols, Symbols.Context(file: file, owner: fact.owner))
        let inherited = fact.inherited.map(outside.type).flatMap {
          $0.splitOutsideBrackets(at: "&")
        }
        guard
          inherited.contains(where: {
            names.contains($0) || !names.isDisjoint(with: symbols.supertypes(of: $0))
          })
        else { return nil }
        return (fact, Frame(symbols, Symbols.Context(file: file, owner: fact.path)).ownType)
      }
  }
}

extension Value {
  /// Much as it is written, for a message or to compare two of them.
  var text: String {
    switch self {
    case .text(let text): text.quoted
    case .type(let name), .free(let name), .variable(let name, _, _): name
    case .instance(let type): type.instanceType.map { $0 + ".self" } ?? "..."
    case .own: "self"
    case .implied(let name): "." + name
    case .member(let base, let name): "\(base.text).\(name)"
    case .call(let callee, let arguments):
      "\(callee.text)(\(arguments.map { ($0.label == "_" ? "" : $0.label + ": ") + $0.value.text }.joined(separator: ", ")))"
    default: "..."
    }
  }

  /// It is a parameter or a property, or a closure that gives one, or something taken from one.
  var isGiven: Bool {
    switch self {
    case .closure(_, let result): result.isGiven
    case .member(let base, _): base == .own || base.isGiven
    case .call(.member(let base, _), _): base != .own && base.isGiven
    case .call(.parameter, _), .free: true
    case .parameter(_, let type, _): !type.contains("Container")
    case .variable(_, _, let inner): inner.isGiven
    default: false
    }
  }
}
