import Testing

@testable import CrosswireTool

/// What the system makes before it tells a delegate of the launch.
@Suite(.ownThreads) struct FirstScreenTests {
  private static let delegate: String = """
    @main class Delegate: UIResponder, UIApplicationDelegate {
      func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { wire(); return true }
    }

    """

  private static let macDelegate: String = """
    class Delegate: NSObject, NSApplicationDelegate {
      func applicationDidFinishLaunching(_ note: Notification) { wire() }
    }

    """

  /// A tab controller that has `Home` and another storyboard, and from which `Detail` can be shown.
  private static func storyboard(runtime: String) -> String {
    """
    <document targetRuntime="\(runtime)" initialViewController="tabs"><scenes>
      <scene><objects><tabBarController id="tabs"><connections>
        <segue destination="home" kind="relationship"/><segue destination="other" kind="relationship"/>
        <segue destination="detail" kind="show"/>
      </connections></tabBarController></objects></scene>
      <scene><objects><viewController id="home" customClass="Home"/></objects></scene>
      <scene><objects><viewControllerPlaceholder id="other" storyboardName="Other"/></objects></scene>
      <scene><objects><viewController id="detail" customClass="Detail"/></objects></scene>
    </scenes></document>
    """
  }

  private static let mainList: String = "<key>UIMainStoryboardFile</key><string>Main</string>"

  private func isProven(
    _ code: String, runtime: String = "iOS.CocoaTouch", list: String = mainList
  ) throws -> Bool {
    let run = try check(code, runtime: runtime, list: list)
    #expect(run.status == 0)
    return !run.output.contains("[unproven]")
  }

  private func check(_ code: String, runtime: String, list: String) throws -> Folder.Run {
    var app = FixtureTarget(
      name: "Shop", files: ["Shop/App.swift"], resources: ["Shop", "Shop/Other.storyboard"])
    app.settings += " INFOPLIST_FILE = Shop/Info.plist;"
    let folder = try Folder([
      "Shop.xcodeproj/project.pbxproj": pbxproj([app]),
      "Shop/App.swift": LaunchTests.head + code,
      "Shop/Info.plist":
        "<?xml version=\"1.0\"?><plist version=\"1.0\"><dict>\(list)</dict></plist>",
      "Shop/Base.lproj/Main.storyboard": Self.storyboard(runtime: runtime),
      "Shop/Other.storyboard": """
      <document initialViewController="a"><scenes>
        <scene><objects><viewController id="a" customClass="Profile"/></objects></scene>
      </scenes></document>
      """,
      Configuration.fileName: listingUnproven,
    ])
    return folder.run("check")
  }

  @Test(arguments: [("Detail", 1), ("Profile", 1), ("Leftover", 0)])
  func onlyAControllerThatAStoryboardNamesIsSureToBeMade(name: String, status: Int32) throws {
    let code =
      "class \(name): UIViewController { let log = container.resolve(Log.self)! }; class Log {}"
    let run = try check(Self.delegate + code, runtime: "iOS.CocoaTouch", list: Self.mainList)
    #expect(run.status == status && run.output.contains("'Log'"))
  }

  @Test(arguments: [("Detail", 1), ("Leftover", 0)])
  func theSameGoesForAnObjectThatAwakes(name: String, status: Int32) throws {
    let code =
      "class \(name): NSObject { override func awakeFromNib() { _ = container.resolve(Log.self)! } }; class Log {}"
    let run = try check(Self.delegate + code, runtime: "iOS.CocoaTouch", list: Self.mainList)
    #expect(run.status == status && run.output.contains("'Log'"))
  }

  @Test(arguments: [
    ("class Home: UIViewController { let api = container.resolve(API.self)! }", false),
    ("class Home: UIViewController { required init?(coder: NSCoder) { use() } }", false),
    ("class Profile: UIViewController { override func awakeFromNib() { use() } }", false),
    ("class Home: UIViewController { lazy var api = container.resolve(API.self)! }", true),
    ("class Home: UIViewController { override func viewDidLoad() { use() } }", true),
    ("class Detail: UIViewController { let api = container.resolve(API.self)! }", true),
  ])
  func theFirstControllersAreMadeBeforeLaunchFinishes(code: String, isSafe: Bool) throws {
    #expect(try isProven(Self.delegate + code) == isSafe)
    #expect(try isProven(Self.delegate + code, list: ""))
  }

  @Test(arguments: [true, false]) func aScenesStoryboardComesBetweenTheDelegates(isInApp: Bool)
    throws
  {
    let code = """
      class Scene: UIResponder, UIWindowSceneDelegate {
        func scene(_ scene: UIScene, willConnectTo session: Session, options: Options) { wire() }
      }
      class Home: UIViewController { let api = container.resolve(API.self)! }
      """
    let list = """
      <key>UIApplicationSceneManifest</key><dict><key>UISceneConfigurations</key><dict>
      <key>UIWindowSceneSessionRoleApplication</key>
      <array><dict><key>UISceneStoryboardFile</key><string>Main</string>
      <key>UISceneDelegateClassName</key><string>$(PRODUCT_MODULE_NAME).Scene</string></dict></array></dict></dict>
      """
    let delegate = Self.delegate.replacingOccurrences(of: "wire();", with: isInApp ? "wire();" : "")
    #expect(try isProven(delegate + code, list: list) == isInApp)
  }

  @Test(arguments: [
    ("$(PRODUCT_MODULE_NAME).Scene", "", 0), ("$(SCENE_CLASS)", "", 0), ("SHPScene", "", 0),
    ("Shop.Other", "", 1),
    ("Shop.Other", "func configure() { configuration.delegateClass = Scene.self }", 0),
  ])
  func aSceneDelegateRunsOnlyIfItIsNamed(name: String, more: String, status: Int32) throws {
    let code = """
      class Scene: UIResponder, UIWindowSceneDelegate {
        func scene(_ scene: UIScene, willConnectTo session: Session, options: Options) { wire() }
      }
      class Detail: UIViewController { override func viewDidLoad() { use() } }
      class Other: UIResponder, UIWindowSceneDelegate {}
      \(more)
      """
    let list = """
      <key>UIApplicationSceneManifest</key><dict><key>UISceneConfigurations</key><dict>
      <key>UIWindowSceneSessionRoleApplication</key>
      <array><dict><key>UISceneDelegateClassName</key><string>\(name)</string></dict></array></dict></dict>
      """
    let delegate = Self.delegate.replacingOccurrences(of: "wire();", with: "")
    #expect(try check(delegate + code, runtime: "iOS.CocoaTouch", list: list).status == status)
  }

  @Test func aMacLoadsItsFirstViewsToo() throws {
    let code = "class Home: NSViewController { override func viewDidLoad() { use() } }"
    let list = "<key>NSMainStoryboardFile</key><string>Main</string>"
    #expect(try !isProven("@main " + Self.macDelegate + code, runtime: "MacOSX.Cocoa", list: list))
  }

  @Test(arguments: [
    ("@NSApplicationDelegateAdaptor", false), ("@UIApplicationDelegateAdaptor", true),
  ])
  func aMacAppsBodyRunsBeforeItsDelegate(adaptor: String, isSafe: Bool) throws {
    let delegate = isSafe ? String(Self.delegate.dropFirst("@main ".count)) : Self.macDelegate
    let code = """
      struct Home: View { let api = container.resolve(API.self)!; var body: some View { Text("") } }
      @main struct Shop: App { \(adaptor) var delegate: Delegate; var body: some Scene { WindowGroup { Home() } } }
      """
    #expect(try isProven(delegate + code, list: "") == isSafe)
  }

  @Test(arguments: [("Entry", 1), ("Other", 0)])
  func extensionsThatShareTheirPrincipalClassEachMakeIt(principal: String, status: Int32) throws {
    let targets = ["Share", "Staging"].map { name in
      var target = FixtureTarget(name: name, files: ["Share/Entry.swift"])
      (target.type, target.settings) = (
        "app-extension", target.settings + " INFOPLIST_FILE = Info.plist;"
      )
      return target
    }
    let folder = try Folder([
      "Shop.xcodeproj/project.pbxproj": pbxproj(targets),
      "Share/Entry.swift": LaunchTests.head
        + "class Entry: UIViewController { override func viewDidLoad() { use() } }",
      "Info.plist": """
      <?xml version="1.0"?><plist version="1.0"><dict><key>NSExtension</key><dict>
      <key>NSExtensionPrincipalClass</key><string>$(PRODUCT_MODULE_NAME).\(principal)</string></dict></dict></plist>
      """,
    ])
    #expect(folder.run("check").status == status)
  }
}
