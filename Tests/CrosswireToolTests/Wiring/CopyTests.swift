import Testing

@testable import CrosswireTool

/// A registration does not reach a copy of its container, nor a property that has none yet.
@Suite(.ownThreads) struct CopyTests: ProofSamples {
  private static let head: String = """
    struct Ledger {}
    struct Registry {
      var all: [String: Any] = [:]
      mutating func register<T>(_ type: T.Type, _ value: T) { all["\\(type)"] = value }
      func resolve<T>(_ type: T.Type) -> T { all["\\(type)"] as! T }
    }
    struct Screen { let registry: Registry }

    """

  @Test(arguments: [
    ("let copy = registry", "_ = copy.resolve(Ledger.self)"),
    ("let screen = Screen(registry: registry)", "_ = screen.registry.resolve(Ledger.self)"),
    ("let show = { [registry] in _ = registry.resolve(Ledger.self) }", "show()"),
  ])
  func aStructsCopyHasOnlyWhatCameBefore(copy: String, use: String) throws {
    let (code, register) = (
      "var registry = Registry()\nHOLE\n\(use)\n", "registry.register(Ledger.self, Ledger())"
    )
    #expect(try severities(Self.head + code, "\(copy); \(register)") != [])
    #expect(
      try severities(Self.head + "func main() {\n\(code)}\nmain()", "\(copy); \(register)") != [])
    #expect(
      try severities(Self.head + "func main() {\n\(code)}\nmain()", "\(register); \(copy)") == [])
  }

  @Test func anOptionalPropertyMayGetItsContainerTooLate() throws {
    let code = """
      import Swinject
      struct Ledger {}
      final class Wiring {
        var container: Container?
        func wire() { container?.register(Ledger.self) { _ in Ledger() } }
      }
      let wiring = Wiring()
      HOLE
      _ = wiring.container!.resolve(Ledger.self)!
      """
    try expectProof(
      of: code, with: "wiring.container = Container(); wiring.wire()",
      not: "let made = Container()\nwiring.wire()\nwiring.container = made")
  }
}
