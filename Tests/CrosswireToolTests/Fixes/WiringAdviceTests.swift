import Foundation
import Testing

@testable import CrosswireTool

/// As `AdviceTests`, for the rules about wiring. The project must also run.
@Suite(.ownThreads) struct WiringAdviceTests {
  @Test func aSubclasssNeedSaysWhereToRegister() throws {
    let findings = try check([
      "App": """
      import Crosswire
      protocol Gateway {}
      final class Payments: Container { static let shared = Payments(); var gateway: Factory<any Gateway> { promised() } }
      struct Till { @Injected(\\Payments.gateway) var gateway }
      Till().gateway
      """
    ])
    #expect(findings.flatMap(\.notes).contains { $0.hasPrefix("it is asked of 'Payments'") })
  }

  @Test func adviceAboutWiring() throws {
    let folder = try Folder([
      "Package.swift": manifest(
        dependencies: ".package(name: \"Crosswire\", path: \(repository.text.quoted))",
        """
        .executableTarget(name: "App", dependencies: ["Books", "Screens", "Crosswire"]),
        .target(name: "Screens", dependencies: ["Books", "Crosswire"]), .target(name: "Books", dependencies: ["Crosswire"]),
        """
      ).replacingOccurrences(of: "products:", with: "platforms: [.macOS(.v14)], products:"),
      "Sources/Books/Books.swift": """
      import Crosswire
      public protocol Ledger {}
      public protocol Mailer {}
      public protocol Printer {}
      public protocol Tracker {}
      public protocol Archive {}
      public protocol Vault {}
      public struct SQLLedger: Ledger { public init() {} }
      public struct PostMailer: Mailer { public init() {} }
      public struct InkPrinter: Printer { public init() {} }
      public struct WebTracker: Tracker { public init() {} }
      public struct DiskArchive: Archive { public init() {} }
      public struct SteelVault: Vault {}
      extension Container {
        public var printer: Factory<any Printer> { self { InkPrinter() } }
        public var tracker: Factory<(any Tracker)?> { promised() }
      }
      public func wireBooks(in container: Container) {
        container.register(Mailer.self, name: "post") { PostMailer() }
        container.register(Vault.self) { SteelVault() }
      }
      public enum ArchiveModule: DependencyModule {
        public static func register(in container: Container) { container.register(Archive.self) { DiskArchive() } }
      }
      """,
      "Sources/Screens/Screen.swift": """
      import Books
      import Crosswire
      public struct Screen {
        @Injected var ledger: any Ledger
        @Injected var archive: any Archive
        @Injected var vault: any Vault
        @Injected(\\.tracker) var tracker
        let value = PostMailer()
        let printer = InkPrinter()
        public init() {}
        public func show() { print(ledger, archive, vault, tracker ?? 0, value, printer) }
      }
      """,
      "Sources/App/main.swift": """
      import Books
      import Crosswire
      import Screens
      let container = Container.shared
      wireBooks(in: container)
      // more
      Screen().show()
      """,
    ])
    let advice = try Advice(in: folder)
    let (main, screen) = ("Sources/App/main.swift", "Sources/Screens/Screen.swift")
    let added = try [
      advice.line("unwired", after: "add: "),
      advice.line("unwired-optional", after: "add: ").replacingOccurrences(
        of: "...", with: "WebTracker()"),
      advice.line("module-never-loaded", after: "add: "),
    ]
    try folder.replace("// more", in: main, with: added.joined(separator: "\n"))
    try folder.replace(
      "let value = PostMailer()", in: screen,
      with: advice.line("boundary-bypass", about: "PostMailer", after: "use: "))
    try folder.replace(
      "let printer = InkPrinter()", in: screen,
      with: advice.line("boundary-bypass", about: "InkPrinter", after: "use: "))

    // Taking the bypasses away leaves more types that need not be public.
    let exposed = try folder.report().findings.filter { $0.rule == "exposed-implementation" }.map(
      \.subject)
    #expect(exposed == ["PostMailer", "InkPrinter", "DiskArchive", "SteelVault"])
    for type in exposed {
      try folder.replace(
        "public struct \(type)", in: "Sources/Books/Books.swift", with: "struct \(type)")
    }
    #expect(try folder.findings() == [])
    let errors = try folder.buildErrors()
    try #require(errors == [])
    let output = try Subprocess.run(folder.path / ".build/debug/App") { _ in [] }
    #expect(
      String(decoding: output.standardOutput, as: UTF8.self)
        == "SQLLedger() DiskArchive() SteelVault() WebTracker() PostMailer() InkPrinter()\n",
      "\(output.standardError)")
  }

  @Test(arguments: [
    ("extension Ledger where Self == SQL { public static var sql: Self { SQL() } }", true),
    ("public let standard = SQL()", true), ("public enum Choice { case sql(SQL) }", true),
    ("@inlinable public func make() -> any Ledger { SQL() }", true),
    ("public extension SQL {}", true),
    ("public protocol Source { var sql: SQL { get } }", true),
    ("package func take(_: SQL) {}", true),
    ("public struct Box { public subscript(sql: SQL) -> Int { 0 } }", true),
    ("public let standard: any Ledger = SQL()", false),
    ("public struct Box { let sql = SQL() }", false),
    ("public func make() -> any Ledger { SQL() }", false), ("extension SQL: Sendable {}", false),
  ])
  func aTypeThatOtherModulesCanSeeIsNotToLoseItsPublic(code: String, mustStay: Bool) throws {
    let findings = try check([
      "Books": """
      import Crosswire
      public protocol Ledger {}
      public struct SQL: Ledger { public init() {} }
      public func wire(c: Container) { c.register(Ledger.self) { SQL() } }
      \(code)
      """
    ])
    #expect(findings.contains { $0.rule == "exposed-implementation" } != mustStay)
  }

  @Test func aFunctionTypeIsInParentheses() throws {
    let app = "import Swinject\n_ = Container().resolve(((Int) -> Bool).self)!"
    #expect(text(try check(["App": app])).contains("register(((Int) -> Bool).self)"))
  }
}
