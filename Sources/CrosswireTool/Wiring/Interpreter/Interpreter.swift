/// Follows a program from its start. It finds the procedures that may run and the values that reach
/// them, and goes over a procedure again whenever something that it read has grown.
final class Interpreter {
  /// How many ways of calling one body are told apart, for a mere literal and for any other reason.
  private static let fewWays = 3
  private static let manyWays = 400
  /// Past these, calls are told apart only by their containers, so that any program comes to an end.
  private static let procedureAllowance = 20_000
  private static let proceduresPerMember = 4
  private static let handOverLimit = 4
  /// Past this many, procedures are followed one after another and not one inside another.
  private static let depthLimit = 120
  /// A result may shrink when a procedure is followed again, but only so often.
  private static let revisionLimit = 20

  struct ObjectKey: Hashable {
    let type: TypeRef
    var sites: [Site] = []
    var arguments: [Value] = []
    var labels: [String] = []
  }

  /// The values of a stored property, on any object and on those that were not known.
  final class Field {
    let all: Cell = Cell()
    let unowned: Cell = Cell()
    /// It is not empty once some code assigns to a property that is lazy or wrapped.
    let assigned: Cell = Cell()
    /// The same for code that sets it back to nil.
    let cleared: Cell = Cell()
    /// The same for code that gives it nil, or a container which other code has made.
    private(set) lazy var mayBeEmpty: Cell = Cell()
    /// The containers of Crosswire's that its objects read from, and those that singletons do.
    private(set) lazy var homes: Cell = Cell()
    private(set) lazy var pinnedHomes: Cell = Cell()
    /// Those that are current where its first value may be made.
    private(set) lazy var firstReaders: Cell = Cell()
    /// The containers that it starts with where another than the app's is current.
    private(set) lazy var firstContainers: Cell = Cell()
  }

  let symbols: Symbols
  let entry: EntryPoints
  let callbacks: Callbacks
  let relevance: Relevance
  let choices: Choices
  /// The property of Crosswire's model that has the app's container.
  let appContainer: Member?
  private(set) var procedures: [Procedure] = []
  /// In the order in which they were first seen.
  private(set) var registrations: [Registration] = []
  var unlinked: [Need] = []
  var objects: [ObjectKey: Object] = [:]
  var objectCounts: [TypeDecl: Int] = [:]
  /// How often each helper was followed in place for nothing.
  var idleUses: [Member: Int] = [:]
  var slots: [String: Slot] = [:]
  /// What stands for the content of each modifier.
  var holes: [Member: View] = [:]
  /// What stands for all the views that a property holds on any object.
  var storedViews: [Member: View] = [:]
  var environment: EnvironmentKeys = EnvironmentKeys()
  var declaredSlots: [Member: Slot] = [:]
  /// For each module of registrations that is loaded, those that it requires.
  var requirements: [TypeDecl: Set<TypeDecl>] = [:]
  /// For each module of registrations, those that may be loaded in its place.
  var replacements: [TypeDecl: Cell] = [:]
  /// For each of a team's containers, the closures of other code that it calls while it holds its lock.
  var runUnderLock: [TypeDecl: Set<Procedure>] = [:]
  /// The containers of Crosswire's that some code makes current.
  var everCurrent: Value = .empty
  /// Those that it gives to views.
  let viewContainers: Cell = Cell()
  /// The types that the system may make, though no code is seen to.
  var madeBySystem: [TypeDecl] = []
  /// The types whose values the wiring hands to a `Mirror`. Nil stands for any.
  var reflected: Set<TypeDecl?> = []
  /// A call of unread code that, by its name, may register in a library's global container.
  var foreignWiring: Site?
  /// What is found from now on is unused code, and must not change what the rest was found to do.
  var isFrozen: Bool = false
  private var byContext: [Procedure.Context: Procedure] = [:]
  /// Each wrapper has its own count, or a large app would lose the needs of most.
  private var ways: [Procedure.Body: [Object?: Int]] = [:]
  /// For all the closures of one piece of code together, or nested ones would multiply their ways.
  private var furtherWays: [Site: Int] = [:]
  private var pending: ArraySlice<Procedure> = []
  private var depth = 0
  private var fields: [Member: Field] = [:]
  private var instances: [TypeDecl: Cell] = [:]
  private var spaces: [String: Space] = [:]
  private var stores: [Member: Space] = [:]
  private var wiringTypes: [TypeDecl: Bool] = [:]
  private var dispatchedNames: [TypeDecl: Set<String>] = [:]
  private var latches: [Member: Latch?] = [:]

  init(_ symbols: Symbols, app: Module?) {
    self.symbols = symbols
    relevance = Relevance(symbols)
    choices = Choices(symbols)
    appContainer = symbols.membersByName["_app"]?.first(where: \.unit.isModel)
    entry = EntryPoints(of: app, symbols)
    callbacks = Callbacks(symbols, atLaunch: entry.launchCallbacks)
  }

  // MARK: Procedures

  /// One that `mayWait` is followed after the current ones, which may still fill in what it reads.
  func procedure(_ context: Procedure.Context, mayWait: Bool = false) -> Procedure {
    if let known = byContext[context] { return known }
    let procedure = Procedure(context)
    byContext[context] = procedure
    procedures.append(procedure)
    ways[context.body, default: [:]][context.wrapper, default: 0] += 1
    if case .closure(let closure) = context.body {
      if closure.procedures.count >= Self.fewWays { furtherWays[closure.site, default: 0] += 1 }
      closure.procedures.append(procedure)
    }
    if depth < Self.depthLimit, !mayWait { follow(procedure) } else { schedule(procedure) }
    return procedure
  }

  func procedure(_ body: Procedure.Body) -> Procedure { procedure(Procedure.Context(body: body)) }

  func hasFollowed(_ body: Procedure.Body) -> Bool { ways[body] != nil }

  var isCrowded: Bool {
    procedures.count > Self.procedureAllowance + Self.proceduresPerMember * symbols.members.count
  }

  /// The context, with only as much of its arguments as is worth another procedure.
  func narrowed(_ given: Procedure.Context, wires: Bool) -> Procedure.Context {
    var context = given
    // A closure that does nothing of note may still pass on something that does.
    let hasMore = !given.this.isInert || !given.arguments.allSatisfy(\.isInert)
    var isCrowded = isCrowded
    if case .closure(let closure) = given.body, closure.procedures.count >= Self.fewWays {
      isCrowded = isCrowded || furtherWays[closure.site, default: 0] >= Self.manyWays
    }
    for detail in isCrowded ? [.containers] : Detail.allCases {
      func trimmed(_ value: Value) -> Value {
        detail != .containers && decidesCalls(value, in: given.body)
          ? Value(value.type, value.things) : self.trimmed(value, to: detail, keepsText: wires)
      }
      context.this = trimmed(given.this)
      context.arguments = given.arguments.map { value in
        trimmed(value).keeping { thing in
          guard case .closure(let closure) = thing else { return true }
          return closure.creator.handOvers < Self.handOverLimit
            && (wires || hasMore || !closure.isInert)
        }
      }
      if detail != .literals { (context.settled, context.site) = ([], nil) }
      if detail == .containers {
        context.bindings = Bindings()
        if !given.ambient.isPlain { context.ambient = Ambient(current: .unknown) }
      }
      let limit = detail == .literals && !wires ? Self.fewWays : Self.manyWays
      if ways[given.body]?[context.wrapper] ?? 0 < limit || byContext[context] != nil { break }
    }
    return context
  }

  enum Detail: CaseIterable { case literals, structure, containers }

  func trimmed(_ value: Value, to detail: Detail, keepsText: Bool) -> Value {
    guard !value.things.isEmpty else {
      // A container that has yet to arrive is not taken for an unknown one.
      var plain = value
      (plain.isOpen, plain.isGiven) = (value.isOpen || !value.type.isContainer, false)
      return plain
    }
    var kept = value.keeping { thing in
      switch thing {
      case .object(let object):
        object.isContainer || detail != .containers && (object.isDistinct || registers(object.decl))
      case .text: detail == .literals && keepsText
      case .nothing, .truth, .enumCase, .keyPath: detail == .literals
      case .closure(let closure) where closure.isInert:
        detail != .containers
          && (keepsText || closure.node[.parameter] != nil && closure.expectedResult != .void)
      case .closure(let closure):
        detail == .literals || detail == .structure && closure.expectedResult != .void
      case .lookup, .answer: false
      case .list([]): detail == .literals
      case .list(let elements):
        detail != .containers
          && elements.contains { !trimmed($0, to: detail, keepsText: keepsText).things.isEmpty }
      default: detail != .containers
      }
    }
    kept.isOpen = kept.isOpen || kept.things.count < value.things.count && !kept.type.isContainer
    kept.isGiven = false
    return kept
  }

  func schedule(_ procedure: Procedure) {
    guard !procedure.isPending else { return }
    procedure.isPending = true
    pending.append(procedure)
  }

  /// Returns false if nothing was waiting.
  func followNext() -> Bool {
    guard let next = pending.popFirst() else { return false }
    next.isPending = false
    follow(next)
    return true
  }

  private func follow(_ procedure: Procedure) {
    depth += 1
    defer { depth -= 1 }
    procedure.timesFollowed += 1
    var (result, returns, causes) = Evaluator(procedure, self).run()
    let cell = procedure.result
    if procedure.timesFollowed > Self.revisionLimit {
      result.type = cell.value.type
      returns.formUnion(procedure.returns)
      var all = cell.value
      all.add(result)
      (result, causes) = (all, nil)
    }
    guard result != cell.value || returns != procedure.returns || causes != procedure.causes
    else { return }
    (cell.value, procedure.returns, procedure.causes) = (result, returns, causes)
    wake(cell)
  }

  func add(_ registration: Registration) { registrations.append(registration) }

  // MARK: Cells

  func write(_ value: Value, to cell: Cell) {
    guard !isFrozen || cell.readers.isEmpty, cell.value.add(value) else { return }
    wake(cell)
  }

  private func wake(_ cell: Cell) {
    cell.readers.forEach(schedule)
    cell.readers = []
  }

  func field(_ member: Member) -> Field { fields.value(for: member, or: Field()) }

  /// The objects of a type, and of all that inherit from it.
  func instances(of decl: TypeDecl) -> Cell { instances.value(for: decl, or: Cell()) }

  func space(of library: Library) -> Space {
    let owner = library.base ?? library
    return spaces.value(for: owner.name, or: Space(library: owner))
  }

  func space(of store: Member) -> Space { stores.value(for: store, or: Space(store: store)) }

  func latch(of member: Member) -> Latch? {
    latches.value(for: member, or: Latch(of: member, symbols))
  }

  // MARK: What is worth telling apart

  /// Whether one of its methods takes a container or registers something.
  func registers(_ decl: TypeDecl) -> Bool {
    decl.lineage.contains { wiringTypes.value(for: $0, or: $0.members.contains(where: registers)) }
  }

  /// Whether it is one object, whose type decides which relevant code the body calls on it.
  private func decidesCalls(_ value: Value, in body: Procedure.Body) -> Bool {
    guard case .object(let object) = value.constant, !object.isDistinct else { return false }
    let code: Node
    switch body {
    case .closure(let closure): code = closure.node
    case .member(let member) where member.traits.contains(.isConvenience): return true
    case .member(let member) where member.owner !== object.decl: code = member.node
    default: return false
    }
    let names = dispatchedNames.value(for: object.decl, or: object.decl.dispatchedNames)
    return !names.isEmpty && code.descendants.contains { $0.isName && names.contains($0.text) }
  }

  private func registers(_ member: Member) -> Bool {
    member.isRelevant && member.isFunction && member.name != "init"
      && (member.node.descendants.contains { $0.kind == .member && $0.text.hasStem(of: ["regist"]) }
        || symbols.takesContainer(member))
  }
}

extension Dictionary {
  /// Adds the value if the key is new.
  mutating func value(for key: Key, or make: @autoclosure () -> Value) -> Value {
    if let known = self[key] { return known }
    let made = make()
    self[key] = made
    return made
  }
}

extension TypeDecl {
  /// Those of its relevant overrides and witnesses.
  fileprivate var dispatchedNames: Set<String> {
    let inherited = lineage.dropFirst().filter { !$0.isForeign }
    return Set(members.filter { $0.isRelevant && $0.body != nil }.map(\.name)).filter { name in
      name != "init" && inherited.contains { $0.membersByName[name] != nil }
    }
  }
}

extension Symbols {
  func takesContainer(_ member: Member) -> Bool {
    member.parameters.contains { type($0.annotation, in: member.context).isContainer }
  }
}

extension TypeRef {
  /// It is a library's container, or something else of a library's that may lead to one.
  var isContainer: Bool {
    unwrapped.decl?.lineage.contains {
      $0.isModel && ($0.kind == .class || $0.holdsRegistrations || $0.name == "Resolver")
    } == true
  }
}

extension String {
  static let wiringStems: [String] = ["regist", "resolv", "inject", "assembl", "bootstrap"]

  var namesContainer: Bool {
    hasStem(of: ["container", "locator", "inject", "resolver", "dependenc"])
  }

  /// It names a class or a variable that only a test run or a preview has.
  var isSignOfTests: Bool {
    utf8.first == UInt8(ascii: "X")
      && ["XCTest", "XCInjectBundle", "XCODE_RUNNING_FOR_PREVIEWS"].contains(where: hasPrefix)
  }

  /// Whether it has one of these lower-case stems, in any case.
  func hasStem(of stems: [String]) -> Bool {
    guard utf8.count >= 5 else { return false }
    var text = self
    return text.withUTF8 { bytes in
      stems.contains { stem in
        let first = stem.utf8.first
        return bytes.indices.contains { start in
          bytes[start] | 0x20 == first
            && bytes[start...].lazy.map { $0 | 0x20 }.starts(with: stem.utf8)
        }
      }
    }
  }
}
