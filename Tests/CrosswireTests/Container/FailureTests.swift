import Crosswire
import CrosswireTesting
import Foundation
import MainActorFixture
import Swift5Fixture
import Testing

@Suite(.freshContainer) struct FailureTests {
  let container = Container()

  private func message(_ body: () throws -> Any) -> String? {
    #expect(throws: ResolutionError.self) { _ = try body() }?.description
  }

  @Test func aMissingRegistrationGivesPathPlaceNearMissesAndMend() {
    container.register(Reader.self) { Reader(source: $0.resolve(line: 1)) }
    container.register((any Source).self, name: "backup", instance: Fixed(""), line: 2)
    container.register((any Source)?.self, instance: nil, line: 3)
    #expect(
      expectFatalError { _ = container.resolve(Reader.self, line: 4) } == """
        Crosswire: nothing registers 'Source'.
          path: Reader -> Source
          asked for at: \(#fileID):1
          starting from: \(#fileID):4
          near miss: 'Optional<Source>' is registered at \(#fileID):3
          near miss: 'Source named "backup"' is registered at \(#fileID):2
          to fix: container.register(Source.self) { ... }
        """)
  }

  @Test func aSameNamedTypeOfAnotherModuleIsANearMiss() {
    container.register(Swift5Fixture.Twin.self, instance: .init(), line: 1)
    #expect(
      message { try container.tryResolve(MainActorFixture.Twin.self, line: 2) } == """
        Crosswire: nothing registers 'Twin'.
          asked for at: \(#fileID):2
          near miss: 'Swift5Fixture.Twin' is registered at \(#fileID):1, but 'MainActorFixture.Twin' was asked for
          to fix: container.register(Twin.self) { ... }
        """)
  }

  @Test func unkeptPromises() {
    #expect(
      expectFatalError { _ = container.promisedSource(line: 1) } == """
        Crosswire: nothing keeps the promise 'Container.promisedSource'.
          asked for at: \(#fileID):1
          to fix: container.promisedSource.register { ... }
        """)
    #expect(
      expectFatalError { _ = container.values[PromisedSourceKey.self, line: 2] } == """
        Crosswire: nothing keeps the promise 'PromisedSourceKey'.
          asked for at: \(#fileID):2
          to fix: container.register(key: PromisedSourceKey.self) { ... }
        """)
  }

  @Test func aPropertyFailsAtItsDeclaration() {
    @Injected var token: Token
    let line = #line - 1
    #expect(expectFatalError { _ = token }?.contains("asked for at: \(#fileID):\(line)\n") == true)
  }

  @Test(arguments: [Lifetime.transient, .cached, .singleton, .weak])
  func aCycleOfAnyLifetime(lifetime: Lifetime) {
    container.register(Reader.self, lifetime: lifetime, using: Reader.init, line: 1)
    container.register((any Source).self, lifetime: lifetime) {
      try $0.tryResolve(Reader.self, line: 2).source
    }
    #expect(
      message { try container.tryResolve(Reader.self, line: 3) } == """
        Crosswire: building 'Reader' needs 'Reader' itself.
          path: Reader -> Source -> Reader
          asked for at: \(#fileID):2
          starting from: \(#fileID):3
          to fix: make one of them take the next through an @Injected property, which resolves later
        """)
  }

  @Test func aMainActorFactoryFailsByNameElsewhere() async throws {
    container.register(Token.self, isolation: .mainActor) { Token() }
    #expect(
      expectFatalError { _ = container.resolve(Token.self, line: 1) } == """
        Crosswire: 'Token' must be built on the main actor, and this thread is not on it.
          asked for at: \(#fileID):1
          to fix: resolve it on the main actor first, or with 'try await container.resolveAsync'
        """)
    let token = await MainActor.run { container.resolve(Token.self) }
    #expect(onAnotherThread { container.resolve(Token.self) } === token)
  }

  @Test func aThrowingFactoryIsNamedAndNotCached() {
    let attempts = Log<Int>()
    container.register(Int.self) {
      attempts.add(1)
      if attempts.entries.count == 1 { throw Boom() }
      return 1
    }
    let error = #expect(throws: ResolutionError.self) { try container.tryResolve(Int.self) }
    #expect(
      error?.code == .factoryThrew && error?.underlyingError is Boom && error?.path == ["Int"])
    #expect(container.resolve(Int.self) == 1)
  }

  @Test func expectFatalErrorFailsTheTestIfNothingTraps() {
    withKnownIssue { expectFatalError {} }
  }

  @Test func aTrapInABootstrapLeavesNothingBehind() {
    expectFatalError {
      Container.bootstrap {
        $0.register(Int.self, instance: 1)
        _ = $0.resolve(Token.self)
      }
    }
    #expect(Container.shared.resolveIfRegistered(Int.self) == nil)
  }
}
