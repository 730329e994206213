/// What may make an app fail where a registration is seen.
final class ProofDoubt {
  private let program: Program
  private let unread: UnreadDoubt
  private lazy var byShortName: [String?: [Registration]] = Dictionary(
    grouping: program.interpreter.registrations.filter { $0.key.type.decl?.isForeign == false },
    by: \.key.type.decl?.name)

  init(_ program: Program, unread: UnreadDoubt) {
    (self.program, self.unread) = (program, unread)
  }

  /// Why a registration that may have run is no proof.
  func reason(for need: Need, mayBeServedBy registration: Registration, _ flow: Flow) -> String {
    let place = unread.text(of: registration.site)
    if registration.key.type == need.key.type, registration.key.spelling != need.key.spelling {
      return "\(place) spells the type's name in another way than the lookup does"
    }
    if need.targets.allSatisfy({ registration.key.serves($0.key) != .yes }) {
      return registration.key.type == need.key.type && registration.key.name == need.key.name
        && !need.key.name.isUnknown
        ? "its arguments may not be of the types that \(place) takes; write them out, with 'as'"
        : "\(place) may register it, but a type or a name cannot be worked out"
    }
    if registration.isTemporary { return "the override at \(place) may not cover every way here" }
    if flow.facts.ofRegistration[registration]?.isSure == false
      || flow.facts.made(need.targets[0].containers).count != 1
    {
      return
        "\(place) may register it, but it is not clear that this reaches the container that is asked"
    }
    let way = flow.way(to: need, without: registration).compactMap(\.ownTitle).uniqued { $0 }
    let shown = way.count > 6 ? way.prefix(3) + ["..."] + way.suffix(2) : way
    let cause =
      flow.waitsForScene(registration)
      ? "; it waits for a scene"
      : flow.skipper(of: registration)?.ownTitle.map { "; '\($0)' may end without it" }
    return "the registration at \(place) may not have run on "
      + (way.count > 1 ? "the way \(shown.asPath)" : "every way here") + (cause ?? "")
  }

  /// Why those that must have run, or the default, may not give it a value.
  func reason(for need: Need, servedBy builds: [Need.Build], _ flow: Flow) -> String? {
    if let holder = need.emptyHolder { return "'\(holder.title)' may have no container here" }
    if let owner = need.property.flatMap(unreflectedOwner) {
      return
        "its wrapper starts empty, and no '\(owner.path)' is seen to reach the 'Mirror' that fills it"
    }
    if builds.isEmpty, need.fallback?.isConditional == true {
      return "its live value is under a 'where' that may not hold for this key"
    }
    let factories = builds.isEmpty ? [need.fallback?.procedure] : builds.map(\.factory)
    if factories.contains(where: need.mayStopOnNil) { return "its factory may give nil" }
    if factories.contains(where: need.mayFailToCast) {
      return "its factory makes a value of another type"
    }
    if let other = builds.first(where: { need.mayMiscast($0.registration) }) {
      return
        "it casts what \(unread.text(of: other.registration.site)) stores to another kind of value"
    }
    if let other = namesake(of: need.key), flow.has(other) {
      return
        "its key lacks the names around the type, so \(unread.text(of: other.site)) may replace it"
    }
    if let nested = lockedNeeds(
      in: need.buildsUnderLock ? factories : [], need.key.space.store?.owner
    ).first {
      return
        "its factory runs under the container's lock, which \(unread.text(of: nested.site)) takes again"
    }
    if relocking.contains(need) {
      return "the container's lock is held here, and its lookup takes that again"
    }
    if factories.allSatisfy({ $0?.returns.isDisjoint(with: flow.builds) == true }) {
      return "its factory stops the program"
    }
    return nil
  }

  /// Code finds the wrappers that do not fill themselves by reflecting on the objects that have them.
  private func unreflectedOwner(of property: Member) -> TypeDecl? {
    let (reflected, relevance) = (program.interpreter.reflected, program.interpreter.relevance)
    guard !reflected.isEmpty, let owner = property.owner,
      let wrapper = program.symbols.type(property.node[.attribute]?.first, in: property.context)
        .decl,
      wrapper.members(named: "wrappedValue").contains(where: \.isStored),
      !(wrapper.members(named: "init") + wrapper.storedProperties).contains(where: relevance.wires)
    else { return nil }
    let related = Set(([owner] + owner.subtypes).flatMap(\.lineage))
    return reflected.contains { $0.map(related.contains) != false } ? nil : owner
  }

  private lazy var relocking: Set<Need> = Set(
    program.interpreter.runUnderLock.flatMap { lockedNeeds(in: Array($1), $0) })

  /// The lookups in these procedures that take the container's lock.
  private func lockedNeeds(in procedures: [Procedure?], _ container: TypeDecl?) -> [Need] {
    let run = procedures.compactMap { $0 }.flatMap { program.reach.runAtOnce(by: $0) }
    return run.flatMap(\.steps).compactMap(\.action.need).filter {
      $0.isUnderLock && $0.key.space.store?.owner === container
    }
  }

  /// A registration of another type that a team's container files under the same text.
  private func namesake(of key: Key) -> Registration? {
    guard key.spelling == .short, key.type.arguments.isEmpty, let decl = key.type.decl,
      !decl.isForeign
    else { return nil }
    return byShortName[decl.name]?.first {
      $0.key.space === key.space && $0.key.name == key.name && $0.key.type.decl !== decl
    }
  }
}

extension Need {
  /// A team's container may take a factory of `Any`, which the compiler does not compare with the key.
  fileprivate func mayFailToCast(from factory: Procedure?) -> Bool {
    guard key.space.store != nil, case .closure(let closure) = factory?.context.body,
      case .object(let made) = factory?.result.value.constant
    else { return false }
    let wanted = key.type.instance ?? key.type
    // Otherwise the key may be a type that only stands for the value, or the value a box around it.
    let isMeantAsKey =
      closure.expectedResult.decl?.name == "Any" || wanted.isProtocol && made.decl.generics.isEmpty
    return isMeantAsKey && made.type.converts(to: wanted) == false
  }

  /// The dictionary may hold a value, a type or a factory, and only one cast fits each.
  fileprivate func mayMiscast(_ registration: Registration) -> Bool {
    guard earlier.isEmpty, !casts.isEmpty, let stored = registration.factory.constant else {
      return false
    }
    let wanted = key.type.instance ?? key.type
    return !casts.map(\.unwrapped).contains { cast in
      switch stored {
      case _ where cast.isUnknown || cast.decl?.kind == .protocol && cast != wanted: true
      case .closure(let closure):
        cast.form == .function
          ? closure.node.kind != .closure
            || closure.node.all(.parameter).count == cast.arguments.count - 1
            || closure.node.all(.parameter).count > 1 && cast.arguments.count == 2
          : cast != wanted
      case .type: cast.form == .meta
      default: cast.form != .function || cast == wanted
      }
    }
  }

  /// An optional that is asked for may be nil, unless the code forces it.
  fileprivate func mayStopOnNil(from factory: Procedure?) -> Bool {
    guard let made = factory?.result.value, key.space.store == nil else { return false }
    let isOptional = (key.slot?.valueType ?? key.type).form == .optional
    return made.type.form == .optional && made.mayBeNil
      && (isOptional ? handling == .stops : key.kind == .type && handling ?? absence == .stops)
  }
}

extension Procedure {
  fileprivate var ownTitle: String? { member.flatMap { $0.unit.isModel ? nil : $0.title } }
}
