import Crosswire
import Testing

/// Decorators and the `.graph` scope, where they meet names, keys and singletons.
struct LayerTests {
  private let app = Container()

  @Test func aChangeToAProtocolLeavesItsOtherDecoratedValues() {
    app.register((any Source).self) { Fixed("plain") }
    app.register((any Source).self, name: "audit", lifetime: .singleton) { Fixed("audit") }
    app.decorate((any Source).self, name: "audit") { Fixed($0.text + "!") }
    let audit = app.resolve((any Source).self, name: "audit") as? Fixed
    app.register((any Source).self) { Fixed("other") }
    #expect(app.resolve((any Source).self, name: "audit") as? Fixed === audit)
  }

  @Test(arguments: [true, false]) func aChildsDecoratorGoesBeneathAPromises(isWarm: Bool) {
    app.register((any Source).self) { Fixed("sql") }
    app.promisedSource.decorate { Fixed("log(\($0.text))") }
    if isWarm { _ = app.promisedSource() }
    let child = Container(parent: app)
    child.decorate((any Source).self) { Fixed("spy(\($0.text))") }
    #expect(child.promisedSource().text == "log(spy(sql))")
  }

  @Test func aDecoratedValueOfAGraphIsShared() {
    app.register(Token.self, scope: .graph) { Token() }
    app.decorate(Token.self) { _ in Token() }
    app.register(Bool.self) { $0.resolve(Token.self) === $0.resolve(Token.self) }
    #expect(app.resolve(Bool.self))
  }

  @Test(arguments: [true, false]) func aGraphCarriesNoOverrideIntoASingleton(isOwnFirst: Bool) {
    app.register(String.self, instance: "system")
    app.register((any Source).self, scope: .graph) { Fixed($0.resolve()) }
    app.register(Reader.self, lifetime: .singleton, using: Reader.init)
    app.register([String].self, lifetime: .transient) { container in
      if isOwnFirst { _ = container.resolve((any Source).self) }
      return [
        container.resolve(Reader.self).source.text, container.resolve((any Source).self).text,
      ]
    }
    let child = Container(parent: app)
    child.register(String.self, instance: "ada")
    #expect(child.resolve([String].self) == ["system", "ada"])
  }
}
