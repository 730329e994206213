import CrosswireTesting
import Testing

@testable import Crosswire

/// `withScope`, beside factories, endings and objects that outlast it.
@Suite(.freshContainer, .stopsIfHung) struct RequestTests {
  private let app: Container = .shared
  private let job = ContainerScope("job")
  private let log = Log<String>()

  private func request<Result>(by name: String, _ body: (Container) async -> Result) async -> Result
  {
    await app.withScope(job) { request in
      request.register((any Source).self, instance: Fixed(name))
      return await body(request)
    }
  }

  @Test(arguments: [nil, ContainerScope.session]) func oneInsideAFactorySeesItsContainer(
    scope: ContainerScope?
  ) async throws {
    app.registerAsync(String.self, scope: scope) { [job] container in
      await container.withScope(job) { $0.resolveIfRegistered((any Source).self)?.text ?? "empty" }
    }
    app.logIn("ada")
    #expect(try await app.resolveAsync(String.self) == "ada")
  }

  @Test(arguments: [false, true], [false, true]) func aTeardownMayWaitForOne(
    isShutdown: Bool, comesFirst: Bool
  ) async {
    let (hasBegun, mayEnd) = (Signal(), Signal())
    app.register(Reader.self, scope: job, using: Reader.init) { [log] _ in log.add("job") }
    app.register(Task<Void, Never>.self, scope: .session) { [job] in
      Task {
        await Container.shared.withScope(job) { request in
          _ = request.resolve(Reader.self)
          hasBegun.fire()
          await mayEnd.wait()
        }
      }
    } teardown: { [log] worker in
      mayEnd.fire()
      await worker.value
      log.add("worker")
    }
    app.logIn("ada")
    _ = app.resolve(Task<Void, Never>.self)
    await hasBegun.wait()
    // A value that is newer than the job's is torn down before that.
    let token: @Sendable (Task<Void, Never>) -> Token = { _ in Token() }
    app.register(Token.self, scope: .session, using: token) { _ in
      mayEnd.fire()
      await Container.shared.resolve(Task<Void, Never>.self).value
    }
    if comesFirst { _ = app.resolve(Token.self) }
    let faults = isShutdown ? await app.shutdown() : await app.close(.session)
    #expect(faults.isEmpty && log.entries.sorted() == ["job", "worker"])
  }

  @Test(arguments: [false, true]) func itsOwnValueNeverServesALaterOne(isTransient: Bool) async {
    app.register(
      LazyReader.self, lifetime: isTransient ? .transient : .cached, scope: isTransient ? nil : job
    ) { LazyReader() }
    let reader = await request(by: "ada") { $0.resolve(LazyReader.self) }
    await request(by: "grace") { _ in #expect(reader.source.text == "ada") }
  }

  @Test func aLateTaskLeavesNothingInAnAppsObject() async {
    final class Mailer: @unchecked Sendable { @Injected var reader: Reader }
    app.register(Reader.self, lifetime: .transient, using: Reader.init)
    let (mailer, hasEnded) = (Mailer(), Signal())
    let task = await request(by: "ada") { _ in
      Task {
        await hasEnded.wait()
        #expect(mailer.reader === mailer.reader && mailer.reader.source.text == "ada")
        return Weak(object: mailer.reader)
      }
    }
    hasEnded.fire()
    let made = await task.value
    // The task lets go of its request some time after it has returned.
    while made.object != nil { await Task.yield() }
    withExtendedLifetime(mailer) {}
  }

  @Test func anObjectsContainerIsNotItsCallersRequest() async {
    let reader = TaskBinding.ofTask.withValue(nil) { LazyReader() }
    await request(by: "ada") { _ in #expect(reader.container === app) }
  }

  @Test func anObjectsContainerIsItsRequestInALateTask() async {
    app.logIn("grace")
    let hasEnded = Signal()
    let task = await request(by: "ada") { _ in
      Task { [reader = LazyReader()] in
        await hasEnded.wait()
        return reader.container.resolve((any Source).self).text
      }
    }
    hasEnded.fire()
    #expect(await task.value == "ada")
  }

  @Test func anAppsObjectDropsItsValueThoughThatHasATaskInside() async {
    final class Span {
      let flusher = Task { try? await Task.sleep(nanoseconds: .max / 4) }
      deinit { flusher.cancel() }
    }
    final class Mailer { @Injected var span: Span }
    app.register(Span.self, lifetime: .transient, using: { (_: any Source) in Span() })
    let mailer = Mailer()
    let made = await request(by: "ada") { _ in Weak(object: mailer.span) }
    withExtendedLifetime(mailer) { #expect(made.object == nil) }
  }

  @Test func aTestsStaticHasTheContainerOfTheTestThatReadsIt() {
    let (first, second) = (TestRun { _, _ in false }, TestRun { _, _ in false })
    let roots = [first, second].map(Container.freshRoot)
    let reader = roots[0].withCurrent { LazyReader() }
    #expect(roots[1].withCurrent { reader.container } === roots[1])
  }

  @Test func aStaticThatOneHasMadeGivesAnotherItsOwnContainer() async {
    await request(by: "ada") { _ in
      let shared = LazyReader()
      await request(by: "grace") { #expect(shared.container === $0) }
    }
  }

  @Test(arguments: [false, true], [false, true])
  func aLateTransientKeepsWhatItRead(isInSession: Bool, isScoped: Bool) async {
    final class Receipt: @unchecked Sendable { @Injected var token: Token }
    app.register(Token.self, lifetime: isScoped ? .cached : .transient, scope: isScoped ? job : nil)
    { Token() }
    app.register(Receipt.self, lifetime: .transient) { Receipt() }
    if isInSession { app.logIn("ada") }
    let (receipt, token) = await app.withScope(job) { request in
      let receipt = request.resolve(Receipt.self)
      return (receipt, Weak(object: receipt.token))
    }
    #expect(token.object != nil && receipt.token === token.object)
  }

  /// Ends a request in which `work` has run, while the session's `close` is busy with another teardown.
  private func endDuringALogout(timeLimit: Double = 10, _ work: (Container) -> Void) async
    -> [LifecycleError]
  {
    let (isClosing, hasEnded) = (Signal(), Signal())
    let one: @Sendable () -> Int = { 1 }
    app.register(Int.self, scope: .session, using: one) { _ in
      isClosing.fire()
      await hasEnded.wait()
    }
    app.logIn("ada")
    let logout = await app.withScope(job) { [app] request in
      work(request)
      _ = app.resolve(Int.self)
      let logout = TaskBinding.ofTask.withValue(nil) {
        Task { await app.close(.session, timeLimit: timeLimit) }
      }
      await isClosing.wait()
      return logout
    }
    hasEnded.fire()
    return await logout.value
  }

  @Test func oneThatEndsDuringALogoutTearsDependentsDownFirst() async {
    final class Repository: @unchecked Sendable { @Injected var connection: Token }
    final class Transaction: Sendable {
      let repository: Repository
      init(repository: Repository) { self.repository = repository }
    }
    app.register(Token.self, scope: job, using: Token.init) { [log] _ in log.add("connection") }
    app.register(Repository.self, scope: job, using: { (_: any Source) in Repository() })
    app.register(Transaction.self, scope: job, using: Transaction.init) { [log] _ in
      log.add("transaction")
    }
    let faults = await endDuringALogout { _ = $0.resolve(Transaction.self).repository.connection }
    #expect(faults.isEmpty && log.entries == ["transaction", "connection"])
  }

  @Test func aTeardownThatOneTakesOverKeepsItsTimeLimit() async {
    app.register(Reader.self, scope: job, using: Reader.init) { _ in
      try await Task.sleep(nanoseconds: .max / 4)
    }
    let faults = await endDuringALogout(timeLimit: 0.1) { _ = $0.resolve(Reader.self) }
    #expect(faults.contains { "\($0)".contains("Reader' overran its 0.1 seconds") })
  }
}
