import CrosswireTesting
import Swift5Fixture
import Testing

@testable import Crosswire

private final class Archive: Container, @unchecked Sendable {
  var index: Factory<Token> { self { Token() }.cached.teardown { _ in throw Boom() } }
}

/// What an included container's reset reaches among the values that its host keeps.
@Suite(.freshContainer, .stopsIfHung) struct IncludedResetTests {
  private let app: Container = .shared
  private let archive = Archive()

  init() { app.include(archive) }

  @Test(arguments: [true, false]) func itReachesItsOwnFactoriesAlone(isWhole: Bool) async {
    let (index, reader) = (archive.index(), archive.cachedReader())
    #expect(archive.index() === index && app.cachedReader() === reader)
    if isWhole { archive.reset() } else { archive.resetCaches() }
    #expect(app.cachedReader() === reader)
    #expect(await app.close(.session).map(\.code) == [.teardownFailed])
  }

  @Test func itsShutdownWaitsForThem() async {
    _ = archive.index()
    #expect(await archive.shutdown().map(\.code) == [.teardownFailed])
  }

  @Test func itLeavesWhatTheHostRegistersUnderTheSameType() {
    archive.register(Token.self) { Token() }
    app.register(Token.self, lifetime: .singleton) { Token() }
    let own = app.resolve(Token.self)
    archive.resetCaches()
    #expect(app.resolve(Token.self) === own)
  }

  @Test func itReachesTheHostsDecoratorOfItsSingleton() {
    archive.register(Token.self, lifetime: .singleton) { Token() }
    app.decorate(Token.self) { $0 }
    let old = app.resolve(Token.self)
    archive.resetCaches()
    #expect(app.resolve(Token.self) !== old)
  }

  @Test func itsAutoRegisterDoesNotUndoTheHostsRegistration() {
    app.include(Billing.shared)
    app.register(String.self, instance: "SEK")
    Billing.reset()
    #expect(app.resolve(String.self) == "SEK" && app.resolveAll(Int.self) == [1])
  }
}
