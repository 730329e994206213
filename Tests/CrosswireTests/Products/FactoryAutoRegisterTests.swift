import CrosswireFactory
import Testing

/// Here, because the process may have only one conformance of `Container` to `AutoRegistering`.
@Test func aNewContainerRunsAutoRegisterOnceFactorysSpellingUsesIt() {
  let container = Container()
  #expect(Factory<UInt8>(container) { container.startCount() }() == 1)
}
