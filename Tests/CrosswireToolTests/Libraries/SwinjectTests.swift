import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct SwinjectTests {
  private static let head: String = """
    import Swinject
    protocol Ledger {}
    protocol Mailer {}
    final class SQLLedger: Ledger {}
    let container = Container()

    """
  private static let wire: String = "container.register(Ledger.self) { _ in SQLLedger() }\n"

  private func outcome(_ code: String) throws -> [String] {
    try check(["App": Self.head + code]).map { "\($0.severity) \($0.rule) \($0.subject)" }
  }

  @Test func aStaticContainerIsMadeOnceThoughAFetchedProtocolMayReadIt() throws {
    let code = """
      class Host: PushHandling { static let shared = Container() }
      _ = Host()
      Host.shared.register(Ledger.self) { _ in SQLLedger() }
      _ = Host.shared.resolve(Ledger.self)!
      """
    #expect(try outcome(code) == [])
  }

  @Test(arguments: ["Ledger", "Mailer"])
  func anAliasThatDependsOnTheBuildProvesNothing(registered: String) throws {
    let code = """
      #if DEBUG
      typealias Chosen = Ledger
      #else
      typealias Chosen = Mailer
      #endif
      container.register(\(registered).self) { _ in load() }
      _ = container.resolve(Chosen.self)!
      """
    #expect(try outcome(code).map { $0.hasPrefix("note unproven") } == [true])
  }

  @Test func aFetchedPackageMayKeepTheContainer() throws {
    let (wire, use) = (
      "Container.shared.register(Ledger.self) { _ in SQLLedger() }\n",
      "_ = Container.shared.resolve(Ledger.self)!\n"
    )
    #expect(try outcome(wire + use) == [])
    #expect(try outcome(Self.wire + use) == ["error unwired Ledger"])
    #expect(try outcome(use + wire) == ["error resolved-too-early Ledger"])
  }

  @Test(arguments: ["{ _ in SQLLedger() }", ", onMain: { _ in SQLLedger() }"])
  func anOverloadLeadsToTheLibrarysFunction(factory: String) throws {
    let call = factory.hasPrefix(",") ? "(Ledger.self\(factory))" : "(Ledger.self) \(factory)"
    let code = """
      extension Container {
        func register<S>(_ type: S.Type, onMain: @escaping @MainActor (Resolver) -> S) -> ServiceEntry<S> {
          register(type) { r in MainActor.assumeIsolated { onMain(r) } }
        }
        func register<S, A>(_ type: S.Type, onMain: @escaping @MainActor (Resolver, A) -> S, _: Int = 0) -> ServiceEntry<S> {
          register(type) { (r: Resolver, a: A) in MainActor.assumeIsolated { onMain(r, a) } }
        }
      }
      container.register\(call)
      _ = container.resolve(Ledger.self)!
      _ = container.resolve(Mailer.self)!
      """
    #expect(try outcome(code).filter { $0.hasPrefix("error") } == ["error unwired Mailer"])
  }

  @Test(arguments: [
    ("URL?", "URL(string: \"a\")", []), ("URL", "URL(string: \"a\")!", []),
    ("URL", "URL(string: \"a\")", ["error"]), ("URL?", "URL(filePath: \"a\")", ["error"]),
    ("Int?", "Int(\"1\")", []), ("Int", "Int(1.5)", []), ("Int?", "Int(mystery())", ["note"]),
    ("UIImage?", "UIImage(named: \"a\")", ["note"]),
  ])
  func anInitializerOfTheSDKsMayFail(taken: String, given: String, expected: [String]) throws {
    let code = """
      container.register(Ledger.self) { (_, _: \(taken)) in SQLLedger() }
      _ = container.resolve(Ledger.self, argument: \(given))!
      """
    #expect(try check(["App": Self.head + code]).map { "\($0.severity)" } == expected)
  }

  @Test func theWholeMessage() throws {
    let code =
      "container.register(SQLLedger.self) { _ in SQLLedger() }\n_ = container.resolve(Ledger.self)!"
    #expect(
      text(try check(["App": Self.head + code])) == """
        Sources/App/App.swift:7:5: error: nothing in the app 'App' registers 'Ledger' [unwired]
        note: needed through App
        note: near miss: 'SQLLedger' is registered at Sources/App/App.swift:6, but only the exact type is found
        note: 'SQLLedger' in 'App' conforms to it; add: container.register(Ledger.self) { _ in SQLLedger() }

        """)
  }

  @Test(arguments: [
    "_ = container.resolve(Ledger.self)!",
    "_ = container.synchronize().resolve((any Ledger).self) as! SQLLedger",
    "let x: Ledger! = Assembler([], container: container).resolver.resolve(Ledger.self)",
    "func f(r: Resolver) { guard let x = r.resolve(Ledger.self) else { fatalError() } }\nf(r: container)",
    "func f(r: Resolver) -> Int { let x = r.resolve(Ledger.self); return x!.count }\nf(r: container)",
    "container.register(Int.self) { $0.resolve(Ledger.self)!.count }\ncontainer.resolve(Int.self)",
    "class V { var l: Ledger! }\ncontainer.register(V.self) { _ in V() }.initCompleted { r, v in v.l = r.resolve(Ledger.self) }\ncontainer.resolve(V.self)",
    "class V { var l: Ledger! }\ncontainer.storyboardInitCompleted(V.self) { $1.l = $0.resolve(Ledger.self) }",
    "class V { var l: Ledger! }\nlet v = V()\nv.l = container.resolve(Ledger.self)",
    "let count: Int! = container.resolve(Ledger.self)?.count()",
    "_ = container.resolve(Lazy<Ledger>.self)!",
    "_ = container ~> Ledger.self", "let x: Ledger = container~>",
    "struct S { let l: Ledger; let m: Mailer? }\ncontainer.autoregister(S.self, initializer: S.init)\ncontainer.resolve(S.self)",
    "extension Container { func go() { _ = resolve(Ledger.self)! } }\ncontainer.go()",
  ])
  func theseStopTheApp(code: String) throws {
    #expect(try outcome(code) == ["error unwired Ledger"])
    #expect(try outcome(Self.wire + code) == [])
  }

  @Test(arguments: [
    "container.resolve(Ledger.self)?.post()", "if let x = container.resolve(Ledger.self) {}",
    "class V { var l: Ledger? }\nV().l = container.resolve(Ledger.self)",
    "let x = container.resolve(Ledger.self)\nif x != nil { x!.post() }",
  ])
  func theseGiveNil(code: String) throws {
    #expect(try outcome(code) == ["warning unwired-optional Ledger"])
    #expect(try outcome(Self.wire + code) == [])
  }

  @Test(arguments: [
    "container.register(SQLLedger.self) { _ in SQLLedger() }.inObjectScope(.container).implements(Mailer.self, Ledger.self)",
    "let entry = container.register(SQLLedger.self) { _ in SQLLedger() }\ncontainer.forward(Ledger.self, to: entry)",
    "container.autoregister(Ledger.self, initializer: SQLLedger.init)",
    "func make(_ r: Resolver) -> Ledger { SQLLedger() }\ncontainer.register(Ledger.self, factory: make)",
    "struct A: Assembly { func assemble(container: Container) { container.register(Ledger.self) { _ in SQLLedger() } } }\nAssembler([A()], container: container)",
    "extension Container { func wire() { register(Ledger.self) { _ in SQLLedger() } } }\ncontainer.wire()",
  ])
  func theseRegister(code: String) throws {
    let need = "\n_ = container.resolve(Ledger.self)!\n"
    #expect(try outcome(code + need) == [])
    #expect(try outcome(need + code) == ["error resolved-too-early Ledger"])
  }

  @Test(arguments: [
    ("Container().register(Ledger.self) { _ in SQLLedger() }", "error unwired"),
    ("Container(parent: container).register(Ledger.self) { _ in SQLLedger() }", "error unwired"),
    (
      "container.register(Int.self) { _ in 1 }\ncontainer.register(V.self) { _ in V() }.implements(Ledger.self)\nfinal class V {}",
      "error unwired"
    ),
    ("struct Setup { init() { \(wire) } }", "error module-never-loaded"),
    (wire + "container.removeAll()", "error resolved-too-early"),
    ("if flag { \(wire) }", "note unproven"), ("Task { \(wire) }", "note unproven"),
    ("for _ in items { \(wire) }", "note unproven"),
    ("if URL(string: text) != nil { \(wire) }", "note unproven"),
  ])
  func theseAreNoProof(code: String, expected: String) throws {
    #expect(try outcome(code + "\n_ = container.resolve(Ledger.self)!") == [expected + " Ledger"])
  }

  @Test func aChildFindsWhatEachOfItsPossibleParentsHas() throws {
    try expectMarked([
      "App": Self.head + Self.wire + """
        let middle = Container(parent: container)
        middle.register(Mailer.self) { _ in M() }
        let child = Container(parent: flag ? middle : container)
        _ = child.resolve(Ledger.self)!
        _ = child.resolve(Mailer.self)! // ! note unproven Mailer
        """
    ])
  }

  @Test func aContainerIsFollowedThroughALock() throws {
    let code = """
      final class Locked<T> { private var held: T; init(_ value: T) { held = value }; var value: T { held } }
      let other = Locked(Container()), own = Locked(container)
      own.value.register(Ledger.self) { _ in SQLLedger() }
      _ = container.resolve(Ledger.self)!
      """
    #expect(try outcome(code) == [])
  }

  @Test func theNameAndTheCountOfArgumentsArePartOfTheKey() throws {
    try expectMarked([
      "App": Self.head + """
        enum Host: String { case live, stage }
        enum Names { static let old = "old" }
        container.register(Ledger.self, name: "old") { _ in SQLLedger() }
        container.register(Mailer.self, name: Host.live.rawValue) { _ in M() }
        container.register(Int.self) { (r: Resolver, a: Int, b: Int) in a + b }.implements(Double.self)
        container.register(String.self) { String($1) }
        _ = container.resolve(Ledger.self, name: Names.old)!
        _ = container.resolve(Ledger.self, name: "new")! // ! error unwired Ledger
        _ = container.resolve(Ledger.self)! // ! error unwired Ledger
        _ = container.resolve(Mailer.self, name: Host.live.rawValue)!
        _ = container.resolve(Mailer.self, name: Host.stage.rawValue)! // ! error unwired Mailer
        _ = container.resolve(Mailer.self, name: read())! // ! note unproven Mailer
        _ = container.resolve(Double.self, arguments: 1, 2)!
        _ = container.resolve(Int.self, argument: 1)! // ! error unwired Int
        struct Page { init(host: Host) {} }
        container.register(Page.self) { _, host in Page(host: host) }
        _ = container.resolve(Page.self, argument: Host.live)!
        _ = container.resolve(Page.self, argument: "live")! // ! error unwired Page
        _ = container.resolve(String.self, argument: 1)! // ! note unproven String
        """
    ])
  }

  @Test func anAssemblyThatNothingNamesIsNeverLoaded() throws {
    let findings = try check([
      "App": Self.head + """
        struct Books: Assembly { func assemble(container: Container) {\(Self.wire) } }
        _ = container.resolve(Ledger.self)!
        """
    ])
    #expect(findings.map(\.rule) == ["module-never-loaded"])
    #expect(findings.first?.notes.last?.hasSuffix("give Books() to the app's Assembler") == true)
  }

  @Test func anotherAPIIsNothing() throws {
    try expectMarked([
      "App": Self.head + """
        struct Bus { func register<T>(_ t: T.Type, factory: (Int) -> T) {}; func resolve<T>(_ t: T.Type) -> T? { nil } }
        Bus().register(Ledger.self) { _ in SQLLedger() }
        table.register(Ledger.self, forCellReuseIdentifier: "x")
        _ = Bus().resolve(Mailer.self)!
        _ = container.resolve(Ledger.self)! // ! error unwired Ledger
        """
    ])
  }

  @Test func cyclesAndDuplicates() throws {
    try expectMarked([
      "App": Self.head + """
        func wire(a: Container, b: Container) {
          a.register(Hen.self) { Hen($0.resolve(Egg.self)!) }
          a.register(Egg.self) { Egg($0.resolve(Hen.self)!) } // ! error dependency-cycle Egg
          a.register(Cat.self) { Cat($0.resolve(Dog.self)!) }
          a.register(Dog.self) { _ in Dog() }.initCompleted { $1.cat = $0.resolve(Cat.self)! }
          a.register(Int.self) { _ in 1 }
          b.register(Int.self) { _ in 2 }
          a.register(Int.self) { _ in 3 } // ! warning duplicate-registration Int
        }
        wire(a: container, b: Container())
        _ = container.resolve(Hen.self)!
        _ = container.resolve(Cat.self)!
        """
    ])
  }

  @Test(arguments: ["Ledger?", "Ledger!"])
  func anOptionalIsServedByWhatItWraps(type: String) throws {
    let code = """
      func get<T>() -> T { container.resolve(T.self)! }
      class Screen { var ledger: \(type) }
      Screen().ledger = get()
      """
    #expect(try outcome(Self.wire + code) == [])
    #expect(try outcome(code) == ["warning unwired-optional Ledger"])
  }

  @Test func anOptionalParameterIsBuilt() throws {
    let code = """
      struct Till { let ledger: Ledger? }
      container.register(Ledger.self) { SQLLedger($0.resolve(Mailer.self)!) }
      container.autoregister(Till.self, initializer: Till.init)
      container.resolve(Till.self)
      """
    #expect(try outcome(code) == ["error unwired Mailer"])
  }

  @Test(arguments: [
    ("Int?", "self?.rows[0]", true), ("Int", "self?.rows[0]", false),
    ("String", "Title.home()", true), ("Int", "(self?.rows[0])!", true),
    ("String", "NSLocalizedString(key, comment: note)", true),
    ("Sub", "Sub().styled()", true), ("Base", "(Sub() as Base).copy()", true),
    ("Sub", "(Sub() as Base).copy()", false),
  ])
  func anArgumentHasTheTypeOfItsWholeExpression(taken: String, given: String, fits: Bool) throws {
    let code = """
      class Base { func styled() -> Self { self }; func copy() -> Base { self } }
      class Sub: Base { override func copy() -> Sub { self } }
      enum Title { case home; func callAsFunction() -> String { translate(self) } }
      container.register(Ledger.self) { (_, part: \(taken)) in SQLLedger() }
      class Screen {
        var rows = [1]
        func show() { later { [weak self] in container.resolve(Ledger.self, argument: \(given))! } }
      }
      Screen().show()
      """
    #expect(try outcome(code) == (fits ? [] : ["error unwired Ledger"]))
  }

  @Test(arguments: [("[Int]", "rows.prefix(1)"), ("Binding<[Int]>", "$rows")])
  func aTypeThatIsOnlyAlikeProvesNothing(taken: String, given: String) throws {
    let code = """
      container.register(Ledger.self) { (_, part: \(taken)) in SQLLedger() }
      class Model { @Published var rows = [1]; func show() { container.resolve(Ledger.self, argument: \(given))! } }
      Model().show()
      """
    #expect(try outcome(code) == ["note unproven Ledger"])
  }

  @Test(arguments: [
    ("String(describing: SQLLedger.self)", "String(describing: Mailer.self)"),
    (#""sql-\(Kind.main.rawValue)""#, #""csv-\(Kind.main.rawValue)""#),
    (#""a" + "b""#, #""a" + "c""#),
  ])
  func aNameMayBeMadeOfParts(name: String, other: String) throws {
    let code = """
      enum Kind: String { case main }
      container.register(Ledger.self, name: \(name)) { _ in SQLLedger() }

      """
    #expect(try outcome(code + "container.resolve(Ledger.self, name: \(name))!") == [])
    #expect(
      try outcome(code + "container.resolve(Ledger.self, name: \(other))!") == [
        "error unwired Ledger"
      ])
  }

  @Test(arguments: [
    ("Home.className", "Home.className", true), ("Home.className", "Detail.className", false),
    ("Home.id", #""Home""#, true), ("Home.id", "Detail.id", false),
    ("String(describing: Home.Row.self)", #""Row""#, true),
    ("String(reflecting: Home.Row.self)", #""App.Home.Row""#, true),
    ("String(reflecting: Home.self)", "String(describing: Home.self)", false),
  ])
  func aNameMayBeThatOfAType(name: String, asked: String, isServed: Bool) throws {
    let code = """
      extension NSObject { class var className: String { String(describing: Self.self) } }
      protocol Named {}
      extension Named { static var id: String { "\\(Self.self)" } }
      class Home: UIViewController, Named { struct Row {} }
      class Detail: UIViewController, Named {}
      container.register(Ledger.self, name: \(name)) { _ in SQLLedger() }
      container.resolve(Ledger.self, name: \(asked))!
      """
    #expect(try outcome(code) == (isServed ? [] : ["error unwired Ledger"]))
  }

  @Test(arguments: [("Int", []), ("String", ["error unwired Box<String>"])])
  func aFactoryGivesTheGenericArgumentsThatAreLeftOut(asked: String, expected: [String]) throws {
    let code = """
      class Box<T> {}
      container.register(Box.self) { _ in Box<Int>() }
      container.resolve(Box<\(asked)>.self)!
      """
    #expect(try outcome(code) == expected)
  }

  @Test(arguments: [
    "[[Post()], [Books()]].flatMap { $0 }", "[Books(), nil].compactMap { $0 }",
    "list { Books(); Post() }",
  ])
  func aListOfAssembliesMayBeWorkedOut(list: String) throws {
    let code = """
      struct Books: Assembly { func assemble(container: Container) { \(Self.wire) } }
      struct Post: Assembly { func assemble(container: Container) {} }
      func list(@AssemblyBuilder _ build: () -> [Assembly]) -> [Assembly] { build() }
      Assembler(\(list)).resolver.resolve(Ledger.self)!
      """
    #expect(try outcome(code) == [])
    #expect(
      try outcome(code.replacingOccurrences(of: list, with: "list { if flag { Books() } }"))
        == ["note unproven Ledger"])
  }

  @Test(arguments: [
    """
    protocol Screen { associatedtype Model }
    extension Screen { var model: Model { container.resolve(Model.self)! } }
    struct Books: Screen { typealias Model = Ledger }
    """,
    """
    class Screen<Model> { lazy var own: Model = container.resolve(Model.self)!; var model: Model { own } }
    class Books: Screen<Ledger> {}
    """,
    """
    func get<T>() -> T { container.resolve(T.self)! }
    struct Books { @StateObject var model: Ledger; init() { _model = StateObject(wrappedValue: get()) } }
    """,
  ])
  func aTypeMayComeFromAnotherDeclaration(code: String) throws {
    #expect(try outcome(code + "\nBooks().model") == ["error unwired Ledger"])
    #expect(try outcome(Self.wire + code + "\nBooks().model") == [])
  }

  @Test(arguments: [
    ("class func setup()", ["note"]), ("@objc class func setup()", []),
    ("@objc private class func setup()", []),
    ("private class func setup()", ["error"]),
    ("@objc class func setup(_ isLoud: Bool = false)", ["error"]),
    ("@objc class func setUp()", ["error"]),
  ])
  func aStoryboardFindsItsSetupByItsSelector(head: String, expected: [String]) throws {
    let code = """
      import SwinjectStoryboard
      extension SwinjectStoryboard {
        \(head) { defaultContainer.register(Ledger.self) { _ in SQLLedger() } }
      }
      _ = SwinjectStoryboard.defaultContainer.resolve(Ledger.self)!
      """
    #expect(try outcome(code).map { $0.words[0] } == expected)
  }

  @Test(arguments: ["@objc", ""]) func aStoryboardsClosureRunsAfterTheWholeSetup(attribute: String)
    throws
  {
    let code = """
      import SwinjectStoryboard
      extension SwinjectStoryboard {
        \(attribute) class func setup() {
          defaultContainer.storyboardInitCompleted(Screen.self) { r, screen in r.resolve(Ledger.self)! }
          defaultContainer.register(Ledger.self) { _ in SQLLedger() }
        }
      }
      """
    #expect(try outcome(code) == [])
  }
}
