import Foundation
import Testing

@testable import CrosswireTool

/// One project with the oddities of real ones, in both formats.
@Suite(.ownThreads) struct XcodeFormatTests {
  static let pbx: String = """
    // !$*UTF8*$!
    { rootObject = ROOT; objects = {
      ROOT = {isa = PBXProject; mainGroup = MAIN; targets = (APP, WIDGET, KIT, TESTS, LINT); buildConfigurationList = PL;};
      MAIN = {isa = PBXGroup; children = (NAMED, SYNC, PACKAGE, CONFIG, MAIN); sourceTree = "<group>";};
      NAMED = {isa = PBXGroup; name = "Not a folder"; children = (CODE); sourceTree = "<group>";};
      CODE = {isa = PBXGroup; name = Other; path = Code; children = (F1, F2, F3, F4); sourceTree = "<group>";};
      F1 = {isa = PBXFileReference; path = main.swift; sourceTree = "<group>";};
      F2 = {isa = PBXFileReference; path = ../Kit/kit.swift; sourceTree = "<group>";};
      F3 = {isa = PBXFileReference; path = Checks/T.swift; sourceTree = SOURCE_ROOT;};
      F4 = {isa = PBXFileReference; path = Old.swift; sourceTree = "<group>";};
      CONFIG = {isa = PBXFileReference; path = Base.xcconfig; sourceTree = "<group>";};
      PACKAGE = {isa = PBXFileReference; lastKnownFileType = wrapper; path = Examples/Lib; sourceTree = "<group>";};
      SYNC = {isa = PBXFileSystemSynchronizedRootGroup; path = Shared; exceptions = (E1, E2); explicitFolders = (Raw); sourceTree = "<group>";};
      E1 = {isa = PBXFileSystemSynchronizedBuildFileExceptionSet; target = APP; membershipExceptions = (Widget.swift);};
      E2 = {isa = PBXFileSystemSynchronizedBuildFileExceptionSet; target = WIDGET; membershipExceptions = (Widget.swift, Deep);};
      B1 = {isa = PBXBuildFile; fileRef = F1;}; B1b = {isa = PBXBuildFile; fileRef = F1;}; B0 = {isa = PBXBuildFile;};
      B2 = {isa = PBXBuildFile; fileRef = F2;}; B3 = {isa = PBXBuildFile; fileRef = F3;}; B4 = {isa = PBXBuildFile; fileRef = F4;};
      BK = {isa = PBXBuildFile; fileRef = PK;}; BW = {isa = PBXBuildFile; fileRef = PW;};
      PK = {isa = PBXFileReference; path = Kit.framework; sourceTree = BUILT_PRODUCTS_DIR;};
      PW = {isa = PBXFileReference; path = Widget.appex; sourceTree = BUILT_PRODUCTS_DIR;};
      S1 = {isa = PBXSourcesBuildPhase; files = (B1, B1b, B0, B4, GONE);}; S2 = {isa = PBXSourcesBuildPhase; files = (B2);};
      S3 = {isa = PBXSourcesBuildPhase; files = (B3);};
      LINK = {isa = PBXFrameworksBuildPhase; files = (BK);}; COPY = {isa = PBXCopyFilesBuildPhase; files = (BW);};
      LIB = {isa = XCSwiftPackageProductDependency; productName = Lib;};
      PLUGIN = {isa = XCSwiftPackageProductDependency; productName = "plugin:SwiftLintPlugin";};
      D1 = {isa = PBXTargetDependency; target = LINT;}; D2 = {isa = PBXTargetDependency; productRef = PLUGIN;};
      D3 = {isa = PBXTargetDependency; target = APP;};
      APP = {isa = PBXNativeTarget; name = "My App"; productType = "com.apple.product-type.application";
        buildPhases = (S1, LINK, COPY); fileSystemSynchronizedGroups = (SYNC); dependencies = (D1, D2);
        packageProductDependencies = (LIB); buildConfigurationList = AL;};
      WIDGET = {isa = PBXNativeTarget; name = Widget; productType = "com.apple.product-type.app-extension"; productReference = PW;};
      KIT = {isa = PBXNativeTarget; name = Kit; productType = "com.apple.product-type.framework"; productReference = PK; buildPhases = (S2);};
      TESTS = {isa = PBXNativeTarget; name = Checks; productType = "com.apple.product-type.bundle.unit-test";
        buildPhases = (S3); dependencies = (D3);};
      LINT = {isa = PBXAggregateTarget; name = Lint;};
      PL = {isa = XCConfigurationList; buildConfigurations = (PC);}; AL = {isa = XCConfigurationList; buildConfigurations = (AC);};
      PC = {isa = XCBuildConfiguration; name = Release; baseConfigurationReference = CONFIG; buildSettings = {SDKROOT = appletvos;};};
      AC = {isa = XCBuildConfiguration; name = Release; buildSettings = {PRODUCT_NAME = "$(BRAND) $(inherited)"; EXCLUDED_SOURCE_FILE_NAMES = "Ol*.swift";};};
    };}
    """

  static let json: String = """
    {
      "configurations": [{"name": "Release", "file": "Base.xcconfig"},],
      "files": [
        {"kind": "group", "name": "Not a folder", "children": [
          {"kind": "group", "name": "Other", "path": "Code", "children": [
            {"path": "main.swift", "target-membership": ["My App/compile-sources"]},
            {"path": "../Kit/kit.swift", "target-membership": [{"build-phase": "id:PHASE"}]},
            {"path": "<PROJECT>/Checks/T.swift", "target-membership": [["Checks", "compile-sources"]]},
            {"path": "Old.swift", "target-membership": ["My App/compile-sources"]},
          ]},
        ]},
        {"kind": "folder", "path": "Shared", "opaque-folders": ["Raw"], "target-membership": ["My App"], "membership-exceptions": [
          {"target": "My App", "exclusions": ["Widget.swift"]}, {"target": "Widget", "inclusions": ["Widget.swift", "Deep"]},
        ]},
        {"path": "Examples/Lib"}, {"path": "Base.xcconfig"},
        {"kind": "group", "name": "Products", "children": [
          {"path": "<PRODUCTS>/Kit.framework", "target-membership": ["My App/frameworks"]},
          {"path": "<PRODUCTS>/Widget.appex", "id": "W", "target-membership": [{"build-phase": "My App/copy/Embed"}]},
        ]},
      ],
      "targets": [
        {"name": "My App", "product-type": "application", "dependencies": ["Lint"],
          "package-product-members": [{"product-name": "Lib", "build-phase": {"build-phase": "frameworks"}}],
          "build-settings": {"PRODUCT_NAME[config=Release]": "$(BRAND) $(inherited)", "EXCLUDED_SOURCE_FILE_NAMES": ["Ol*.swift"]}},
        {"name": "Widget", "product-type": "app-extension", "product": "id:W"},
        {"name": "Kit", "product-type": "framework", "product": "Products/Kit.framework", "build-phases": [{"kind": "compile-sources", "id": "PHASE"}]},
        {"name": "Checks", "product-type": "bundle.unit-test", "dependencies": [{"target": "My App"}]},
        {"name": "Lint", "kind": "aggregate"},
      ],
      "build-settings": {"SDKROOT": "appletvos"},
    }
    """

  static let files: [String: String] = [
    "Code/main.swift": "import Kit", "Code/Old.swift": "", "Code/Stray.swift": "",
    "Kit/Kit.swift": "",
    "Checks/T.swift": "@testable import Acme_My_App", "Shared/A.swift": "",
    "Shared/Widget.swift": "",
    "Shared/Deep/B.swift": "", "Shared/Raw/C.swift": "", "Shared/Inner/Sources/Inner/I.swift": "",
    "Shared/Inner/Package.swift": manifest(#".target(name: "Inner")"#),
    "Base.xcconfig": "#include \"Brand.xcconfig\"\n#include? \"Local.xcconfig\"\n",
    "Brand.xcconfig": "BRAND = Acme; // the maker\nBRAND[sdk=macosx*] = Other\n",
    "Examples/Lib/Package.swift": manifest(
      products: #".library(name: "Lib", targets: ["One", "Two"])"#,
      #".target(name: "One"), .target(name: "Two")"#),
    "Examples/Lib/Sources/One/O.swift": "", "Examples/Lib/Sources/Two/T.swift": "",
  ]

  @Test(arguments: [
    ("project.pbxproj", pbx),
    ("project.pbxproj", "\u{FEFF}" + pbx.replacingOccurrences(of: "\n", with: "\r\n")),
    ("project.xcproj", json),
  ])
  func bothFormatsGiveTheSameModules(file: String, text: String) throws {
    let folder = try Folder(Self.files.merging(["Shop.xcodeproj/" + file: text]) { $1 })
    #expect(
      try folder.nodes() == [
        "Checks test 1 [My App] Shop.xcodeproj", "Inner regular 1 []",
        "Kit regular 1 [] Shop.xcodeproj",
        "My App app 3 [Kit, One, Two, Widget] Shop.xcodeproj", "One regular 1 []",
        "Two regular 1 []",
        "Widget app 2 [] Shop.xcodeproj",
      ])
    let app = try ProjectLoader(root: folder.path, cacheFolder: folder.path / ".build").load(
      Configuration()
    ).module(named: "My App")
    #expect(app.target.importNames == ["Acme_My_App"] && app.target.deployment.platforms == .tvOS)
    #expect(
      folder.run("check", "--strict").output == """
        Not read: Code/Old.swift, Code/Stray.swift, Shared/Raw.
        Checked 2 apps, 7 modules and 9 of 12 Swift files; no use of dependency injection was found.

        """)
    #expect(folder.run("why", "Checks", "Kit").output.hasPrefix("Checks -> My App -> Kit\n"))
  }

  @Test(arguments: [
    ("project.pbxproj", "", "is damaged: "),
    ("project.pbxproj", String(pbx.prefix(900)), "is damaged: it is not a property list"),
    (
      "project.pbxproj", "{ objects = {}; rootObject = X; }", "is damaged: it has no project object"
    ),
    ("project.pbxproj", "{ objects = " + String(repeating: "(", count: 200_000), "is damaged: "),
    (
      "project.pbxproj", pbx.replacingOccurrences(of: "S2 = {", with: "S9 = {"),
      "is damaged: a build phase of 'Kit' is missing (S2)"
    ),
    (
      "project.pbxproj", pbx.replacingOccurrences(of: "  F1 = ", with: "<<<<<<< HEAD\nF1 = "),
      "has an unresolved merge conflict"
    ),
    ("project.xcproj", "[1, 2]", "is damaged: it has no \"files\""),
    ("project.xcproj", String(json.prefix(200)), "is damaged: it is not valid JSON"),
    ("project.xcproj", String(repeating: "[", count: 200_000), "is damaged: it is not valid JSON"),
  ])
  func aDamagedProjectIsNamedAndTheRestIsChecked(file: String, text: String, message: String) throws
  {
    let run = try Folder(Self.files.merging(["Shop.xcodeproj/" + file: text]) { $1 }).run("check")
    #expect(
      run.status == 2 && run.errors.hasPrefix("error: Shop.xcodeproj/\(file): \(message)"),
      "\(run.errors)")
    #expect(run.output.contains("Checked 0 apps, 1 module and 1 of 12 Swift files"))
  }

  @Test(arguments: ["", "<Workspace><FileRef location=\"group:A\">", "<Other/>"])
  func aDamagedWorkspaceIsNamed(text: String) throws {
    let run = try Folder(["A.xcworkspace/contents.xcworkspacedata": text]).run("check")
    #expect(
      run.status == 2
        && run.errors.hasPrefix("error: A.xcworkspace/contents.xcworkspacedata: is damaged"))
  }

  /// Whatever is cut out of a project file, the tool ends with a status of its own.
  @Test func noCutMakesTheReadersCrash() throws {
    let empty = XcodeProject(path: Path("/absent/Shop.xcodeproj"), file: Path("/absent/file"))
    var read = 0
    for text in [Self.pbx, Self.json] {
      let bytes = Array(text.utf8)
      for start in stride(from: 0, to: bytes.count - 12, by: 7) {
        let data = Data(bytes[..<start] + bytes[(start + 1 + start % 11)...])
        let project =
          text == Self.pbx
          ? try? PBXProjectReader(data, empty).read() : try? JSONProjectReader(data, empty).read()
        read += project == nil ? 0 : 1
      }
    }
    #expect(read > 100)
  }

  @Test func settingsThatReferToThemselvesEnd() {
    let level = BuildSettings.Level(
      file: nil,
      values: Tree(
        ["A": "$(B)$(B)x", "B": "$(A)$(A)", "C": "$(D_$(CONFIGURATION):lower)", "D_Beta": "Yes"]
          as [String: Any]))
    let settings = BuildSettings(
      [level], configuration: "Beta", target: "T", project: Path("/P.xcodeproj"))
    #expect(settings["A"].utf8.count < 1 << 16 && settings["C"] == "yes")
  }

  @Test(arguments: [
    ("#include? \"Local", true), ("#include \"Local", false), ("#include? \"Pods/App", false),
  ])
  func settingsAreCompleteWithoutAnOptionalFile(include: String, isComplete: Bool) throws {
    let folder = try Folder(["Base.xcconfig": include + ".xcconfig\""])
    let level = BuildSettings.Level(file: folder.path / "Base.xcconfig", values: Tree(nil))
    let settings = BuildSettings(
      [level], configuration: "Debug", target: "App", project: folder.path / "App.xcodeproj")
    #expect(settings.isComplete == isComplete)
  }
}
