import Testing

@testable import Crosswire
@testable import CrosswireTesting

/// Each test has a class of its own, so that none has been used before.
@Suite struct SubclassTests {
  @Test func staticCallsActOnSharedHoweverThatIsMade() {
    final class Payments: Container, ModuleContainer, @unchecked Sendable {
      static let shared: Payments = {
        let payments = Payments()
        payments.host.register { "live" }
        return payments
      }()
      var host: Factory<String> { self { "unset" } }
    }
    let (app, other) = (Container(), Payments())
    app.register(Int.self, instance: 1)
    #expect(Injected(\Payments.host)() == "live" && other.host() == "unset")
    app.withCurrent {
      Payments.bootstrap { $0.register(String.self, instance: "EUR") }
      #expect(Payments.shared.resolve(String.self) == "EUR" && !app.isRegistered(String.self))
      #expect(Payments.default === Payments.shared)
      Payments.reset()
    }
    #expect(!Payments.shared.isRegistered(String.self) && app.isRegistered(Int.self))
  }

  @Test func aStaticCallWithoutTheConformanceFailsByName() {
    final class Payments: Container, @unchecked Sendable {}
    #expect(expectFatalError { Payments.reset() }?.contains("'ModuleContainer'") == true)
  }

  @Test func aFailureNamesTheSubclassThatWasAsked() {
    final class Payments: Container, @unchecked Sendable {
      var gateway: Factory<String> { promised() }
    }
    let message = expectFatalError { _ = Payments().gateway() }
    #expect(message?.contains("nothing keeps the promise 'Payments.gateway'") == true)
  }

  @Test func injectedReachesItsFactories() {
    final class Payments: Container, ModuleContainer, @unchecked Sendable {
      static let shared = Payments()
      var gateway: Factory<Token> { self { Token() }.cached }
    }
    @Injected(\Payments.gateway) var gateway
    #expect(gateway === Payments.shared.gateway())
    let fake = Token()
    Payments.shared.gateway.register { fake }
    #expect(gateway === fake)
    Payments.shared.gateway.reset()
    #expect(gateway !== fake)
  }

  @Test func itDoesNotRunTheAppsAutoRegister() {
    final class Payments: Container, @unchecked Sendable {}
    #expect(Payments().startCount() == 0)
  }

  func inTest(of module: String = "CrosswireTests", line: Int = #line, _ body: () -> Void) {
    let root = Container.forOneTest(in: module, at: (#fileID, line))
    root.withCurrent(body)
    root.endTest()
  }

  @Test(arguments: [true, false]) func anOverrideEndsWithItsTest(isFirstUse: Bool) {
    final class Mail: Container, @unchecked Sendable {
      var subject: Factory<String> { self { "live" }.singleton }
      var line: Factory<String> { self { self.subject() + "!" } }
    }
    var mail = isFirstUse ? nil : Mail()
    inTest {
      let own = mail ?? Mail()
      mail = own
      own.subject.register { "fake" }
      let line = Injected(\Mail.line, from: own)
      #expect(onAnotherThread { line() } == "fake!")
      inTest { #expect(own.line() == "live!") }
    }
    #expect(mail?.line() == "live!")
    inTest { #expect(mail?.line() == "live!") }
  }

  @Test(arguments: ["CrosswireTests", "AppTests"])
  func whatItsInitializerRegistersOutlivesTheTestThatFirstUsedIt(module: String) {
    final class Mail: Container, @unchecked Sendable {
      override init() {
        super.init()
        register(String.self, instance: "live")
      }
    }
    var made: Mail?
    for _ in 0..<2 {
      inTest(of: module) {
        let mail = made ?? Mail()
        made = mail
        #expect(mail.resolve(String.self) == "live")
        mail.register(
          String.self, instance: "fake", fileID: module == "AppTests" ? "AppTests/A.swift" : #fileID
        )
        #expect(mail.resolve(String.self) == "fake")
      }
    }
  }

  @Test func aStaticObjectFollowsEachTestAndALateTaskKeepsItsOwn() async {
    let (go, seen) = (Signal(), Log<String>())
    var (reader, late) = (nil as LazyReader?, nil as Task<Void, Never>?)
    for name in ["first", "second"] {
      inTest {
        Container.shared.register((any Source).self) { Fixed(name) }
        Container.shared.values.city = name
        reader = reader ?? LazyReader()
        #expect(reader?.source.text == name)
        late =
          late
          ?? Task {
            await go.wait()
            seen.add(Container.shared.values.city + " " + LazyReader().source.text)
          }
      }
    }
    go.fire()
    await late?.value
    #expect(seen.entries == ["first first"])
    let kept = reader!
    let text: String = onAnotherThread { kept.source.text }
    #expect(text == "first")
  }

  @Test func aSecondCopyOfTheLibraryIsNamed() {
    #expect(TestFailure.secondCopyMessage(found: Container.self) == nil)
    #expect(TestFailure.secondCopyMessage(found: Token.self)?.contains("two copies") == true)
  }
}
