#if canImport(XCTest)
  import Crosswire
  import XCTest

  /// An `XCTestCase` whose tests each get a new root as `Container.shared`.
  ///
  /// Mocks registered in `setUp`, sync or async, reach that test and no other. The root runs
  /// `autoRegister()`, and inherits nothing from the app's `bootstrap`.
  open class FreshContainerTestCase: XCTestCase {
    /// Return true to fail a test that reaches a key's `liveValue`, a factory's default or something
    /// that `autoRegister()` registered.
    open var failsOnLiveValues: Bool { false }

    /// Runs `setUp`, the test and `tearDown` under the new root.
    override open func invokeTest() {
      let container = Container.forOneTest()
      if failsOnLiveValues { container.failOnLiveValues() }
      defer { container.reset() }
      container.withCurrent { super.invokeTest() }
    }
  }
#endif
