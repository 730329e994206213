import CrosswireEvents
import CrosswireTesting
import Foundation
import Testing

@testable import Crosswire

private final class Basket: @unchecked Sendable {
  @Injected var user: String
  @Injected var shopper: Shopper
  var items: [String] = []
}

private final class Shopper: @unchecked Sendable {
  @Injected var basket: Basket
  @Injected var user: String
}

private final class Form { @Injected var user: String }

extension Container {
  fileprivate var socket: Factory<Token> {
    self { Token() }.cached.teardown { _ in Container.shared.resolve(Log<String>.self).add("closed")
    }
  }
  fileprivate func endpoint(_ path: String) -> Factory<String> { self { path }.cached }
}

/// Who owns a value, and what those who outlive its owner see.
@Suite(.freshContainer, .stopsIfHung) struct OwnershipTests {
  let app = Container.shared
  let log = Log<String>()

  @discardableResult func logIn(_ name: String) -> Container {
    app.open(.session) { $0.register(String.self, instance: name) }
  }

  func registerShop() {
    app.register(Basket.self, scope: .session) { Basket() }
    app.register(Shopper.self, scope: .session) { Shopper() }
  }

  @Test(arguments: [true, false]) func lateWorkStaysInItsOwnSessionWhichIsThenFreed(closes: Bool)
    async
  {
    registerShop()
    weak var weakBasket: Basket?
    weak var weakShopper: Shopper?
    logIn("ada")
    do {
      let shopper = app.resolve(Shopper.self)
      shopper.basket.items.append("kettle")
      (weakBasket, weakShopper) = (shopper.basket, shopper.basket.shopper)
      if closes { await app.close(.session) }
      logIn("bob")
      shopper.basket.items.append("cup")
      #expect(shopper.user == "ada" && shopper.basket.user == "ada")
      #expect(shopper.basket.shopper === shopper && app.resolve(Basket.self).items.isEmpty)
      #expect(app.resolve(Shopper.self).user == "bob")
    }
    #expect(weakBasket == nil && weakShopper == nil)
  }

  @Test func lateWorkStillHasWhatItHadRead() async {
    registerShop()
    logIn("ada")
    let shopper = app.resolve(Shopper.self)
    shopper.basket.items.append("kettle")
    await app.close(.session)
    #expect(shopper.basket.items == ["kettle"])
  }

  @Test func aTransientAndATaskOfASessionStayInsideIt() async {
    let go = Signal()
    app.register(Shopper.self, lifetime: .transient) {
      _ = $0.resolve(String.self)
      return Shopper()
    }
    app.register(Task<String, Never>.self, scope: .session) {
      Task {
        await go.wait()
        await Container.shared.close(.session)
        return Container.shared.resolve(String.self)
      }
    }
    let made = logIn("ada").withCurrent { Shopper() }
    let (built, task) = (app.resolve(Shopper.self), app.resolve(Task<String, Never>.self))
    logIn("bob")
    go.fire()
    #expect(await task.value == "ada" && built.user == "ada" && made.user == "ada")
    #expect(app.isOpen(.session))
  }

  @Test func anOutsiderGetsNilFromAnOptionalReadAndFollowsTheNextSession() async {
    app.register((any Source).self, scope: .session) { Fixed($0.resolve()) }
    app.register(Reader.self, using: Reader.init)
    @Injected var reader: Reader?
    let session = logIn("ada")
    #expect(reader?.source.text == "ada")
    await app.close(.session)
    #expect(reader == nil && app.resolveIfRegistered(Reader.self) == nil)
    logIn("bob")
    #expect(reader?.source.text == "bob" && session.resolveIfRegistered(String.self) != "bob")
  }

  @Test func aScopedValueOutlastsANewRegistrationOfWhatItWasBuiltFrom() {
    app.register((any Source).self) { Fixed($0.resolve()) }
    app.register(Reader.self, scope: .session, using: Reader.init)
    let session = logIn("first")
    let reader = app.resolve(Reader.self)
    session.register(String.self, instance: "refreshed")
    #expect(
      app.resolve(Reader.self) === reader && app.resolve((any Source).self).text == "refreshed")
  }

  @Test(arguments: [true, false]) func aValueGoesWithTheFirstOfItsScopesToClose(sessionFirst: Bool)
    async
  {
    app.register(Fixed.self) {
      Fixed($0.resolve(String.self) + "\($0.resolve(Int.self))")
    } teardown: { [log] in
      log.add($0.text)
    }
    logIn("ada")
    app.open(.request) { $0.register(Int.self, instance: 1) }
    _ = app.resolve(Fixed.self)
    await app.close(sessionFirst ? .session : .request)
    #expect(log.entries == ["ada1"])
    await app.close(sessionFirst ? .request : .session)
    #expect(log.entries == ["ada1"])
  }

  @Test func aSingletonMayNotKeepWhatASessionRegisters() {
    app.register(Fixed.self, lifetime: .singleton) { Fixed(try $0.tryResolve()) }
    logIn("ada")
    let error = #expect(throws: ResolutionError.self) { try app.tryResolve(Fixed.self) }
    #expect(error?.code == .captiveDependency)
  }

  @Test(arguments: ["register", "unregister", "resetCache", "resetCaches", "reset"])
  func anEvictedValueIsTornDownUnsubscribedAndFreed(way: String) async {
    let bus = app.values.eventBus
    app.register(String.self, instance: "ada")
    app.register(Canary.self) { [log] in
      _ = $0.resolve(String.self)
      bus.subscribe(Ping.self) { _ in log.add("ping") }
      return Canary { log.add("freed") }
    } teardown: { _ in
      throw Boom()
    }
    _ = app.resolve(Canary.self)
    switch way {
    case "register": app.register(String.self, instance: "bob")
    case "unregister": app.unregister(String.self)
    case "resetCache": app.resetCache(Canary.self)
    case "resetCaches": app.resetCaches()
    default: app.reset()
    }
    bus.publish(Ping())
    #expect((app.values.eventBus as AnyObject === bus as AnyObject) == (way != "reset"))
    #expect(await app.shutdown().map(\.code) == [.teardownFailed])
    while log.entries.isEmpty, !Task.isCancelled { await Task.yield() }
    #expect(log.entries == ["freed"])
  }

  @Test func anObjectOfAContainerThatWasResetSeesWhatItSaw() {
    app.register(String.self, instance: "old")
    app.register(Shopper.self) { Shopper() }
    let shopper = app.resolve(Shopper.self)
    app.reset()
    app.register(String.self, instance: "new")
    #expect(shopper.user == "old" && Shopper().user == "new")
  }

  @Test func aKeptContainerServesNoRequestToTheNext() async {
    struct Pages { let owner: () -> String }
    app.register(String.self, instance: "nobody")
    app.register(Pages.self) { container in Pages(owner: { container.resolve() }) }
    let made = await app.withScope(.request) {
      $0.register(String.self, instance: "ada")
      _ = $0.resolve(Pages.self)
      return Shopper()
    }
    #expect(app.resolve(Pages.self).owner() == "nobody" && made.user == "nobody")
  }

  @Test func aReadFromAQueueCountsAsTheFactorys() {
    app.register(String.self, instance: "real")
    app.register(Fixed.self) { container in Fixed(onAnotherThread { container.resolve() }) }
    let child = Container(parent: app)
    child.register(String.self, instance: "fake")
    #expect([child, app].map { $0.resolve(Fixed.self).text } == ["fake", "real"])
  }

  @Test func aChildThatAParentsFactoryNamesIsTheOneAsked() {
    let child = Container(parent: app)
    child.register(String.self, instance: "child")
    app.register(Fixed.self, lifetime: .transient) { [unowned child] in Fixed(child.resolve()) }
    #expect(app.resolve(Fixed.self).text == "child")
  }

  @Test func whatARequestOrAnOverrideRegistersIsFreed() async {
    weak var instance: Form?
    weak var captured: Token?
    weak var overridden: Form?
    await app.withScope(.request) { child in
      let (form, token) = (Form(), Token())
      child.register(Form.self, instance: form)
      child.register(Int.self) { withExtendedLifetime(token) { child.resolve(String.self).count } }
      (instance, captured) = (form, token)
    }
    await withInjectedValues { _ in
    } operation: {
      let form = Form()
      Container.shared.register(Form.self, instance: form)
      overridden = form
      await Task.yield()
    }
    #expect(instance == nil && captured == nil && overridden == nil)
  }

  @Test func whatAnOverrideRegistersLateNeverGivesWayToTheLiveValue() throws {
    let (live, mock) = (Token(), Token())
    app.register(String.self, instance: "live")
    for name in ["held", "dropped"] { app.register(Token.self, name: name, instance: live) }
    let (form, child) = withInjectedValues { _ in
    } operation: {
      let (form, child) = (Form(), Container.shared)
      child.register(String.self, instance: "mock")
      child.register(Token.self, name: "held", instance: mock)
      child.register(Token.self, name: "dropped", instance: Token())
      return (form, child)
    }
    #expect(form.user == "mock" && child.resolve(Token.self, name: "held") === mock)
    let error = try #require(throws: ResolutionError.self) {
      try child.tryResolve(Token.self, name: "dropped")
    }
    #expect(error.code == .unregistered && error.description.contains("too late"))
    #expect(child.resolveIfRegistered(Token.self, name: "dropped") == nil)
  }

  @Test func anObjectThatOneRequestHasMadeShowsAnotherItsOwnValues() async {
    let seen = await app.withScope(.request) { first in
      first.register(String.self, instance: "ada")
      let form = Form()
      let other = await app.withScope(.request) { second in
        second.register(String.self, instance: "grace")
        return form.user
      }
      return [form.user, other, app.withCurrent { form.user }]
    }
    #expect(seen == ["ada", "grace", "ada"])
  }

  @Test func anIncludedContainerIsLinkedOnceAndSeesTheApp() async {
    let (core, orders, account) = (Container(), Container(), Container())
    core.contribute(Int.self) { 1 }
    core.register(Token.self, lifetime: .singleton) { Token() }
    let token = core.resolve(Token.self)
    for (feature, currency) in [(orders, 1.0), (account, 2.0)] {
      feature.register(Double.self, instance: currency)
      feature.include(core)
      app.include(feature)
    }
    core.register(Fixed.self, scope: .session) { [unowned core] in Fixed(core.resolve()) }
    logIn("ada")
    #expect(app.resolveAll(Int.self) == [1] && app.resolve(Token.self) === token)
    #expect(
      core.resolve(Fixed.self) === app.resolve(Fixed.self) && core.resolve(Fixed.self).text == "ada"
    )
    #expect([orders, account, app].map { $0.resolve(Double.self) } == [1, 2, 2])
    core.reset()
    #expect(app.resolveAll(Int.self).isEmpty)
  }

  @MainActor @Test func theOptionsOfARegistrationCombine() async throws {
    app.register(Log<String>.self, instance: log)
    app.register(String.self, instance: "a")
    app.register(
      Fixed.self, name: "n", argument: Int.self, scope: .session, isolation: .mainActor,
      using: { (number: Int, text: String) in Fixed("\(text)\(number)") },
      teardown: { [log] in log.add($0.text) })
    app.contribute(
      Fixed.self, name: "n", scope: .session, using: Fixed.init,
      teardown: { [log] in log.add($0.text) })
    #expect(app.resolveAll(Fixed.self, name: "n").isEmpty)
    app.open(.session)
    #expect(
      try app.tryResolve(Fixed.self, name: "n", argument: 1)
        === app.resolve(Fixed.self, name: "n", argument: 1))
    #expect(app.resolveAll(Fixed.self, name: "n").count == 1 && app.resolveAll(Fixed.self).isEmpty)
    _ = app.socket()
    await app.shutdown()
    #expect(log.entries == ["closed", "a", "a1"])
  }

  @Test func optionsWithNoMeaningAreRefusedByName() {
    let messages = [
      expectFatalError { app.register(Int.self, lifetime: .weak, scope: .session) { 1 } },
      expectFatalError {
        app.register(Int.self, argument: Token.self, lifetime: .cached) { _, _ in 1 }
      },
      expectFatalError { _ = app.endpoint("search")() },
    ]
    #expect(
      zip(messages, ["a lifetime and a scope", "Hashable", "endpoint"]).allSatisfy {
        $0?.contains($1) == true
      })
  }

  @Test func aFailureHintsAtWhereTheRegistrationIs() async throws {
    enum Billing: DependencyModule {
      static func register(in container: Container) { container.register(Form.self) { Form() } }
    }
    func message<T>(_ type: T.Type) -> String {
      #expect(throws: ResolutionError.self) { try app.tryResolve(type) }?.description ?? ""
    }
    app.register(Fixed.self, line: 1) { Fixed("") }
    #expect(
      message((any Source).self).contains("'Fixed' is registered at \(#fileID):1, but as itself"))
    let child = Container(parent: app)
    child.register(Token.self, line: 2) { Token() }
    try await child.load(Billing.self)
    #expect(message(Token.self).contains("another container has it, from \(#fileID):2"))
    await child.shutdown()
    #expect(
      message(Form.self).contains("the module 'Billing' registers it, and is not loaded here"))
  }

  @Test func subscriptionsWhoseOwnersAreGoneDoNotPileUp() {
    let bus = LocalEventBus()
    for _ in 0..<1000 {
      let canary = Canary { [log] in log.add("freed") }
      bus.subscribe(Ping.self, owner: Token()) { _, _ in withExtendedLifetime(canary) {} }
    }
    #expect(log.entries.count > 950)
  }
}
