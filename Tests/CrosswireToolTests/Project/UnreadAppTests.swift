import Testing

@testable import CrosswireTool

/// An app that was not read fails the check, and what no app uses does not weaken it.
@Suite(.ownThreads) struct UnreadAppTests {
  private static let kit: [String: String] = [
    "Kit/Package.swift": manifest(
      products: #".library(name: "Kit", targets: ["Kit"])"#, #".target(name: "Kit")"#),
    "Kit/Sources/Kit/K.swift": "public protocol Ledger {}",
  ]
  private static let need: String =
    "import Crosswire\nimport Kit\nprint(Container.shared.resolve(Ledger.self))"

  private func verdicts(_ folder: Folder) throws -> [String] {
    try folder.report().findings.map { "\($0.severity) \($0.subject)" }
  }

  @Test func sourcesThatMatchNothingAreNamed() throws {
    let folder = try Folder(Self.kit)
    try folder.write([
      "App/main.swift": Self.need, "Wiring/W.swift": "",
      ".crosswire.json": #"{"apps": [{"name": "Shop", "sources": ["App", "Wirring"]}]}"#,
    ])
    #expect(try verdicts(folder) == ["warning Wirring", "error Ledger"])
    #expect(folder.run("check").output.contains("matches no Swift file; did you mean 'Wiring'?"))
    try folder.write([".crosswire.json": #"{"apps": [{"name": "Shop", "sources": ["Ap"]}]}"#])
    #expect(folder.run("check").status == 2)
  }

  @Test func anAppThatNothingDescribesIsNoPassUntilInitNamesIt() throws {
    let folder = try Folder(Self.kit)
    try folder.write(["Shop/ShopApp.swift": "import SwiftUI\n@main struct ShopApp: App {}"])
    let run = folder.run("check")
    #expect(run.status == 2 && run.errors.contains("run 'swift-crosswire init'"))
    #expect(folder.run("init").status == 0 && folder.run("check", "--strict").status == 0)
  }

  @Test func anAppWithMostOfItsFilesMissingIsNoPass() throws {
    let folder = try Folder([
      "App.xcodeproj/project.pbxproj": pbxproj([
        .init(name: "App", files: ["A.swift", "B.swift", "C.swift"])
      ]), "A.swift": "", "All.xcworkspace/contents.xcworkspacedata": workspace("App.xcodeproj"),
    ])
    #expect(folder.run("check").status == 2)
  }

  @Test(arguments: [("", Int32(1), "error Ledger"), ("import Side\n", 2, "note Ledger")])
  func aBrokenManifestFailsTheCheckOnlyIfAnAppUsesIt(use: String, status: Int32, verdict: String)
    throws
  {
    let folder = try Folder(Self.kit)
    try folder.write([
      "App/main.swift": use + Self.need, "Side/Package.swift": manifest(#".broken(name: "Side")"#),
      ".crosswire.json":
        #"{"apps": [{"name": "Shop", "sources": ["App"]}], "rules": {"unproven": "note"}}"#,
    ])
    #expect(try verdicts(folder) == [verdict, "warning Side/Package.swift"])
    #expect(folder.run("check").status == status)
  }

  @Test(arguments: [([String](), Int32(0)), (["."], Int32(2))])
  func aBrokenManifestBesideAProjectFailsTheCheckOnlyIfThatUsesIt(packages: [String], status: Int32)
    throws
  {
    let folder = try Folder([
      "App.xcodeproj/project.pbxproj": pbxproj(
        [.init(name: "App", files: ["A.swift"])], packages: packages),
      "A.swift": "", "Package.swift": manifest(#".broken(name: "App")"#),
    ])
    #expect(try verdicts(folder) == ["warning Package.swift"])
    #expect(folder.run("check").status == status)
  }

  @Test func aStalePathToAPackageThatWasReadCastsNoDoubt() throws {
    let folder = try Folder(Self.kit)
    try folder.write([
      "App.xcodeproj/project.pbxproj": pbxproj(
        [.init(name: "App", files: ["A.swift"], products: ["Kit", "Side", "Far"])],
        packages: ["Kit", "More/Side", "https://example.invalid/far-away"]),
      "A.swift": Self.need, "More/Side/Sources/Side/S.swift": "import Kit",
      "More/Side/Package.swift": manifest(
        products: #".library(name: "Side", targets: ["Side"])"#,
        dependencies: #".package(path: "../Kit")"#, #".target(name: "Side", dependencies: ["Kit"])"#
      ),
    ])
    #expect(try verdicts(folder) == ["error Ledger", "warning More/Kit"])
  }

  @Test(arguments: [
    ("pod 'Kit', :path => 'Kit'", 0), ("pod \"ShopKit/Core\", path: \"./Kit\"", 0),
    ("%w[Kit].each { |name| pod name, path: name }", 0), ("# pod 'Kit', :path => 'Kit'", 1),
  ])
  func aLocalPodSuppliesItsModule(line: String, findings: Int) throws {
    let folder = try Folder(Self.kit)
    try folder.write([
      "App.xcodeproj/project.pbxproj": pbxproj([.init(name: "App", files: ["A.swift"])]),
      "A.swift": "import Kit", "Podfile": "target 'App' do\n  \(line)\nend",
      "Kit/ShopKit.podspec": "Pod::Spec.new do |s|\n  s.module_name = 'Kit'\nend",
    ])
    #expect(try folder.findings().count == findings)
  }

  @Test func aFetchedProductThatOnlyAnotherTargetDeclares() throws {
    let folder = try Folder([
      "Package.swift": manifest(
        dependencies: #".package(url: "https://example.invalid/dumping", from: "1.0.0")"#,
        #"""
        .target(name: "Screens", dependencies: [.product(name: "Dumping", package: "dumping")]),
        .target(name: "State"), .target(name: "Home", dependencies: ["Screens"]),
        """#),
      "Sources/Screens/A.swift": "@_exported import Dumping",
      "Sources/State/A.swift": "import Dumping",
      "Sources/Home/A.swift": "import Dumping\nimport Screens",
    ])
    #expect(try folder.findings() == ["undeclared-import State Dumping"])
    #expect(folder.run("check", "--fix", "--strict").status == 0)
  }
}
