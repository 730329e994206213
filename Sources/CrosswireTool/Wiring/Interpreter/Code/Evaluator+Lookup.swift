// Finding members, and choosing among overloads and overrides.
extension Evaluator {
  /// What a name with no base means: a member of `self` or of a type around it, or else a global.
  func lookUp(_ name: String, fitting labels: [String]? = nil) -> (
    members: [Member], receiver: Value?
  )? {
    if let owner = scope.names.owner, symbols.membersByName[name] != nil {
      let own = members(named: name, of: scope.this, fitting: labels)
      guard own.isEmpty else { return (own, scope.this) }
      // An instance's code cannot name its type's static members so. Default values can.
      let isInInstance = scope.member?.body != nil && scope.this.metatype == nil
      for decl in sequence(first: owner, next: \.parent).dropFirst(
        scope.this.type.form == .meta || isInInstance ? 1 : 0)
      {
        let type = Value(metatype: decl.type)
        let found = members(named: name, of: type, fitting: labels)
        if !found.isEmpty { return (found, type) }
      }
    }
    let globals = symbols.globals(named: name, in: scope.unit).filter {
      labels.map($0.fits) != false
    }
    return globals.isEmpty ? nil : (globals, nil)
  }

  /// Those that the receiver's type declares or inherits, the nearest first.
  func members(
    named name: String, of receiver: Value, fitting labels: [String]? = nil, isSuper: Bool = false
  ) -> [Member] {
    guard symbols.membersByName[name] != nil else { return [] }
    let isStatic = receiver.type.unwrapped.form == .meta
    var decls = receiver.type.subject.decls
    if decls.isEmpty || decls[0].isForeign {
      decls = receiver.exactTypes.compactMap(\.decl) + decls
    }
    if decls.first?.kind == .protocol, decls.first === scope.names.owner {
      decls += scope.member?.clause?.bounds(of: "Self").flatMap { self.type($0).decls } ?? []
    }
    let own = isSuper ? scope.names.owner : nil
    let all =
      decls.count == 1 ? decls[0].members(named: name) : decls.flatMap { $0.members(named: name) }
    return all.filter { member in
      (member.isStatic == isStatic || isStatic && member.owner?.isAlsoStatic == true)
        && member.isVisible(from: scope.unit) && labels.map(member.fits) != false
        && !(own != nil
          && (member.owner === own || member.owner.map { own?.inherits(from: $0) } == false))
        && !(member === scope.member && member.owner?.isForeign == true && member.isFunction
          && labels != nil && (scope.this != receiver || member.isViewModifier))
    }
  }

  /// For a receiver whose type does not show the member: those in extensions of foreign types, which it
  /// may inherit from, and, if its type is not known, those of the types that the app makes.
  func namesakes(_ name: String, for receiver: Value, fitting labels: [String]?) -> (
    extensions: [Member], guesses: [Member]
  ) {
    guard let all = symbols.membersByName[name] else { return ([], []) }
    let (type, isStatic) = (receiver.type.subject, receiver.type.unwrapped.form == .meta)
    func fits(_ member: Member) -> Bool {
      member.isStatic == isStatic && member.isVisible(from: scope.unit) && member !== scope.member
        && !member.isRequirement && member.node.kind != .enumCase
        && labels.map(member.fits) != false
    }
    let mayInherit =
      type.decls.isEmpty || type.isUnknown
      || type.decls.contains { $0.lineage.contains(where: \.isForeign) }
    let isView = receiver.things.contains(where: \.isView)
    let extensions = all.filter { member in
      guard let owner = member.owner, mayInherit,
        owner.isForeign || !type.isUnknown && owner.subtypes.contains(where: \.isSystemClass),
        fits(member)
      else { return false }
      // Extensions of `UIView` or `CGRect` often share names with SwiftUI's modifiers.
      guard !isView || owner.isViewProtocol || member.givesView else { return false }
      return !(owner.isPlain && !type.isUnknown)
    }
    // The requirements of a fetched protocol are not known, but its witnesses are.
    let protocols = mayInherit ? type.decls.filter { !$0.isConcrete && !$0.isSystemClass } : []
    let guesses = all.filter { member in
      guard let owner = member.owner, !owner.isForeign, fits(member) else { return false }
      return (type.isUnknown || protocols.contains(where: owner.inherits))
        && mayHaveReceiver(member)
    }
    return (extensions, guesses)
  }

  /// Whether a value of unknown type may be one that has the member. A view is not taken for such a value.
  func mayHaveReceiver(_ member: Member) -> Bool {
    guard let owner = member.owner, !member.isStatic else { return true }
    return !owner.isView
      && (owner.isModel || owner.kind == .enum || owner.isDecodable
        || !read(interpreter.instances(of: owner)).things.isEmpty)
  }

  func anyReceiver(of member: Member) -> Value {
    let type = member.owner?.type ?? .unknown
    return Value(member.isStatic ? type.meta : type)
  }

  /// The declarations that run, each with the receivers that it runs for.
  func dispatch(_ members: [Member], on receiver: Value?, labels: [String]?, values: [Value] = [])
    -> [(member: Member, receiver: Value?)]
  {
    guard let receiver, let first = members.first, let owner = first.owner, !owner.isForeign else {
      return members.map { ($0, receiver) }
    }
    let declared =
      receiver.type.subject.decl.flatMap { $0.inherits(from: owner) ? $0 : nil } ?? owner
    let needsObject =
      owner.kind == .protocol
      && declared.subtypes.contains { $0.traits.contains(.isPropertyWrapper) }
    // A call that leaves out a default is checked against the declaration that has it.
    let isOverridden = declared.members(named: first.name).prefix { $0 !== first }.contains {
      $0.labels == first.labels && $0.traits.contains(.isOverride)
    }
    guard
      first.isRequirement || needsObject || isOverridden
        || declared.subtypes.contains(where: { $0.membersByName[first.name] != nil })
    else {
      return members.map { ($0, receiver) }
    }
    var choices = receiver.things.filter { $0.exactType != nil }
    var unseen: Thing?
    if receiver.isOpen || choices.isEmpty {
      let concrete = ([declared] + declared.subtypes).filter(\.isConcrete)
      if !first.isStatic { choices += read(interpreter.instances(of: declared)).things }
      if !first.isStatic, declared.kind == .class, !declared.isModel,
        interpreter.relevance.has(declared),
        !choices.isEmpty, !choices.contains(where: { $0.exactType?.decl === declared })
      {
        unseen = .type(declared.type)
      }
      // The code that makes a type which is not relevant may not be followed.
      choices += concrete.filter {
        first.isStatic || $0.kind == .enum || $0 === declared || $0.isDecodable
          || !interpreter.relevance.has($0) && interpreter.relevance.isCalled($0.name)
      }.map { .type($0.type) }
      choices += declared.subtypes.filter(\.isForeign).map { .type($0.type) }
      // With only one, any value that exists is of that type. But none is seen to exist.
      if choices.isEmpty, concrete.count == 1, !needsObject, let only = concrete.first {
        return dispatch(
          members, on: Value(only.type, [.type(only.type)]), labels: labels, values: values
        )
        .map { ($0.member, Value(only.type, [])) }
      }
    }
    var targets: [(member: Member, receiver: Value?)] = []
    var shared: [Member: Int] = [:]
    for choice in choices.uniqued(by: { $0 }) {
      guard let type = choice.exactType, let decl = type.decl else { continue }
      var this = Value(first.isStatic ? type.meta : type, [choice])
      if case .type = choice, !first.isStatic {
        this = choice == unseen ? Value(type, []) : Value(type)
      }
      let named = decl.members(named: first.name).filter {
        !$0.isRequirement && $0.isStatic == first.isStatic && $0.isFunction == first.isFunction
          && labels.map($0.fits) != false && !$0.comesAfterDefault(of: first)
      }
      let witnesses = applying(named, to: type).filter { member in
        members.contains { mayWitness(member, $0) }
      }
      let own = witnesses.isEmpty ? named : witnesses
      let fitting =
        own.count > 1 && labels != nil ? overloads(own, for: values, labels: labels) : own
      for member in nearest(fitting.isEmpty ? own : fitting) {
        let isOwn = choice.isDistinct || member.isStatic || !receiver.isOpen
        guard !isOwn, let index = shared[member] else {
          if !choice.isDistinct { shared[member] = shared[member] ?? targets.count }
          targets.append((member, this))
          continue
        }
        // One body for several types is followed once, for any of them.
        if targets[index].receiver?.type != type {
          targets[index].receiver = Value(member.owner?.type ?? type)
        }
      }
    }
    // What a protocol does not require is chosen by the declared type, which may be known only roughly.
    if owner.kind == .protocol, !needsObject, !targets.contains(where: { $0.member === first }),
      !declared.members(named: first.name).contains(where: \.isRequirement),
      receiver.type.subject.decl?.kind == .protocol, !owner.isModel,
      !owner.lineage.contains(where: \.isForeign)
    {
      return targets.map { ($0.member, Value($0.receiver?.type ?? .unknown, [])) } + [
        (first, receiver)
      ]
    }
    return targets
  }

  /// An extension `where Self: Screen` serves only screens, and for those it comes before a plain one.
  private func applying(_ members: [Member], to type: TypeRef) -> [Member] {
    func answers(_ member: Member) -> [Bool?] {
      member.clause?.bounds(of: "Self").map {
        type.converts(to: symbols.type($0, in: member.context))
      } ?? []
    }
    let hiding = members.filter { !answers($0).isEmpty && answers($0).allSatisfy { $0 == true } }
    return members.filter { member in
      !answers(member).contains(false)
        && (!answers(member).isEmpty
          || !hiding.contains { $0.owner === member.owner && $0.labels == member.labels })
    }
  }

  /// A method that only nearly matches a requirement leaves it to the protocol's default. A model does not say
  /// which of its requirements wait or throw.
  private func mayWitness(_ member: Member, _ requirement: Member) -> Bool {
    guard requirement.isRequirement else { return true }
    let (own, wanted) = (signature(of: member), signature(of: requirement))
    return member.labels == requirement.labels
      && zip(own.parameters, wanted.parameters).allSatisfy { $0.mayEqual($1) }
      && (!member.isFunction || own.result.mayEqual(wanted.result))
      && (requirement.unit.isModel
        || requirement.traits.isSuperset(of: member.traits.intersection([.isAsync, .isThrowing])))
  }

  /// Those of the first one's type. A team's own comes before a model's, and a model's come in order.
  func nearest(_ members: [Member]) -> [Member] {
    guard members.count > 1 else { return members }
    let level = members.filter { $0.owner === members[0].owner }
    let own = level.filter { !$0.unit.isModel }
    guard !own.isEmpty else { return [level[0]] }
    let required = own.filter(\.isRequirement)
    guard required.isEmpty else { return required }
    // Extensions in several modules may each declare it, and a module's own hides an imported one.
    guard own.contains(where: { $0.unit.module !== own[0].unit.module && $0.isProperty }) else {
      return own
    }
    let reader = scope.unit.isModel ? scope.site?.unit ?? scope.unit : scope.unit
    let distances = own.map { max(reader.distance(to: $0.unit, traits: $0.traits) ?? .max, 1) }
    return zip(own, distances).filter { $1 == distances.min() }.map(\.0)
  }

  /// The nearest of those whose parameters the values fit best.
  func overloads(_ members: [Member], for values: [Value], labels: [String]? = nil) -> [Member] {
    let scored = members.compactMap { member -> (member: Member, score: Int)? in
      guard !member.isProperty else { return (member, 0) }
      let ranges = labels.flatMap(member.parameters.ranges) ?? values.indices.map { $0..<$0 + 1 }
      var score = 0
      for (type, range) in zip(signature(of: member).parameters, ranges) where range.count == 1 {
        guard let fits = fit(values[range.lowerBound], to: type) else { continue }
        guard fits else { return nil }
        score += values[range.lowerBound].type == type ? 2 : 1
      }
      return (member, score)
    }
    let best = scored.map(\.score).max()
    let related = scored.filter { $0.score == best }.map(\.member)
    let isOneType = related.allSatisfy { other in
      related[0].owner.map { own in other.owner.map(own.inherits) == true } ?? true
    }
    // A subclass's method hides its parent's only if it overrides it.
    let isOverload = related.allSatisfy {
      $0.isFunction && $0.name != "init" && $0.owner?.kind == .class && !$0.unit.isModel
        && !$0.traits.contains(.isOverride)
    }
    guard !isOneType || isOverload else { return nearest(related) }
    return related.filter { member in
      nearest(related.filter { $0.owner === member.owner }).contains(member)
    }
  }

  private func fit(_ value: Value, to parameter: TypeRef) -> Bool? {
    let wanted = parameter.unwrapped
    let wantsPath = wanted.decl?.name.hasSuffix("KeyPath") == true
    if case .keyPath(let root, let names) = value.constant {
      guard wantsPath else {
        return wanted.form == .meta || wanted.form == .named && wanted.decl?.isForeign == false
          ? false : nil
      }
      guard let own = wanted.arguments.first?.decl else {
        return rootOfFactory(names.first, written: root) == nil ? nil : true
      }
      return root.map { $0.inherits(from: own) }
        ?? (own.members(named: names.first ?? "").isEmpty ? nil : true)
    }
    if !value.closures.isEmpty, wanted.form == .function || wanted.decl?.isPlain == true {
      let answers = wanted.form == .function ? value.closures.map { $0.takes(wanted) } : [false]
      return answers.contains(true) ? true : answers.contains(nil) ? nil : false
    }
    if case .closure(let closure) = value.constant, closure.node.kind == .closure,
      wanted.form == .named, wanted.decl?.isForeign == false
    {
      return false
    }
    if value.isNil || wanted.decl?.name == "Any" { return nil }
    if wantsPath, value.type.form == .named, value.type.decl?.isForeign == false { return false }
    if value.type.form == .meta {
      return wanted.form == .meta
        ? true
        : wantsPath || wanted.form == .function
          || wanted.decl?.isForeign == false && !wanted.isUnknown ? false : nil
    }
    // The SDK gives no value of the app's own type.
    if let own = wanted.decl, wanted.form == .named, own.isConcrete, !own.isModel,
      value.type.form == .foreign || value.type.decl?.isPlain == true
    {
      return own.lineage.contains { $0.name.hasSuffix("Literal") } ? nil : false
    }
    // A literal takes the type that is asked for.
    let fits = value.type.converts(to: parameter)
    return fits == false
      && (value.constant?.isLiteral == true
        || value.type.decl?.isPlain == true && wanted.decl?.isPlain == true)
      ? nil : fits
  }
}

extension Member {
  /// A superclass has taken the protocol's default as its witness, so a subclass's namesake is none.
  fileprivate func comesAfterDefault(of requirement: Member) -> Bool {
    guard requirement.isRequirement, let adopted = requirement.owner, owner?.kind == .class,
      let parent = owner?.lineage.dropFirst().first, parent.kind == .class
    else { return false }
    let inherited = parent.members(named: name).filter { !$0.isRequirement }
    return parent.inherits(from: adopted) && !inherited.isEmpty
      && inherited.allSatisfy { $0.owner?.kind == .protocol }
  }
}
