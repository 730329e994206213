import Crosswire
import CrosswireTesting
import Swift5Fixture
import Testing

/// The subclass is in a module that cannot see this one's conformance of `Container`, as in an app.
@Suite(.freshContainer) struct SubclassAutoRegisterTests {
  @Test(arguments: 0..<4) func eachTestGetsItsOwnRunOfIt(number: Int) {
    #expect(Billing.shared.resolve(String.self) == "EUR" && Billing.shared.startCount() == 0)
    Billing.shared.register(String.self, instance: "\(number)")
    Container.shared.include(Billing.shared)
    #expect(Container.shared.resolve(String.self) == "\(number)")
    Billing.reset()
    #expect(
      Billing.shared.resolveAll(Int.self) == [1] && Billing.shared.resolve(String.self) == "EUR")
  }
}
