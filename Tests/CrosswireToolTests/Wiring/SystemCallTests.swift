import Testing

@testable import CrosswireTool

/// What the SDK calls during launch, and what it only seems to.
@Suite(.ownThreads) struct SystemCallTests: ProofSamples {
  private static let callback: String =
    "func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool"

  private func app(launch: String, _ more: String = "") -> String {
    LaunchTests.head + """
      \(more)
      @main class Delegate: UIResponder, UIApplicationDelegate { \(Self.callback) { \(launch); return true } }
      """
  }

  @Test(arguments: [
    ("override init(frame: CGRect) { super.init(frame: frame); use() }", "_ = Banner()"),
    ("override var frame: CGRect { didSet { use() } }", "_ = Banner()"),
    ("override func awakeFromNib() { use() }", "Bundle.main.loadNibNamed(\"Banner\", owner: nil)"),
  ])
  func makingAViewRunsItsOverrides(member: String, making: String) throws {
    try expectProof(
      of: app(launch: "HOLE", "class Banner: UIView { \(member) }"), with: "wire(); \(making)",
      not: "\(making); wire()")
  }

  @Test func anOverriddenInitializerGetsAnError() throws {
    let banner = "class Banner: UIView { override init(frame: CGRect) { use() } }"
    #expect(try severities(app(launch: "_ = Banner()", banner), "") == [.error])
  }

  @Test(arguments: [
    ("precondition({ wire(); return true }())", "assert({ wire(); return true }())"),
    (
      "withAnimation { wire() } completion: { work() }",
      "withAnimation { work() } completion: { wire() }"
    ),
    ("shared.queue.sync { wire() }", "shared.cloud.sync { wire() }"),
  ])
  func notEveryClosureRunsAtOnce(sound: String, faulty: String) throws {
    try expectProof(of: app(launch: "HOLE; use()"), with: sound, not: faulty)
  }

  @Test(arguments: [
    "extension Delegate { static \(callback) { wire() } }",
    "extension Delegate { \(callback.replacingOccurrences(of: "WithOptions", with: "WithOption")) { wire() } }",
    "protocol Wiring {}; extension Delegate: Wiring {}; extension Wiring { \(callback) { wire() } }",
  ])
  func aLaunchCallbackMustHaveItsSelector(faulty: String) throws {
    let code = """
      @main class Delegate: UIResponder, UIApplicationDelegate { func applicationDidBecomeActive(_ app: UIApplication) { use() } }
      HOLE
      """
    try expectProof(
      of: LaunchTests.head + code, with: "extension Delegate { \(Self.callback) { wire() } }",
      not: faulty)
  }

  @Test(arguments: [
    "func parserDidStartDocument(_ parser: XMLParser)",
    "override func observeValue(forKeyPath path: String?, of object: Any?)",
    "func session(_ session: WCSession, activationDidCompleteWith state: State)",
    "func tableView(_ table: UITableView, numberOfRowsInSection section: Int)",
  ])
  func someCallbacksDoNotWaitForTheLaunch(callback: String) throws {
    let code = app(
      launch: "HOLE", "final class Watcher: NSObject, SomeDelegate { \(callback) { use() } }")
    try expectProof(of: code, with: "wire(); hand(Watcher())", not: "hand(Watcher()); wire()")
  }
}
