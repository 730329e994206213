/// Goes through one procedure once, and writes down its effects. This file has its state and its
/// branches; the extensions have one kind of code each.
final class Evaluator {
  /// What holds on the way to the current point.
  struct Course {
    /// Those that get here. It is empty after a `return` or a stop.
    var builds: Builds = .all
    /// How many branches lie around it.
    var depth: Int = 0
    var reach: Reach = .certain
    /// Some way has left early, so that what follows is not certain.
    var mayHaveLeft: Bool = false
    var isGuarded: Bool = false
    var hasLeftWhileGuarded: Bool = false
    /// It is one case of a router, or one of several targets of a call.
    var isRoute: Bool = false
    var isInLoop: Bool = false
    /// What the closure has captured weakly is gone.
    var hasLostCaptures: Bool = false
    /// The lookups that gave nil, with no other condition since.
    var absent: [Need] = []
    /// Nothing else than their giving nil leads here.
    var isOnlyWhenAbsent: Bool = false
    var present: [Need] = []
    /// The property that has just been given an object, with no other code run since.
    var filled: String?
    /// The properties of `self` that have been given an object, and that nothing else assigns to.
    var settled: [Member] = []
    /// What is registered here lasts only for a piece of work.
    var isPassing: Bool = false
    var holdsLock: Bool = false
  }

  /// What the ways that have left a function or a loop bring along.
  struct Exits {
    var result: Value = .empty
    var expected: TypeRef = .unknown
    /// The result is an implicitly unwrapped optional.
    var isUnwrapped: Bool = false
    var returned: Builds = []
    var broken: Builds = []
    var thrown: Builds = []
    /// It throws only if one of these lookups finds nothing. Nil if it may for another reason.
    var causes: [Need]? = []

    mutating func add(causes more: [Need]?) {
      causes = causes.flatMap { known in more.map { (known + $0).uniqued { $0 } } }
    }
  }

  let procedure: Procedure
  let interpreter: Interpreter
  let symbols: Symbols
  var scope: Scope
  var course: Course = Course()
  var ambient: Ambient
  var exits: Exits = Exits()
  var effects: [Effect] = []
  var steps: [Step] = []
  /// The helpers whose bodies are being followed in place, and how much code they may still take.
  var inlined: [Member] = []
  var inliningBudget: Int = 0
  /// The value that the clauses of a `#if` in a chain continue.
  var chainReceiver: Value = .unknown
  /// Why the optional chains under way may have stopped: a lookup, or some other nil.
  var chainStops: [Thing] = []
  /// The last call that had one target, whose code was followed.
  var followedCall: Node?
  /// The last stored property or case that was read, and where.
  var lastRead: (node: Node, member: Member)?
  /// The places where a computed property or a subscript that has a setter was read.
  var settableReads: [Node] = []
  /// The property that the current statement has read, and that may have no container.
  var emptyHolder: Member?
  private var visits: [Procedure.Point: Int] = [:]

  init(_ procedure: Procedure, _ interpreter: Interpreter) {
    self.procedure = procedure
    self.interpreter = interpreter
    (symbols, ambient) = (interpreter.symbols, procedure.context.ambient)
    scope = Scope(names: Symbols.Context(unit: symbols.units[0]))
  }

  /// Returns the procedure's result, the builds in which it may end without stopping the program, and
  /// why it may throw.
  func run() -> (Value, Builds, [Need]?) {
    let context = procedure.context
    var result = Value(.void)
    (course.isPassing, course.settled) = (context.isPassing, context.settled)
    switch context.body {
    case .launch: launch()
    case .system: makeWhatTheSystemMay()
    case .anyScreen: makeAnyScreen()
    case .member(let member), .setter(let member):
      scope = self.scope(of: member, this: context.this, bindings: context.bindings)
      scope.site = context.site ?? scope.site
      result = enter(member, context.arguments, isSetter: context.body == .setter(member))
    case .initial(let member):
      scope = self.scope(of: member, this: context.this, bindings: context.bindings)
      result = firstValue(of: member)
    case .closure(let closure):
      (scope, course.present, procedure.listed) = (closure.scope, closure.present, [])
      result = enter(closure, context.arguments)
    case .setUp(let object): setUp(object)
    case .madeOutside(let decl): makeFromOutside(decl)
    case .anyProperty(let name, let reader): result = readAnyProperty(named: name, by: reader)
    case .unused(let member): use(member)
    }
    (procedure.effects, procedure.steps) = (effects, steps)
    return (result, course.builds.union(exits.thrown), exits.causes)
  }

  // MARK: Effects

  var hasEnded: Bool { course.builds.isEmpty }

  func emit(_ action: Step.Action, reach: Reach = .certain) {
    guard !hasEnded else { return }
    let step = Step(
      action: action, builds: course.builds,
      reach: min(reach, course.reach, course.mayHaveLeft ? .likely : .certain),
      isGuarded: course.isGuarded || course.hasLeftWhileGuarded, isRoute: course.isRoute,
      isInLoop: course.isInLoop)
    steps.append(step)
    effects.append(.step(step))
  }

  func leave(by exit: Effect.Exit) {
    guard !hasEnded else { return }
    switch exit {
    case .break: exits.broken.formUnion(course.builds)
    case .return: exits.returned.formUnion(course.builds)
    case .throw:
      exits.thrown.formUnion(course.builds)
      exits.add(causes: course.isOnlyWhenAbsent && !course.absent.isEmpty ? course.absent : nil)
      for need in course.absent where need.handling == nil { need.insist(.throws) }
    case .stop: course.absent.forEach(force)
    }
    if exit != .stop {
      course.mayHaveLeft = course.mayHaveLeft || course.reach < .certain
      course.hasLeftWhileGuarded = course.hasLeftWhileGuarded || course.isGuarded
    }
    effects.append(.exit(exit))
    course.builds = []
  }

  /// The program stops if the need gives nil.
  func force(_ need: Need) {
    if !course.present.contains(need) { need.insist(.stops) }
  }

  /// A value that goes into an implicitly unwrapped optional is taken to be forced.
  func force(_ value: Value, ifUnwrapped annotation: Node?) {
    if annotation?.traits.contains(.isUnwrapped) == true { value.lookups.forEach(force) }
  }

  /// Runs `body`, and puts its effects inside the one that `wrap` makes.
  func wrapped<Result>(in wrap: ([Effect]) -> Effect, _ body: () -> Result) -> Result {
    let (inner, result) = collecting(body)
    if !inner.isEmpty { effects.append(wrap(inner)) }
    return result
  }

  func collecting<Result>(_ body: () -> Result) -> ([Effect], Result) {
    var outer: [Effect] = []
    swap(&outer, &effects)
    let result = body()
    swap(&outer, &effects)
    return (outer, result)
  }

  /// Runs one of several arms. Each mask has the builds that may take that arm.
  @discardableResult
  func fork(_ masks: [Builds], isGiven: Bool = false, at node: Node, arm: (Int) -> Value) -> Value {
    let outer = course
    let open = masks.indices.filter { !masks[$0].isDisjoint(with: outer.builds) }
    if open.count == 1, masks[open[0]].isSuperset(of: outer.builds) { return arm(open[0]) }
    var (seen, isExclusive) = (Builds(), true)
    for index in open {
      isExclusive = isExclusive && seen.isDisjoint(with: masks[index].intersection(outer.builds))
      seen.formUnion(masks[index])
    }
    var (arms, result) = ([(builds: Builds, effects: [Effect])](), Value.empty)
    var after = outer
    after.builds = []
    for index in open {
      course = outer
      course.builds.formIntersection(masks[index])
      course.depth += 1
      if !isExclusive {
        (course.reach, course.absent) = (min(course.reach, .likely), [])
        course.isGuarded = course.isGuarded || isGiven
      }
      let (inner, value) = collecting { arm(index) }
      arms.append((masks[index], inner))
      after.mayHaveLeft = after.mayHaveLeft || course.mayHaveLeft
      after.hasLeftWhileGuarded = after.hasLeftWhileGuarded || course.hasLeftWhileGuarded
      guard !hasEnded else { continue }
      result.join(leaving(value, at: node))
      // What is known of lookups lasts only if no other arm goes on.
      let known = after.builds.isEmpty ? course : outer
      after.builds.formUnion(course.builds)
      (after.absent, after.present) = (known.absent, known.present)
      after.isOnlyWhenAbsent = known.isOnlyWhenAbsent
      after.reach = known.reach == .doubtful ? .doubtful : outer.reach
    }
    course = after
    if arms.contains(where: { !$0.effects.isEmpty }) { effects.append(.branch(arms)) }
    return result
  }

  /// Runs `body`, or does not unless it `isSure` to.
  @discardableResult
  func maybe(
    reach: Reach = .likely, isGiven: Bool = false, isSure: Bool = false, at node: Node,
    _ body: () -> Value
  ) -> Value {
    guard !isSure else { return body() }
    return fork([.all, .all], isGiven: isGiven, at: node) { index in
      guard index == 0 else { return .empty }
      course.reach = min(course.reach, reach)
      return body()
    }
  }

  /// The same for code that gives no value.
  @_disfavoredOverload
  func maybe(reach: Reach = .likely, isSure: Bool = false, at node: Node, _ body: () -> Void) {
    maybe(reach: reach, isSure: isSure, at: node) { () -> Value in
      body()
      return .empty
    }
  }

  /// Runs code that is no surer to run than this.
  func limiting(to limit: Reach, _ body: () -> Value) -> Value {
    let reach = course.reach
    course.reach = min(reach, limit)
    defer { course.reach = reach }
    return body()
  }

  /// A value as it leaves the current course: its views are shown only on that course, and its nil
  /// stands for the lookups that led here.
  func leaving(_ given: Value, at node: Node) -> Value {
    var value = given
    if !course.absent.isEmpty, value.things.contains(.nothing), value.lookups.isEmpty {
      value.things = value.things.filter { $0 != .nothing } + course.absent.map(Thing.lookup)
    }
    let isGuarded = course.isGuarded || course.hasLeftWhileGuarded
    value.isGiven = value.isGiven || isGuarded
    guard isGuarded || course.isRoute || course.builds != .all || course.reach == .doubtful else {
      return value
    }
    return grouping(value, at: node) {
      ($0.isGuarded, $0.isRoute, $0.builds) = (isGuarded, course.isRoute, course.builds)
      $0.isDoubtful = course.reach == .doubtful
    }
  }

  /// Whether the code names something relevant, a local that holds something that is followed, or a
  /// generic parameter. All of a container's own helpers do.
  func matters(_ code: Node) -> Bool {
    if scope.this.isFollowedInFull || scope.isInContainer
      || interpreter.relevance.matters(code, in: scope.unit)
    {
      return true
    }
    let names =
      scope.locals.filter {
        !$0.value.isInert || $0.value.isCallable || $0.isSetOnce || $0.isWrapped
      }.map(\.name)
      + scope.names.bindings.names
      + (scope.member?.makesItsOwnType == true ? ["Self", "self"] : [])
    return !names.isEmpty
      && code.descendants.contains { $0.kind == .name && names.contains($0.text) }
  }

  // MARK: What is made at a point

  /// The same object each time that the procedure is followed.
  func made<Made: AnyObject>(at node: Node, _ make: () -> Made) -> Made {
    var point = Procedure.Point(
      node: node.index, site: scope.site?.node.index, kind: ObjectIdentifier(Made.self))
    let visit = visits[point, default: 0]
    visits[point] = visit + 1
    point.visit = visit
    if let known = procedure.made[point] as? Made { return known }
    let new = make()
    procedure.made[point] = new
    return new
  }

  func read(_ cell: Cell) -> Value {
    if cell.readers.last !== procedure { cell.readers.append(procedure) }
    return cell.value
  }

  /// The place that users know the current code by.
  func site(at node: Node) -> Site { scope.site ?? here(node) }
  func here(_ node: Node) -> Site { Site(unit: scope.unit, node: node, member: scope.member) }

  func type(_ node: Node?) -> TypeRef { symbols.type(node, in: scope.names) }
  func type(named name: String, _ arguments: TypeRef...) -> TypeRef {
    TypeRef(form: .named, decl: symbols.foreignType(name), arguments: arguments)
  }
}
