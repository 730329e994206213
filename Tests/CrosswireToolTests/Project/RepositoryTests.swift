import Foundation
import Testing

@testable import CrosswireTool

/// Which projects and packages of a repository are read, and how they are joined.
@Suite(.ownThreads) struct RepositoryTests {
  static let need: String =
    "import Crosswire\npublic protocol Ledger {}\npublic let ledger = Container.shared.resolve(Ledger.self)"
  static let wiring: String = """
    import Core
    import Crosswire
    extension Container: AutoRegistering { public func autoRegister() { register(Ledger.self) { L() } } }
    """

  @Test func anAppHoldsWhatItLinksAndNotWhatItEmbeds() throws {
    let folder = try Folder([
      "All.xcworkspace/contents.xcworkspacedata": workspace(
        "App.xcodeproj", "Kits/Kits.xcodeproj", "Pods/Pods.xcodeproj"),
      "App.xcodeproj/project.pbxproj": pbxproj([
        .init(
          name: "Phone", files: ["A.swift"],
          links: ["Core.framework", "Live.framework", "Pods_Phone.framework"]),
        .init(
          name: "Watch", files: ["A.swift"], links: ["Core.framework"], embeds: ["Live.framework"]),
      ]),
      "Kits/Kits.xcodeproj/project.pbxproj": pbxproj([
        .init(name: "Core", type: "framework", files: ["Core.swift"]),
        .init(name: "Live", type: "framework", files: ["Live.swift"], links: ["Core.framework"]),
      ]), "A.swift": "import Core\nprint(ledger)", "Kits/Core.swift": Self.need,
      "Kits/Live.swift": Self.wiring,
    ])
    let report = try folder.report()
    #expect(report.findings.map { [$0.rule, $0.app] } == [["unwired", "Watch"]])
    #expect(
      report.coverage.apps == [
        .init(name: "Phone", needs: 1, proven: 1), .init(name: "Watch", needs: 1, proven: 0),
      ])
  }

  @Test func anUndeclaredImportMeansTheModuleOfTheSameBuild() throws {
    func core(_ file: String) -> FixtureTarget {
      .init(name: "Core", type: "framework", files: [file])
    }
    let folder = try Folder([
      "All.xcworkspace/contents.xcworkspacedata": workspace("Shop.xcodeproj", "Kits.xcodeproj"),
      "Shop.xcodeproj/project.pbxproj": pbxproj([
        .init(name: "Shop", files: ["A.swift"], links: ["Core.framework", "Cart.framework"]),
        .init(name: "Cart", type: "framework", files: ["Cart.swift"]),
      ]),
      "Before.xcodeproj/project.pbxproj": pbxproj([core("Old.swift")]),
      "Kits.xcodeproj/project.pbxproj": pbxproj([core("Core.swift")]),
      "A.swift": "import Cart\nshow()",
      "Cart.swift": "import Core\npublic func show() { print(ledger) }",
      "Old.swift": "", "Core.swift": Self.need,
    ])
    #expect(try folder.report().findings.contains { $0.rule == "unwired" })
  }

  @Test func anXcodeTargetMayImportWhatItsDependenciesBring() throws {
    let folder = try Folder([
      "App.xcodeproj/project.pbxproj": pbxproj(
        [.init(name: "App", files: ["A.swift"], products: ["Top", "Idle"])], packages: ["P"]),
      "P/Package.swift": manifest(
        products:
          #".library(name: "Top", targets: ["Top"]), .library(name: "Idle", targets: ["Idle"])"#,
        #".target(name: "Top", dependencies: ["Low"]), .target(name: "Low"), .target(name: "Idle"), .target(name: "Far")"#
      ),
      "P/Sources/Top/T.swift": "import Low", "P/Sources/Low/L.swift": "",
      "P/Sources/Idle/I.swift": "",
      "P/Sources/Far/F.swift": "", "A.swift": "import Low\nimport Far",
    ])
    #expect(try folder.findings() == ["undeclared-import App Far"])
    #expect(
      folder.run("check").output.contains("note: in Xcode, select the target 'App', and add 'Far'"))
  }

  @Test(arguments: [("Shop", "B.swift", 1), ("Kiosk", "B.swift", 2), ("Shop", "Mac.swift", 2)])
  func aProjectThatTheWorkspaceHasReplacedStaysOut(target: String, file: String, count: Int) throws
  {
    let folder = try Folder([
      "All.xcworkspace/contents.xcworkspacedata": workspace("Shop.xcodeproj"),
      "Shop.xcodeproj/project.pbxproj": pbxproj([
        .init(name: "Shop", files: ["A.swift", "B.swift"])
      ]),
      "Other.xcodeproj/project.pbxproj": pbxproj([.init(name: target, files: ["A.swift", file])]),
      "A.swift": "", "B.swift": "", "Mac.swift": "",
    ])
    #expect(try folder.nodes().count == count)
  }

  @Test func leftoversSamplesAndToolsStayOut() throws {
    let folder = try Folder([
      "Package.swift": manifest(#".target(name: "Tool")"#), "Sources/Tool/T.swift": "",
      "Sources/Tool/Template/Package.swift": manifest(".broken()"),
      "ios/Shop.xcodeproj/project.pbxproj": pbxproj([.init(name: "Shop", files: ["Shop/A.swift"])]),
      "ios/Shop/A.swift": "",
      "ios/Shop/Shop.xcodeproj/project.pbxproj": pbxproj([.init(name: "Shop", files: ["A.swift"])]),
      "Old/Old.xcodeproj/project.pbxproj": pbxproj([.init(name: "Old", files: ["Gone.swift"])]),
      "fastlane/Runner.xcodeproj/project.pbxproj": pbxproj([
        .init(name: "Runner", files: ["R.swift"])
      ]), "fastlane/R.swift": "",
      "Pods/Pods.xcodeproj/project.pbxproj": "", "Pods/P.swift": "",
    ])
    #expect(try folder.nodes() == ["Shop app 1 [] ios/Shop.xcodeproj", "Tool regular 2 []"])
    #expect(try folder.report().coverage.unread == [.init(path: "fastlane", files: 1)])

    try folder.write([".crosswire.json": #"{"projects": ["fastlane/Runner.xcodeproj"]}"#])
    #expect(try folder.nodes() == ["Runner app 1 [] fastlane/Runner.xcodeproj"])
    try folder.write([".crosswire.json": #"{"projects": ["Gone.xcodeproj"]}"#])
    #expect(
      folder.run("check").errors.contains("'Gone.xcodeproj' under \"projects\" is no package"))
    #expect(
      folder.run("check", in: "ios/Shop.xcodeproj").output.hasPrefix(
        "Checked 1 app, 1 module and 1 Swift file;"))
  }

  @Test(arguments: [("iOS", "App"), ("Phone", "App/A.swift"), ("Phone", "Absent")])
  func anEntryStandsInForItsTarget(name: String, sources: String) throws {
    let folder = try Folder([
      "App.xcodeproj/project.pbxproj": pbxproj([
        .init(name: "Phone", files: ["App/A.swift", "Shared.swift"], links: ["Core.framework"]),
        .init(name: "Core", type: "framework", files: ["Core.swift"]),
      ]), "App/A.swift": "import Core\nprint(ledger)", "Shared.swift": "", "Core.swift": Self.need,
      ".crosswire.json": #"{"apps": [{"name": "\#(name)", "sources": ["\#(sources)"]}]}"#,
    ])
    #expect(try folder.nodes().contains("\(name) app 2 [Core] App.xcodeproj"))
    #expect(
      try folder.report().findings.map { $0.app ?? $0.subject }
        == (sources == "Absent" ? [sources, name] : [name]))
  }

  @Test(arguments: [
    ("project.yml", "name: Shop\ntargets:\n  Shop: {}", "run 'xcodegen' in ios"),
    ("Project.swift", "import ProjectDescription\n", "run 'tuist generate' in ios"),
  ])
  func aProjectThatIsNotGeneratedNamesItsCommand(spec: String, text: String, cure: String) throws {
    let folder = try Folder(["ios/" + spec: text, "ios/More/" + spec: text, "ios/App/A.swift": ""])
    #expect(folder.run("check").status == 2 && folder.run("check").errors.contains(cure))
    try folder.write([
      "Kit/Package.swift": manifest(#".target(name: "Kit")"#), "Kit/Sources/Kit/K.swift": "",
    ])
    #expect(try folder.report().findings.map(\.notes) == [[cure + ", then check again"]])
    #expect(folder.run("check").status == 2 && folder.run("graph").errors.contains(cure))
    try folder.write([".crosswire.json": #"{"apps": [{"name": "Shop", "sources": ["ios/App"]}]}"#])
    #expect(folder.run("check", "--strict").status == 0)
    try folder.write([".crosswire.json": ""])
    try folder.write([
      "ios/Shop.xcodeproj/project.pbxproj": pbxproj([.init(name: "Shop", files: ["App/A.swift"])])
    ])
    #expect(try folder.findings() == [])
  }

  @Test func swiftFilesThatNothingCompilesAreNoPass() throws {
    let run = try Folder(["App/A.swift": ""]).run("check")
    #expect(run.status == 2 && run.errors.contains("none of the 1 Swift file here was read"))
  }

  @Test(arguments: [
    ("App/A.swift", ["AppTests"]), ("Kit.swift", ["AppTests", "KitTests"]),
    ("KitTest.swift", ["KitTests"]),
    ("App.xcodeproj/project.pbxproj", ["AppTests", "KitTests"]), ("README.md", []),
    ("docs/picture.png", []),
  ])
  func affectedFollowsXcodeTargets(file: String, tests: [String]) throws {
    struct Report: Decodable { let tests: [String], unplaced: [String] }
    let folder = try Folder([
      "App.xcodeproj/project.pbxproj": pbxproj([
        .init(name: "App", files: ["App/A.swift"], links: ["Kit.framework"]),
        .init(name: "Kit", type: "framework", files: ["Kit.swift"]),
        .init(name: "AppTests", type: "bundle.unit-test", files: ["AppTest.swift"]),
        .init(
          name: "KitTests", type: "bundle.unit-test", files: ["KitTest.swift"],
          links: ["Kit.framework"]),
      ]), "App/A.swift": "", "Kit.swift": "", "AppTest.swift": "@testable import App",
      "KitTest.swift": "",
    ])
    func report(_ file: String) throws -> Report {
      try JSONDecoder().decode(
        Report.self, from: Data(folder.run("affected", "--format", "json", file).output.utf8))
    }
    #expect(try report(file).tests == tests && report(file).unplaced == [])
    #expect(
      try report("Data/prices.json").tests == ["AppTests", "KitTests"]
        && report("Gone.swift").unplaced == ["Gone.swift"])
    #expect(folder.run("affected", "Podfile").errors.hasPrefix("note: everything is selected"))
  }

  @Test func theXcodeExampleFailsAsTheReadmeShows() throws {
    let folder = try Folder(copying: repository / "Examples/Journal")
    #expect(folder.run("check", "--strict").status == 0)
    let path = "App/JournalApp.swift"
    let kept = try folder.text(path).lines.filter {
      !$0.contains("Prompts.self") && !$0.contains(".environment(")
    }
    try folder.write([path: kept.joined(separator: "\n")])
    let failing = folder.run("check")
    #expect(failing.status == 1 && failing.output.contains("[missing-environment]"))
    #expect(try Files.text(repository / "README.md").contains(failing.output), "\(failing.output)")
  }
}
