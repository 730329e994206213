import CrosswireTesting
import Testing

@testable import Crosswire

private final class Payments: Container, ModuleContainer, @unchecked Sendable {
  static let shared = Payments()

  var wallet: Factory<Reader> {
    self { Reader(source: self.resolve()) }.scope(.session).teardown { _ in
      Container.shared.resolve(Log<String>.self).add("wallet")
    }
  }
}

private final class Checkout: @unchecked Sendable { @Injected(\Payments.wallet) var wallet }
private final class Coordinator { @Injected var helper: Helper }
private final class Helper { @Injected var coordinator: Coordinator }

/// What the objects of a session read, change and keep.
@Suite(.freshContainer, .stopsIfHung) struct SessionObjectTests {
  private let app: Container = .shared
  private let log = Log<String>()

  private func logIn(_ name: String) {
    app.open(.session) { $0.register((any Source).self, instance: Fixed(name)) }
  }

  @Test func anObjectReplacesWhatItsSessionRegisters() async {
    app.register(LazyReader.self, scope: .session) { LazyReader() }
    logIn("ada")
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
    logIn("ada")
    app.resolve(LazyReader.self).container.unregister((any Source).self)
    #expect(app.resolve((any Source).self).text == "guest")
  }

  @Test func aModulesFactoryIsReadInTheObjectsOwnSession() async {
    app.include(Payments.shared)
    app.register(Log<String>.self, instance: log)
    app.register(Checkout.self, scope: .session) {
      Checkout()
    } teardown: { [log] _ in
      log.add("checkout")
    }
    logIn("ada")
    let checkout = app.resolve(Checkout.self)
    let wallet = checkout.wallet
    await app.close(.session)
    #expect(log.entries == ["checkout", "wallet"])
    logIn("grace")
    #expect(checkout.wallet === wallet)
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
    logIn("ada")
    let (reply, singleton) = (app.resolve(Task<String, Never>.self), app.resolve(LazyReader.self))
    logIn("grace")
    nextUser.fire()
    #expect(await reply.value == "ada")
    await app.withScope(ContainerScope("request")) { request in
      request.register((any Source).self, instance: Fixed("alan"))
      #expect(singleton.source.text == "alan")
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
    logIn("ada")
    weak let coordinator = app.resolve(Coordinator.self).helper.coordinator
    #expect(coordinator != nil)
    await app.close(.session)
    #expect(coordinator == nil)
  }

  @Test func closingWaitsForAnAsyncDependent() async throws {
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
    logIn("ada")
    let build = Task { [app] in try await app.resolveAsync(Int.self) }
    await hasBegun.wait()
    let closing = Task { [app] in await app.close(.session) }
    while app.isOpen(.session) { await Task.yield() }
    mayFinish.fire()
    #expect(await closing.value.isEmpty && log.entries == ["dependent", "token"])
    #expect(try await build.value == 1)
  }

  @Test func aTaskThatAFactoryStartsMayWaitForItsValue() async throws {
    let listener = Locked<Task<Token, any Error>?>(nil)
    app.registerAsync(Token.self) { container in
      listener.withLock { $0 = Task { try await container.resolveAsync(Token.self) } }
      // It lets the listener ask while this is still building.
      for _ in 0..<1000 { await Task.yield() }
      return Token()
    }
    let token = try await app.resolveAsync(Token.self)
    #expect(try await listener.withLock { $0 }?.value === token)
  }
}
