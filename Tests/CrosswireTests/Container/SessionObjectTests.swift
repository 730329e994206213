import CrosswireTesting
import Testing

@testable import Crosswire

private final class Payments: Container, ModuleContainer, @unchecked Sendable {
  static let shared = Payments()

  var receipt: Factory<LazyReader> { self { LazyReader() } }
  var wallet: Factory<Reader> {
    self { Reader(source: self.resolve()) }.scope(.session).teardown { _ in
      Container.shared.resolve(Log<String>.self).add("wallet")
    }
  }
}

private final class Checkout: @unchecked Sendable {
  @Injected(\Payments.wallet) var wallet
  @Injected(\Payments.receipt) var receipt
}
private final class Coordinator { @Injected var helper: Helper }
private final class Helper { @Injected var coordinator: Coordinator }

/// What the objects of a session read, change and keep.
@Suite(.freshContainer, .stopsIfHung) struct SessionObjectTests {
  private let app: Container = .shared
  private let log = Log<String>()

  @Test func anObjectReplacesWhatItsSessionRegisters() async {
    app.register(LazyReader.self, scope: .session) { LazyReader() }
    app.logIn("ada")
    let reader = app.resolve(LazyReader.self)
    reader.container.register((any Source).self, instance: Fixed("refreshed"))
    reader.container.register(Int.self, instance: 1)
    #expect(reader.source.text == "refreshed")
    await app.close(.session)
    #expect(!app.isRegistered((any Source).self) && app.isRegistered(Int.self))
  }

  @Test func anObjectRemovesWhatItsSessionRegisters() {
    app.register((any Source).self, instance: Fixed("guest"))
    app.register(LazyReader.self, scope: .session) { LazyReader() }
    app.logIn("ada")
    app.resolve(LazyReader.self).container.unregister((any Source).self)
    #expect(app.resolve((any Source).self).text == "guest")
  }

  @Test func anObjectOfAnotherScopeReplacesItToo() async {
    let checkout = ContainerScope("checkout")
    app.register(LazyReader.self, scope: checkout) { LazyReader() }
    app.logIn("ada")
    app.open(checkout)
    app.resolve(LazyReader.self).container.register((any Source).self, instance: Fixed("refreshed"))
    #expect(app.resolve((any Source).self).text == "refreshed")
    await app.close(.session)
    #expect(!app.isRegistered((any Source).self))
  }

  @Test func aTransientOfTheSessionsOwnContainerReplacesItToo() async {
    app.register(LazyReader.self, lifetime: .transient) { LazyReader() }
    let session = app.open(.session) { $0.register((any Source).self, instance: Fixed("ada")) }
    session.resolve(LazyReader.self).container.register((any Source).self, instance: Fixed("new"))
    #expect(app.resolve((any Source).self).text == "new")
    await app.close(.session)
    #expect(!app.isRegistered((any Source).self))
  }

  @Test func aRequestsObjectLeavesTheSessionAlone() async {
    app.open(.session) { $0.register(Int.self, instance: 1) }
    app.register(LazyReader.self, scope: ContainerScope("request")) {
      _ = $0.resolve(Int.self)
      return LazyReader()
    }
    await app.withScope(ContainerScope("request")) { request in
      request.resolve(LazyReader.self).container.register(Int.self, instance: 2)
      #expect(request.resolve(Int.self) == 2)
    }
    #expect(app.resolve(Int.self) == 1)
  }

  @Test func aModulesFactoryIsReadInTheObjectsOwnSession() async {
    app.include(Payments.shared)
    app.register(Log<String>.self, instance: log)
    app.register(Checkout.self, scope: .session) {
      Checkout()
    } teardown: { [log] _ in
      log.add("checkout")
    }
    app.logIn("ada")
    let checkout = app.resolve(Checkout.self)
    let (wallet, receipt) = (checkout.wallet, checkout.receipt)
    #expect(receipt.source.text == "ada")
    await app.close(.session)
    #expect(log.entries == ["checkout", "wallet"])
    app.logIn("grace")
    #expect(checkout.wallet === wallet && checkout.receipt === receipt)
    #expect(receipt.source.text == "ada")
    #expect(app.resolve(Checkout.self).wallet.source.text == "grace")
  }

  @Test func aSingletonServesEachSessionAndRequestAsItsOwn() async {
    let nextUser = Signal()
    app.register(LazyReader.self, lifetime: .singleton) { LazyReader() }
    app.register(Task<String, Never>.self, scope: .session) { container in
      let singleton = container.resolve(LazyReader.self)
      return Task {
        await nextUser.wait()
        return singleton.source.text
      }
    }
    app.logIn("ada")
    let (reply, singleton) = (app.resolve(Task<String, Never>.self), app.resolve(LazyReader.self))
    app.logIn("grace")
    nextUser.fire()
    #expect(await reply.value == "ada")
    await app.withScope(ContainerScope("request")) { request in
      request.register((any Source).self, instance: Fixed("alan"))
      #expect(singleton.source.text == "alan")
      withInjectedValues {
        $0.city = "Rome"
      } operation: {
        #expect(singleton.source.text == "alan")
      }
    }
    withInjectedValues {
      $0.container.register((any Source).self, instance: Fixed("mock"))
    } operation: {
      #expect(singleton.source.text == "grace")
    }
  }

  @Test func aHelperThatPointsBackDoesNotKeepItsHolder() async {
    app.register(Coordinator.self, scope: .session) { Coordinator() }
    app.register(Helper.self, lifetime: .transient) { Helper() }
    app.logIn("ada")
    weak let coordinator = app.resolve(Coordinator.self).helper.coordinator
    #expect(coordinator != nil)
    await app.close(.session)
    #expect(coordinator == nil)
  }

  @Test(arguments: [false, true]) func anEndWaitsForAnAsyncDependent(byOpening: Bool) async throws {
    let (hasBegun, mayFinish) = (Signal(), Signal())
    app.register(Token.self, scope: .session) {
      Token()
    } teardown: { [log] _ in
      log.add("token")
    }
    app.registerAsync(Int.self, scope: .session) { container in
      _ = container.resolve(Token.self)
      hasBegun.fire()
      await mayFinish.wait()
      return 1
    } teardown: { [log] _ in
      log.add("dependent")
    }
    app.logIn("ada")
    let build = Task { [app] in try await app.resolveAsync(Int.self) }
    await hasBegun.wait()
    if byOpening { app.logIn("grace") }
    let closing = Task { [app] in await app.close(.session) }
    while app.isOpen(.session) { await Task.yield() }
    mayFinish.fire()
    #expect(await closing.value.isEmpty && log.entries == ["dependent", "token"])
    #expect(try await build.value == 1)
  }

  @Test func aFactoryMayCloseTheSessionThatIsWaitingForIt() async throws {
    let hasBegun = Signal()
    app.registerAsync(Int.self, scope: .session) { [app] _ in
      hasBegun.fire()
      while app.isOpen(.session) { await Task.yield() }
      return await app.close(.session).count
    }
    app.logIn("ada")
    let build = Task { [app] in try await app.resolveAsync(Int.self) }
    await hasBegun.wait()
    #expect(await app.close(.session).isEmpty)
    #expect(try await build.value == 0)
  }

  @Test(arguments: [false, true]) func aTaskThatAFactoryStartsWaitsForIt(fails: Bool) async {
    let (listeners, hasAsked) = (Log<Task<Int, any Error>>(), Signal())
    app.register(Int.self, lifetime: .transient) { container in
      defer { hasAsked.fire() }
      _ = try container.tryResolve(Token.self)
      return 1
    }
    app.registerAsync(Token.self) { container in
      listeners.add(Task { try await container.resolveAsync(Int.self) })
      await hasAsked.wait()
      if fails { throw Boom() }
      return Token()
    }
    _ = try? await app.resolveAsync(Token.self)
    switch await listeners.entries[0].result {
    case .success(let number): #expect(!fails && number == 1)
    case .failure(let error): #expect(fails && error is Boom)
    }
    #expect(listeners.entries.count == 1)
  }

  @Test func aChildsObjectReplacesWhatItsSessionRegisters() async {
    let window = Container(parent: app)
    window.register(LazyReader.self, scope: .session) { LazyReader() }
    app.logIn("ada")
    window.resolve(LazyReader.self).container.register((any Source).self, instance: Fixed("new"))
    #expect(app.resolve((any Source).self).text == "new")
    app.logIn("grace")
    #expect(window.resolve((any Source).self).text == "grace")
  }

  @Test func aSessionsOwnContainerOpensTheNextOnlyWhileItLasts() {
    let session = app.open(.session)
    session.logIn("grace")
    #expect(app.resolve((any Source).self).text == "grace")
    session.logIn("ada")
    #expect(app.resolve((any Source).self).text == "grace")
  }

  @Test func aLateScreenKeepsTheCoordinatorThatResolvedIt() async {
    final class Flow { @Injected(\.container) var container }
    final class Screen { @Injected var flow: Flow }
    app.register(Flow.self, scope: .session) { Flow() }
    app.register(Screen.self, lifetime: .transient, using: { (_: any Source) in Screen() })
    app.logIn("ada")
    let screen = app.resolve(Flow.self).container.resolve(Screen.self)
    weak let flow = screen.flow
    await app.close(.session)
    #expect(flow != nil && screen.flow === flow)
  }

  @Test func aCoordinatorIsTornDownBeforeWhatItsScreenRead() async {
    final class Screen { @Injected var database: Token }
    final class Flow: @unchecked Sendable { @Injected(\.container) var container }
    let log = Log<String>()
    app.register(Token.self, scope: .session, using: Token.init) { _ in log.add("database") }
    app.register(Flow.self, scope: .session, using: Flow.init) { _ in log.add("coordinator") }
    app.register(Screen.self, lifetime: .transient) { Screen() }
    app.logIn("ada")
    _ = app.resolve(Flow.self).container.resolve(Screen.self).database
    await app.close(.session)
    #expect(log.entries == ["coordinator", "database"])
  }
}
