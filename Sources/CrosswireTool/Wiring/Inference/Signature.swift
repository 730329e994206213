/// The parameters and the result of a function or an initializer, which may be an implicit one.
struct Signature {
  let parameters: [MemberFact.Parameter]
  let result: String?
  /// Where its types are spelled.
  var frame: Frame

  init(_ parameters: [MemberFact.Parameter], result: String? = nil, in frame: Frame) {
    self.parameters = parameters
    self.result = result
    self.frame = frame
  }

  init(_ member: Symbols.Member, in frame: Frame) {
    self.init(member.fact.parameters ?? [], result: member.fact.type, in: frame)
  }

  var parameterTypes: [String] { parameters.map { frame.type($0.type) } }

  var resultType: String { result.map(frame.type) ?? "Void" }

  /// The index of the parameter that each argument goes to. Nil if the labels do not fit.
  func indices(for labels: [String]) -> [Int]? {
    var found: [Int] = []
    var rest = parameters.indices[...]
    for label in labels {
      while let index = rest.first, parameters[index].fallback != nil, !takes(label, at: index) {
        rest.removeFirst()
      }
      guard let index = rest.popFirst(), takes(label, at: index) else { return nil }
      found.append(index)
    }
    return rest.allSatisfy { parameters[$0].fallback != nil } ? found : nil
  }

  func resultType(given arguments: [Value.Argument], in caller: Frame) -> String {
    var inside = self
    inside.bind(arguments, expected: nil, in: caller)
    return inside.resultType.unbound
  }

  /// Sets its generic parameters by what a call gives: first its `T.self`s, then the type that is
  /// asked of it, then the other arguments.
  mutating func bind(_ arguments: [Value.Argument], expected: String?, in caller: Frame) {
    let given = zip(indices(for: arguments.labels) ?? [], arguments).map {
      (parameters[$0].type, $1.value)
    }
    for (spelled, value) in given where spelled.instanceType != nil {
      frame.unify(spelled, with: caller.type(of: value))
    }
    if let result, let expected {
      frame.unify(result.unwrapped, with: result.wrappedType == nil ? expected : expected.unwrapped)
    }
    for (spelled, value) in given where frame.type(spelled).isOpen {
      frame.unify(spelled, with: caller.type(of: value))
    }
  }

  private func takes(_ label: String, at index: Int) -> Bool {
    let parameter = parameters[index]
    guard label == Value.Argument.trailing else { return label == parameter.label }
    return parameter.fallback == nil || frame.type(parameter.type).unwrapped.signature != nil
  }
}

extension Frame {
  /// Those that a callee may mean. With no labels, it is a function that is named and not called.
  func signatures(of callee: Value, labels: [String]?) -> [Signature] {
    let all =
      typeMade(by: callee).map(initializers)
      ?? members(callee).filter { $0.fact.kind != .property }.map {
        Signature($0, in: frame(of: $0))
      }
    guard let labels else { return all }
    return all.filter {
      callee.referenceLabels == nil
        ? $0.indices(for: labels) != nil : $0.parameters.map(\.label) == labels
    }
  }

  /// With those that the compiler writes or that a class inherits.
  func initializers(of id: String) -> [Signature] {
    let written = symbols.members(named: "init", of: id)
    var found = written.map { Signature($0, in: frame(of: $0)) }
    if let type = symbols.declaration(id) {
      let inside = Frame(symbols, Symbols.Context(file: type.file, owner: type.fact.path))
      if symbols.hasMemberwiseInitializer(id) {
        let stored = type.file.facts.members.filter {
          $0.owner == type.fact.path && $0.traits.contains(.isMemberwise)
        }
        let parameters = stored.map {
          MemberFact.Parameter(
            label: $0.name, type: $0.type ?? TypeSpelling.unknown,
            fallback: $0.traits.contains(.hasDefault) ? .unknown : nil)
        }
        found.append(Signature(parameters, in: inside))
        if !stored.isEmpty, parameters.allSatisfy({ $0.fallback != nil }) {
          found.append(Signature([], in: inside))
        }
      } else if type.fact.kind != .struct,
        written.allSatisfy({ $0.fact.traits.contains(.isConvenience) })
      {
        let parent = type.fact.inherited.first.map(inside.type).flatMap {
          symbols.isClass($0) && !symbols.supertypes(of: $0).contains(type.id) ? $0 : nil
        }
        found += parent.map(initializers) ?? [Signature([], in: inside)]
      }
    }
    let bindings = symbols.bindings(of: id)
    for index in found.indices {
      found[index].frame.context.bindings.merge(bindings) { own, _ in own }
    }
    return found
  }

  /// The type that is asked of a value.
  func type(_ expectation: Expectation) -> String {
    switch expectation {
    case .type(let spelled): return type(spelled)
    case .assigned(let target): return type(of: target)
    case .argument(let index, let callee, let labels, let outer):
      var found = signatures(of: callee, labels: labels)
      if case .implied(let name) = callee, let owner = outer.map(type)?.unwrapped {
        found =
          name == "init"
          ? initializers(of: owner)
          : symbols.members(named: name, of: owner).map { Signature($0, in: frame(of: $0)) }
      }
      return Self.agreed(
        found.compactMap { signature in
          signature.indices(for: labels).map { signature.parameterTypes[$0[index]].unbound }
        })
    }
  }

  /// Notes what the generic parameters in a spelled type stand for, unless that is known already.
  mutating func unify(_ spelled: String, with id: String) {
    let (parts, given) = (spelled.genericArguments, id.genericArguments)
    guard parts.isEmpty else {
      if let pattern = spelled.signature, let function = id.signature {
        return unify(pattern.result, with: function.result)
      }
      if spelled.wrappedType != nil { return unify(parts[0], with: id.unwrapped) }
      guard parts.count == given.count else { return }
      for (part, id) in zip(parts, given) { unify(part, with: id) }
      return
    }
    if type(spelled) == TypeSpelling.generic, context.bindings[spelled] == nil,
      id != TypeSpelling.unknown
    {
      context.bindings[spelled] = id
    }
  }
}

extension String {
  /// A callee's own generic parameters are unknown to its caller, and none of the caller's.
  fileprivate var unbound: String { isOpen ? String(map { $0 == "$" ? "_" : $0 }) : self }
}
