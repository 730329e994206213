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
    app.register(Token.self, scope: .session, using: { (_: Task<Void, Never>) in Token() }) { _ in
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
}
