import Crosswire
import CrosswireEvents
import CrosswireTesting
import Testing

/// A handler works for its subscriber, whoever publishes.
@Suite(.freshContainer, .stopsIfHung) struct HandlerTests {
  private let app: Container = .shared
  private let bus: any EventBus = Container.shared.values.eventBus

  init() { app.open(.session) { $0.register(String.self, instance: "ada") } }

  @Test func itOpensTheNextSessionWhenTheOldOnePublishes() async {
    let go = Signal()
    app.register(Task<Void, Never>.self, scope: .session) { [bus] in
      Task {
        await go.wait()
        bus.publish(Ping())
      }
    }
    bus.subscribe(Ping.self) { _ in
      Container.shared.open(.session) { $0.register(String.self, instance: "guest") }
    }
    let poller = app.resolve(Task<Void, Never>.self)
    await app.close(.session)
    go.fire()
    await poller.value
    #expect(app.resolveIfRegistered(String.self) == "guest")
  }

  @Test(arguments: [Lifetime.cached, .singleton])
  func whatItReadsIsNoInputOfAFactoryThatPublishes(lifetime: Lifetime) async {
    let log = Log<String>()
    bus.subscribe(Ping.self) { _ in log.add(Container.shared.resolve()) }
    app.register(Token.self, lifetime: lifetime) { [bus] in
      bus.publish(Ping())
      return Token()
    }
    let token = app.resolve(Token.self)
    await app.close(.session)
    #expect(app.resolve(Token.self) === token && log.entries == ["ada"])
  }

  @Test func norOfAnAsyncOne() async throws {
    bus.subscribe(Ping.self) { _ in _ = Container.shared.resolve(String.self) }
    app.registerAsync(Token.self) { [bus] in
      bus.publish(Ping())
      return Token()
    }
    let token = try await app.resolveAsync(Token.self)
    await app.close(.session)
    #expect(try app.tryResolve(Token.self) === token)
  }

  @Test func oneThatAChildsTeardownCallsReadsTheSessionThatEnds() async {
    let (child, log) = (Container(parent: app), Log<String?>())
    bus.subscribe(Ping.self) { _ in log.add(Container.shared.resolveIfRegistered()) }
    child.register(
      Token.self, using: { (_: String) in Token() }, teardown: { _ in bus.publish(Ping()) })
    _ = child.resolve(Token.self)
    app.open(.session) { $0.register(String.self, instance: "grace") }
    await app.close(ContainerScope("none"), timeLimit: 600)
    withExtendedLifetime(child) { #expect(log.entries == ["ada"]) }
  }

  @Test func itOpensTheNextSessionWhenTheOldOnesContainerIsCurrent() async {
    bus.subscribe(Ping.self) { _ in
      Container.shared.open(.session) { $0.register(String.self, instance: "guest") }
    }
    let session = app.open(.session)
    await app.close(.session)
    session.withCurrent { bus.publish(Ping()) }
    #expect(app.resolveIfRegistered(String.self) == "guest")
  }

  @Test func itRunsInTheRequestThatSubscribedUntilThatEnds() async {
    let (log, bus) = (Log<String>(), bus)
    @Sendable func publish(as name: String, in app: Container) async {
      await app.withScope(ContainerScope("request")) { request in
        request.register(String.self, instance: name)
        bus.publish(Ping())
      }
    }
    let first = await app.withScope(ContainerScope("request")) { [app] request in
      request.register(String.self, instance: "grace")
      bus.subscribe(Ping.self) { _ in log.add(Container.shared.resolve()) }
      await Task.detached { await publish(as: "alan", in: app) }.value
      return request
    }
    await publish(as: "edsger", in: app)
    withExtendedLifetime(first) { #expect(log.entries == ["grace", "edsger"]) }
  }

  @Test func anAppsServiceDoesNotStayInTheRequestThatBuiltIt() async {
    let log = Log<String>()
    app.register(Token.self) { [bus] in
      bus.subscribe(Ping.self) { _ in log.add(Container.shared.resolve()) }
      return Token()
    }
    await app.withScope(ContainerScope("request")) { [bus, app] request in
      request.register(String.self, instance: "grace")
      _ = request.resolve(Token.self)
      app.withCurrent { bus.publish(Ping()) }
    }
    #expect(log.entries == ["ada"])
  }

  @Test func aRequestsValueHearsAnothersTeardownInItsOwnRequest() async {
    let (log, job) = (Log<String>(), ContainerScope("job"))
    app.register(Token.self, scope: job) { [bus] in
      bus.subscribe(Ping.self) { _ in log.add(Container.shared.resolve()) }
      return Token()
    }
    app.register(Int.self, scope: job) {
      1
    } teardown: { [bus] _ in
      bus.publish(Ping())
    }
    await app.withScope(job) { [app] request in
      request.register(String.self, instance: "grace")
      _ = request.resolve(Token.self)
      await app.withScope(job) { _ = $0.resolve(Int.self) }
    }
    #expect(log.entries == ["grace"])
  }

  @Test func aRequestsSubscriptionDoesNotKeepItsOwner() async {
    weak var socket: Token?
    await app.withScope(ContainerScope("job")) { request in
      let own = Token()
      request.register(Token.self, instance: own)
      bus.subscribe(Ping.self, owner: own) { _, _ in }
      socket = own
    }
    #expect(socket == nil)
  }

  @Test func aRequestsHandlerOfALogoutReadsTheUserWhoLeaves() async {
    let (names, heard) = AsyncStream.makeStream(of: String.self)
    app.register(Token.self, scope: .session, using: Token.init) { [bus] _ in bus.publish(Ping()) }
    _ = app.resolve(Token.self)
    await app.withScope(ContainerScope("job")) { [app] _ in
      bus.subscribe(Ping.self) { _ in heard.yield(Container.shared.resolve()) }
      Task.detached { app.open(.session) { $0.register(String.self, instance: "grace") } }
      #expect(await names.first { _ in true } == "ada")
    }
  }
}
