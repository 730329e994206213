/// What may keep an app from failing where no registration is seen to have run.
final class FaultDoubt {
  private let program: Program
  private let unread: UnreadDoubt
  /// The keys that the app asks about without a condition being seen to test the answer.
  private let questions: [Need]
  /// These look through the whole program, and one deleted line may fail many needs.
  private lazy var mentions: Mentions = Mentions(program)
  private var unfollowedUses: [Space: Site?] = [:]

  init(_ program: Program, unread: UnreadDoubt) {
    (self.program, self.unread) = (program, unread)
    questions = program.needs.map(\.need).filter { $0.absence == .asks && !$0.isTested }
  }

  /// Why a fault is not proven after all.
  func reason(
    about fault: Verdict.Fault, _ need: Need, _ state: Flow.State, _ absence: Need.Absence,
    isLikely: Bool
  ) -> String? {
    guard isLikely else {
      return "nothing is sure to register it, but it is not clear that the app gets here without"
    }
    if absence == .throws, state.failure == .unknown {
      return "the code that it throws to may catch the error"
    }
    if !state.isCertain || state.hasWaited,
      let question = questions.first(where: {
        $0.key.kind == .module
          || $0.targets.contains { asked in
            need.targets.contains { $0.key.serves(asked.key) != .no }
          }
      })
    {
      return
        "no registration is sure to run, but \(unread.text(of: question.site)) asks about it, which may guard this"
    }
    if case .neverLoaded(let registration) = fault,
      let reason = unread.reason(forCalling: registration.site)
    {
      return reason
    }
    if case .neverLoaded(let registration) = fault,
      let place = registration.site.member.flatMap(mentions.place)
    {
      return "\(unread.text(of: place)) may lead to its registration, in a way that is not followed"
    }
    if case .tooEarly(let registration) = fault, state.hasWaited, absence == .nil {
      return "it gets nil until the registration at \(unread.text(of: registration.site)) has run"
    }
    if case .tooEarly = fault,
      need.targets[0].containers.all.contains(where: { mayNotExist($0, state) })
    {
      return "it is not registered yet, but the code may get here only once its container exists"
    }
    if case .tooEarly(let registration) = fault, let hook = hook(leadingTo: registration) {
      return "Objective-C may call '\(hook.title)', which registers it, before the app starts"
    }
    if case .tooEarly = fault, mayOutliveItsFactory(need) {
      return "its factory is removed, but the value may still be cached"
    }
    if need.key.kind != .type, let place = contextChange {
      return
        "\(unread.text(of: place)) changes the context, so it may get its test or preview value"
    }
    if let other = registrationOfAnotherCurrent(for: need) {
      return "the container that has it from \(unread.text(of: other.site)) may be current here"
    }
    if let other = registrationBehind(need) {
      return
        "'\(need.key.space.name)' may ask the container that has it from \(unread.text(of: other.site))"
    }
    if let other = registrationBeside(need) {
      return "\(unread.text(of: other.site)) keeps it in another dictionary of the same container"
    }
    if case .unregistered = fault, let other = registrationUnderAnotherName(need) {
      return
        "\(unread.text(of: other.site)) may register it under another name; write that type out"
    }
    for space in (need.targets + need.earlier).map(\.key.space) {
      guard let use = unfollowedUses.value(for: space, or: space.unfollowedUse(program.symbols))
      else { continue }
      return "\(unread.text(of: use)) uses the container's dictionary in a way that is not followed"
    }
    return need.targets.lazy.compactMap { [unread] in unread.reason(for: $0) }.first
  }

  /// Code that runs later is followed with the app's container as the current one.
  private func registrationOfAnotherCurrent(for need: Need) -> Registration? {
    let (asked, others) = (need.targets[0].containers, program.interpreter.everCurrent)
    let makers = need.property.flatMap { program.reach.firstValues[$0] } ?? []
    guard !others.isEmpty, asked.space.library?.isOurs == true, asked.seesScopes,
      asked.known.contains(where: \.isApps),
      !needsOfLaunch.contains(need) || !makers.allSatisfy(calledByLaunch.contains)
    else { return nil }
    let seen = program.linker.containers(behind: Containers(others, in: asked.space))
      .subtracting(program.linker.containers(behind: asked))
    return program.linker.registrations(for: need).first {
      program.reach.runs($0) && !seen.isDisjoint(with: $0.containers.all)
    }
  }

  private lazy var contextChange: Site? = program.reach.procedures.lazy.compactMap(\.contextChange)
    .first
  private lazy var calledByLaunch: Set<Procedure> = Set(
    program.reach.runAtOnce(by: program.reach.roots[0]))
  private lazy var needsOfLaunch: Set<Need> = Set(
    calledByLaunch.flatMap(\.steps).compactMap(\.action.need))

  private func mayNotExist(_ container: Object, _ state: Flow.State) -> Bool {
    container.isLookedFor
      && program.flows[0].facts.byContainer[container]?.contains { state.may[$0.number] } != true
  }

  /// A class method that only Objective-C calls, or an override in an extension of the SDK's class.
  private func hook(leadingTo registration: Registration) -> Member? {
    let callers = program.reach.callers
    return [registration.procedure].closed { callers[$0]?.map(\.caller) ?? [] }.filter {
      callers[$0]?.allSatisfy(\.edge.isCallback) == true
    }.compactMap(\.member).first {
      $0.isStatic && $0.traits.contains(.isDynamic) && $0.owner?.isModel != true
        || $0.owner?.isForeign == true && $0.traits.contains(.isOverride)
    }
  }

  /// Whether some code removes the factory, and leaves a value that it has built.
  private func mayOutliveItsFactory(_ need: Need) -> Bool {
    let caches = need.earlier.map(\.key.space).filter(\.isCache)
    // Factory keeps its singletons outside the container.
    let isKeptElsewhere =
      need.key.slot?.keeping == .singleton && need.key.space.library?.isOurs == false
    guard isKeptElsewhere || !caches.isEmpty else { return false }
    return program.reach.procedures.contains { procedure in
      procedure.mayRemove(need.key.type, from: need.key.space)
        && (isKeptElsewhere || !caches.allSatisfy { procedure.mayRemove(need.key.type, from: $0) })
    }
  }

  /// A library that is only described may be a front for another.
  private func registrationBehind(_ need: Need) -> Registration? {
    guard need.key.space.library?.isDescribed == true else { return nil }
    return program.interpreter.registrations.first {
      $0.key.space !== need.key.space && $0.key.kind == .type
        && $0.key.type.mayEqual(need.key.type) && program.reach.runs($0)
    }
  }

  /// A team's container may have several dictionaries. What a need itself caches in one does not count.
  private func registrationBeside(_ need: Need) -> Registration? {
    guard let store = need.key.space.store else { return nil }
    let asked = (need.targets + need.earlier).map(\.key.space)
    return program.interpreter.registrations.first { other in
      other.key.space.store?.owner === store.owner && other.key.space.store?.unit === store.unit
        && other.key.type == need.key.type
        && !asked.contains(other.key.space) && program.reach.runs(other)
        && !program.needs.contains { $0.need.site == other.site }
    }
  }

  /// That nothing uses a registration under the type that it seems to have is a sign that it has another.
  private func registrationUnderAnotherName(_ need: Need) -> Registration? {
    let all = program.interpreter.registrations
    return all.first { other in
      var renamed = other.key
      renamed.type = need.key.type
      return other.mayHave(need.key.type) && renamed.serves(need.key) != .no
        && program.reach.runs(other) && !all.contains { $0.original === other }
        && !(program.needs.map(\.need) + program.unusedNeeds).contains {
          !$0.key.type.isUnknown && $0.key.type.mayEqual(other.key.type)
        }
    }
  }
}

extension Registration {
  /// A name that was not read may be an alias of a function, a collection or the like. What looks like an
  /// initializer or a `shared` of such a type may give any other.
  fileprivate func mayHave(_ wanted: TypeRef) -> Bool {
    if key.type.arguments.isEmpty != wanted.arguments.isEmpty, key.type.isExact,
      key.type.mayEqual(wanted, isAliased: true)
    {
      return true
    }
    guard let decl = key.type.decl, decl.isForeign, !decl.isPlain else { return false }
    return wanted.decl?.isForeign == true
      && !site.node.descendants.contains { $0.shows(aTypeNamed: decl.name) }
  }
}

extension Procedure {
  fileprivate func mayRemove(_ type: TypeRef, from space: Space) -> Bool {
    steps.contains { step in
      guard case .remove(let containers, let key) = step.action else { return false }
      return containers.space === space && key?.type.mayEqual(type) != false
    }
  }
}

extension Node {
  /// A function whose name has a capital comes from C, and so has no labels.
  fileprivate func shows(aTypeNamed name: String) -> Bool {
    guard text == "self" || kind == .call else { return kind.isType && text == name }
    return first?.text == name && (kind != .call || rest.contains { !$0.label.isEmpty })
  }
}
