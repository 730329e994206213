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

  @Test(arguments: [false, true]) func aTeardownMayWaitForOne(isShutdown: Bool) async {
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
    let faults = isShutdown ? await app.shutdown() : await app.close(.session)
    #expect(faults.isEmpty && log.entries.sorted() == ["job", "worker"])
  }

  @Test func aStaticThatItsFactoryTouchedFirstServesLaterRequests() async {
    enum Audit { static let shared = LazyReader() }
    app.register(Token.self, scope: job) {
      _ = Audit.shared
      return Token()
    }
    for name in ["ada", "grace"] {
      await request(by: name) { request in
        _ = request.resolve(Token.self)
        #expect(Audit.shared.source.text == name)
      }
    }
  }

  @Test func itsOwnValueNeverServesALaterOne() async {
    app.register(LazyReader.self, scope: job) { LazyReader() }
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
}
