import CrosswireTesting
import Testing

@testable import Crosswire

/// Each test has a class of its own, so that none has been used before.
@Suite struct SubclassTests {
  @Test func staticCallsActOnTheSubclassEvenBeforeItsSharedIsRead() {
    final class Payments: Container, @unchecked Sendable { static let shared = Payments() }
    let app = Container()
    app.register(Int.self, instance: 1)
    app.withCurrent {
      Payments.bootstrap { $0.register(String.self, instance: "EUR") }
      #expect(Payments.shared.resolve(String.self) == "EUR" && !app.isRegistered(String.self))
      #expect(Payments.default === Payments.shared)
      Payments.bootstrap { #expect($0 === Payments.shared) }
      Payments.reset()
    }
    #expect(!Payments.shared.isRegistered(String.self) && app.isRegistered(Int.self))
  }

  @Test func whatItsInitializerRegistersCountsOnceAndLosesToAnEarlyBootstrap() {
    final class Payments: Container, @unchecked Sendable {
      static let shared = Payments()
      override init() {
        super.init()
        register(String.self) { "live" }
        register(Bool.self) { false }
        register(Bool.self) { true }
        contribute(Int.self) { 1 }
      }
    }
    Payments.bootstrap { $0.register(String.self) { "mock" } }
    #expect(Payments.shared.resolve(String.self) == "mock" && Payments.shared.resolve(Bool.self))
    #expect(Payments.shared.resolveAll(Int.self) == [1])
    #expect(Payments().resolve(String.self) == "live")
  }

  @Test func aFailureNamesTheSubclassThatWasAsked() {
    final class Payments: Container, @unchecked Sendable {
      var gateway: Factory<String> { promised() }
    }
    let message = expectFatalError { _ = Payments().gateway() }
    #expect(message?.contains("nothing keeps the promise 'Payments.gateway'") == true)
  }

  @Test func aSharedWithAParentGetsAnEarlyBootstrap() {
    final class Payments: Container, @unchecked Sendable {
      static let shared = Payments(parent: Container())
    }
    Payments.bootstrap { $0.register(Int.self, instance: 2) }
    #expect(Payments(parent: Payments.default).resolve(Int.self) == 2)
    #expect(Payments.shared.resolveIfRegistered(Int.self) == 2)
    #expect(Payments.default === Payments.shared)
  }

  @Test func injectedReachesItsFactoriesAndDefaultLifetimeSetsTheirs() {
    final class Payments: Container, @unchecked Sendable {
      static let shared = Payments()
      var gateway: Factory<Token> { self { Token() } }
      var receipt: Factory<Token> { self { Token() }.unique }
      override init() {
        super.init()
        defaultLifetime = .cached
      }
    }
    @Injected(\Payments.gateway) var gateway
    #expect(gateway === Payments.shared.gateway())
    #expect(Payments.shared.receipt() !== Payments.shared.receipt())
    let fake = Token()
    Payments.shared.gateway.register { fake }
    #expect(gateway === fake)
    Payments.shared.gateway.reset()
    Payments.shared.defaultLifetime = .transient
    #expect(Payments.shared.gateway() !== Payments.shared.gateway())
  }

  @Test func itDoesNotRunTheAppsAutoRegister() {
    final class Payments: Container, @unchecked Sendable {}
    #expect(Payments().startCount() == 0)
  }

  func inTest(of module: String = "CrosswireTests", _ body: () -> Void) {
    let root = Container.freshRoot(forTestIn: module)
    root.withCurrent(body)
    root.endTest()
  }

  @Test(arguments: [true, false]) func anOverrideEndsWithItsTest(isFirstUse: Bool) {
    final class Mail<Case>: Container, @unchecked Sendable {
      var subject: Factory<String> { self { "live" }.singleton }
      var line: Factory<String> { self { self.subject() + "!" } }
    }
    func check<Case>(_: Case.Type) {
      var mail = isFirstUse ? nil : Mail<Case>()
      inTest {
        let own = mail ?? Mail<Case>()
        mail = own
        own.subject.register { "fake" }
        let line = Injected(\Mail<Case>.line)
        #expect(onAnotherThread { line() } == "fake!")
        inTest { #expect(own.line() == "live!") }
      }
      #expect(mail?.line() == "live!")
      inTest { #expect(mail?.line() == "live!") }
    }
    if isFirstUse { check(Int.self) } else { check(Bool.self) }
  }

  @Test func whatItsOwnModuleRegisteredOutlivesTheTestThatFirstUsedIt() {
    final class Mail: Container, @unchecked Sendable {
      static let shared = Mail()
      override init() {
        super.init()
        register(String.self, instance: "live")
      }
    }
    for _ in 0..<2 {
      inTest(of: "AppTests") {
        #expect(Mail.shared.resolve(String.self) == "live")
        Mail.shared.register(String.self, instance: "fake", fileID: "AppTests/MailTests.swift")
        #expect(Mail.shared.resolve(String.self) == "fake")
      }
    }
  }
}
