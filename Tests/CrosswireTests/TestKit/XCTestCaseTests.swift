import Crosswire
import CrosswireTesting
import XCTest

final class XCTestCaseTests: FreshContainerTestCase {
  override func setUp() { Container.shared.contribute(String.self) { "sync" } }

  override func setUp() async throws { Container.shared.contribute(String.self) { "async" } }

  func testMocksFromSetUpReachASynchronousTestOnce() {
    XCTAssertEqual(Container.shared.resolveAll(String.self).sorted(), ["async", "sync"])
    XCTAssertEqual(onAnotherThread { Container.shared.resolveAll(String.self) }, [])
  }

  func testMocksFromSetUpReachAnAsyncTestOnce() async {
    await Task.yield()
    XCTAssertEqual(Container.shared.resolveAll(String.self).sorted(), ["async", "sync"])
  }

  #if os(Linux)
    private var expectedFailures: [String]?

    override func recordFailure(
      withDescription text: String, inFile file: String, atLine line: Int, expected: Bool
    ) {
      guard expectedFailures?.append(text) == nil else { return }
      super.recordFailure(withDescription: text, inFile: file, atLine: line, expected: expected)
    }

    func testAnUnstubbedClosureFailsThisTest() {
      expectedFailures = []
      let send: @Sendable (Int) -> Void = unstubbed("send")
      send(1)
      let recorded = expectedFailures.take()
      XCTAssertEqual(recorded?.map { $0.contains("'send' was called") }, [true])
    }
  #endif
}
