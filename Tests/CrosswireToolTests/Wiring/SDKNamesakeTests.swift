import Testing

@testable import CrosswireTool

/// An app's overload of a member of the SDK's runs only for the arguments that it takes.
@Suite(.ownThreads) struct SDKNamesakeTests: ProofSamples {
  @Test(arguments: [
    ("extension Text { init(_ key: Key) { use() } }", #"Text("hi")"#, "Text(Key.title)"),
    (
      "extension Font { static func system(size: Key) -> Font { use(); return .body } }",
      "Font.system(size: 12)", "Font.system(size: .title)"
    ),
    (
      "extension NotificationCenter { func post(_ key: Key) { use() } }",
      "NotificationCenter.default.post(Notification(name: .done))",
      "NotificationCenter.default.post(Key.title)"
    ),
    (
      "class Login: UIViewController { func present(_ key: Key, animated: Bool) { use() } }",
      "Login().present(UIAlertController(), animated: true)",
      "Login().present(.title, animated: true)"
    ),
    (
      "extension UILabel { func setFont(_ key: Key) { use() } }", "UILabel().setFont(.caption)",
      "UILabel().setFont(.title)"
    ),
    (
      "extension UILabel { func setColor(_ key: Key) { use() } }",
      "UILabel().setColor(UIColor.red)",
      "UILabel().setColor(Key.title)"
    ),
    (
      "struct Name: ExpressibleByStringLiteral {}\nextension UILabel { func show(_ name: Name) { use() } }",
      "UILabel().sizeToFit()", #"UILabel().show("title")"#
    ),
  ])
  func onlyTheCallThatFitsRunsIt(overload: String, other: String, own: String) throws {
    let code = LaunchTests.head + "enum Key { case title }\n\(overload)\n_ = HOLE"
    #expect(try !severities(code, other).contains(.error))
    #expect(try severities(code, own) == [.error])
  }

  @Test func theSDKsMemberRegistersNothing() throws {
    let code = """
      final class Coordinator {}
      final class Root: UIViewController {
        func addChild(_ child: Coordinator) { wire() }
        func start() { addChild(HOLE()); use() }
      }
      Root().start()
      """
    try expectProof(of: LaunchTests.head + code, with: "Coordinator", not: "UIViewController")
  }

  @Test func anImpliedMemberIsNoStaticMethod() throws {
    let code = """
      struct Theme { static func main() -> Theme { use(); return Theme() } }
      let queue = DispatchQueue(label: "work", target: .main)
      wire(); _ = Theme.main()
      """
    #expect(try check(["App": LaunchTests.head + code]).isEmpty)
  }
}
