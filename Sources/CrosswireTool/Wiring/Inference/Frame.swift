/// Works out the types of values, from one place in the source.
///
/// Inside a team's helper, a frame stands for one call of it: the helper's generic parameters and its
/// arguments are then what that call gives.
struct Frame {
  /// The call of the helper around a frame.
  final class Caller {
    let call: Call
    /// What it passes for each parameter, in order.
    let passed: [(label: String, value: Value)]
    /// The helper is a generic type, such as a property wrapper, and not a function.
    let isType: Bool
    /// Why it may be a call of something else.
    let doubt: String?

    init(call: Call, passed: [(label: String, value: Value)], isType: Bool, doubt: String?) {
      self.call = call
      self.passed = passed
      self.isType = isType
      self.doubt = doubt
    }
  }

  /// Some type that the repository does not declare.
  static let foreign: String = "?"

  private static let depthLimit = 24
  /// By convention, these give a value of the type that they are members of.
  private static let instanceNames: Set<String> = [
    "shared", "default", "standard", "main", "current", "instance", "sharedInstance",
  ]

  let symbols: Symbols
  var context: Symbols.Context
  var caller: Caller?
  /// How many definitions were followed to get here.
  private var depth = 0

  init(_ symbols: Symbols, _ context: Symbols.Context, caller: Caller? = nil) {
    self.symbols = symbols
    self.context = context
    self.caller = caller
  }

  var file: SourceFile { context.file }

  /// Definitions may lead in a circle.
  var isTooDeep: Bool { depth >= Self.depthLimit }

  /// The id of the enclosing type, or nothing at the top level.
  var ownType: String {
    context.owner.isEmpty
      ? "" : symbols.type(context.owner, in: Symbols.Context(file: file, owner: ""))
  }

  func type(_ spelled: String) -> String { symbols.type(spelled, in: context) }

  func call(_ id: Int) -> Call? {
    guard !isTooDeep, let fact = file.facts.use(id) else { return nil }
    return Call(fact: fact, frame: deeper(self))
  }

  /// The callee and the arguments of a call.
  func parts(of value: Value) -> (callee: Value, arguments: [Value.Argument])? {
    switch value {
    case .call(let callee, let arguments): (callee, arguments)
    case .use(let id): file.facts.use(id).map { ($0.callee, $0.arguments) }
    default: nil
    }
  }

  func frame(of member: Symbols.Member) -> Frame { deeper(Frame(symbols, member.context)) }

  private func deeper(_ frame: Frame) -> Frame {
    var frame = frame
    frame.depth = depth + 1
    return frame
  }

  // MARK: Definitions

  /// What a variable, a property or a helper's parameter stands for.
  func definition(of value: Value) -> (value: Value, frame: Frame)? {
    guard !isTooDeep else { return nil }
    switch value {
    case .variable(_, _, let inner): return (inner, deeper(self))
    case .parameter(let index, _, _):
      guard let caller, !caller.isType, index < caller.passed.count else { return stored(value) }
      return (caller.passed[index].value, deeper(caller.call.frame))
    case .own:
      guard let caller, !caller.isType, let base = caller.call.base else { return nil }
      return (base, deeper(caller.call.frame))
    case .free, .member:
      if let given = stored(value) { return given }
      let found = properties(value)
      guard found.count == 1, let inner = found[0].fact.value else { return nil }
      return (inner, frame(of: found[0]))
    default: return nil
    }
  }

  /// A property wrapper keeps an argument under its label.
  private func stored(_ value: Value) -> (value: Value, frame: Frame)? {
    guard let caller, caller.isType else { return nil }
    let given =
      if case .parameter(let index, _, _) = value {
        caller.passed.dropFirst(index).first
      } else {
        caller.passed.first { value.base == .own && $0.label == value.name }
      }
    return given.map { ($0.value, deeper(caller.call.frame)) }
  }

  /// The declarations that a name may mean.
  func members(_ value: Value) -> [Symbols.Member] {
    switch value {
    case .free(let name):
      var scope = context.owner.isEmpty ? [] : context.owner.splitOutsideBrackets(at: ".")
      while true {
        let owner = Frame(symbols, Symbols.Context(file: file, owner: scope.joined(separator: ".")))
          .ownType
        let found = symbols.members(named: name, inheritedBy: owner, from: file)
        guard found.isEmpty, scope.popLast() != nil else { return found }
      }
    case .type(let name): return symbols.members(named: name, inheritedBy: "", from: file)
    case .member(let base, let name):
      let owner = receiverType(of: base)
      return owner.withoutGenericArguments.isUncertain
        ? [] : symbols.members(named: name, inheritedBy: owner, from: file)
    case .reference(let function, _): return members(function)
    default: return []
    }
  }

  func properties(_ value: Value) -> [Symbols.Member] {
    members(value).filter { $0.fact.kind == .property }
  }

  // MARK: Types

  /// Its id has a `_` wherever it is not known.
  func type(of value: Value) -> String {
    guard !isTooDeep else { return TypeSpelling.unknown }
    switch value {
    case .text: return "String"
    case .truth: return "Bool"
    case .number(let type): return type
    case .instance(let spelled): return type(spelled)
    case .own: return context.bindings["Self"] ?? ownType
    case .variable(_, let spelled, let inner): return spelled.map(type) ?? type(of: inner)
    case .parameter(_, let spelled, _): return type(spelled)
    case .given(let index, let id):
      let call = id.flatMap(call)
      return call.flatMap { call in
        call.frame.dialects.lazy.compactMap { $0.type(ofParameter: index, of: call) }.first
      } ?? TypeSpelling.unknown
    case .closure(let count, let result):
      return TypeSpelling.function(
        Array(repeating: TypeSpelling.unknown, count: count), result: Self.agreed(types(of: result))
      )
    case .either: return Self.agreed(types(of: value))
    case .member(.type, "init"): return functionType(of: value)
    case .reference: return functionType(of: value)
    case .free, .member, .type: return type(ofMember: value)
    case .call(let callee, let arguments): return result(of: callee, arguments)
    case .use(let id): return call(id)?.resultType ?? TypeSpelling.unknown
    case .unknown, .nothing, .keyPath, .list, .implied: return TypeSpelling.unknown
    }
  }

  /// The types of the branches of a conditional. Where some are written out, they type the others.
  func types(of value: Value) -> [String] {
    guard case .either(let branches) = value else { return [type(of: value)] }
    let written = branches.filter { if case .instance = $0 { true } else { false } }
    let found = (written.isEmpty ? branches.filter { $0 != .nothing } : written).map(type(of:))
      .uniqued { $0.unwrapped }
    // Several classes stand for a superclass that they share.
    let mayJoin =
      written.isEmpty && found.count > 1
      && found.allSatisfy { symbols.declaration($0)?.fact.kind != .struct }
    return found
      + (mayJoin
        ? found.flatMap { symbols.supertypes(of: $0).sorted() }.filter { shared in
          !symbols.isProtocol(shared)
            && found.allSatisfy { symbols.supertypes(of: $0).contains(shared) }
        }.uniqued { $0 } : [])
  }

  /// The type whose members a `.` after the value reaches. It may rest on a guess by name, so it
  /// serves to tell a container, and never as a key.
  func receiverType(of value: Value) -> String {
    if case .type(let spelled) = value, members(value).isEmpty {
      return spelled == "Self" ? type(of: .own) : type(spelled)
    }
    let found = type(of: value).unwrapped
    guard found.withoutGenericArguments.isUncertain else { return found.instanceType ?? found }
    if case .parameter(_, _, let bound?) = value { return type(bound) }
    return found
  }

  /// As `receiverType`, and where that is unknown, what all properties of that name agree on.
  func likelyType(of value: Value) -> String {
    let found = receiverType(of: value)
    guard found == TypeSpelling.unknown, !isTooDeep else { return found }
    if case .variable(_, nil, let inner) = value { return likelyType(of: inner) }
    let namesakes = symbols.members(named: value.name ?? "").filter {
      $0.fact.kind == .property && !$0.fact.traits.contains(.isStatic)
        && symbols.file(file, sees: $0)
    }
    return Self.agreed(namesakes.map { type(ofProperty: $0).unwrapped })
  }

  /// `T`, for `T.self` or a value of that type.
  func metatype(_ value: Value) -> String? { type(of: value).instanceType }

  var dialects: [any Dialect] { symbols.libraries.dialects(of: file) }

  static func agreed(_ types: [String]) -> String {
    Set(types).count == 1 ? types[0] : TypeSpelling.unknown
  }

  private func type(ofProperty member: Symbols.Member, on owner: String? = nil) -> String {
    var inside = frame(of: member)
    inside.context.bindings =
      owner.map(symbols.bindings)
      ?? (member.file === file && member.fact.owner == context.owner ? context.bindings : [:])
    if member.fact.traits.contains(.isInferred), let value = member.fact.value {
      return inside.type(of: value)
    }
    return member.fact.type.map(inside.type) ?? TypeSpelling.unknown
  }

  private func type(ofMember value: Value) -> String {
    let found = members(value)
    guard found.isEmpty else {
      guard found.allSatisfy({ $0.fact.kind == .property }) else { return functionType(of: value) }
      let owner = value.base.flatMap { $0 == .own ? nil : receiverType(of: $0) }
      return Self.agreed(found.map { type(ofProperty: $0, on: owner) })
    }
    guard let base = value.base, let name = value.name else { return TypeSpelling.unknown }
    let owner = receiverType(of: base)
    if case .type = base {
      let isCase = symbols.declaration(owner)?.fact.kind == .enum && name != "allCases"
      if isCase || Self.instanceNames.contains(name) && symbols.declaration(owner) == nil {
        return owner
      }
    }
    return outside(name, of: owner, isMember: value != .free(name))
  }

  /// The type of a member that the repository does not declare.
  private func outside(_ name: String, of owner: String, isMember: Bool) -> String {
    let owners = [owner] + symbols.supertypes(of: owner).sorted()
    for library in dialects.map(\.library) {
      if let known = owners.lazy.compactMap({ library.members["\($0).\(name)"] }).first {
        return known
      }
    }
    let isForeign =
      isMember && !owner.contains(":") && (owner == Self.foreign || !owner.isUncertain)
    return isForeign ? Self.foreign : TypeSpelling.unknown
  }

  private func functionType(of value: Value) -> String {
    let found = signatures(of: value, labels: value.referenceLabels)
    let made = value.name == "init" ? value.base.map(receiverType) : nil
    let results = found.map { made ?? $0.resultType }
    guard Set(found.map(\.parameters.count)).count == 1 else {
      return TypeSpelling.unknown
    }
    return TypeSpelling.function(
      found[0].parameters.map { _ in TypeSpelling.unknown }, result: Self.agreed(results))
  }

  /// The type of a call's result.
  func result(of callee: Value, _ arguments: [Value.Argument]) -> String {
    if let made = typeMade(by: callee) { return made }
    let found = signatures(of: callee, labels: arguments.labels)
    guard found.isEmpty else {
      return Self.agreed(found.map { $0.resultType(given: arguments, in: deeper(self)) })
    }
    guard let base = callee.base, let name = callee.name, members(callee).isEmpty else {
      return deeper(self).type(of: callee).unwrapped.signature?.result ?? TypeSpelling.unknown
    }
    let owner = receiverType(of: base)
    if case .type = base,
      symbols.declaration(owner)?.fact.kind == .enum
        || Self.instanceNames.contains(name) && symbols.declaration(owner) == nil
    {
      return owner
    }
    // A generic function from elsewhere may give back any type that it is given.
    let isGeneric = arguments.contains {
      $0.label == Value.Argument.trailing || metatype($0.value) != nil
    }
    return isGeneric
      ? TypeSpelling.unknown : outside(name, of: owner, isMember: callee != .free(name))
  }

  /// `T`, for `T` or `T.init` as a callee.
  func typeMade(by callee: Value) -> String? {
    switch callee {
    case .type where members(callee).isEmpty: receiverType(of: callee)
    case .member(let base, "init"): receiverType(of: base)
    case .reference(let function, _): typeMade(by: function)
    default: nil
    }
  }
}

extension Value {
  var referenceLabels: [String]? {
    if case .reference(_, let labels) = self { labels } else { nil }
  }
}
