/// Where an app starts, in the order in which the system runs it.
struct EntryPoints {
  private static let appDelegates: [String] = [
    "UIApplicationDelegate", "NSApplicationDelegate", "WKApplicationDelegate",
    "WKExtensionDelegate",
  ]

  /// For each step of a launch, the names and labels of its callbacks.
  private static let launchSelectors: [[String]] = [
    ["applicationWillFinishLaunching", "willFinishLaunchingWithOptions"],
    ["applicationDidFinishLaunching", "didFinishLaunchingWithOptions"], ["willConnectTo"],
  ]

  /// The files with top-level code.
  let scripts: [Unit]
  /// The types marked `@main`, of which each build has one.
  let mains: [TypeDecl]
  /// The app's delegate is one of these, and then its first scene's.
  let delegates: [[TypeDecl]]
  /// The delegates that the app's own code makes.
  let madeByCode: Set<TypeDecl>
  /// The delegates that SwiftUI puts into the environment of an `App`'s scenes.
  let inEnvironment: [TypeDecl]
  /// The classes that the system makes from the main storyboard, before it calls the last of the delegates.
  let firstClasses: [TypeDecl]
  private let archivedClasses: Set<String>?
  /// All the scene delegates that the system makes. Nil if code may name others.
  private let sceneClasses: Set<String>?
  /// It is no extension and no widget.
  let isWholeApp: Bool

  init(of app: Module?, _ symbols: Symbols) {
    let own = symbols.units.filter { app != nil && $0.module === app }
    let declared = symbols.decls.filter { app != nil && $0.unit?.module === app }
    mains = declared.filter { $0.traits.contains(.isMain) }
    scripts = own.filter { [mains] unit in
      unit.file?.path.name == "main.swift" || own.count == 1 && mains.isEmpty
        || unit.root.children.contains(where: \.isStatement)
    }
    let apps = declared.filter { $0.isConcrete && $0.inherits(fromAnyOf: ["App"]) }
    // An `App` has only the delegate that an adaptor names. A property list may name any other.
    let adaptors = apps.flatMap(\.members).filter {
      symbols.type($0.node[.attribute]?.first, in: $0.context).decl?.name.hasSuffix(
        "DelegateAdaptor") == true
    }
    let start =
      scripts.map(\.root) + adaptors.map(\.node)
      + mains.filter { !apps.contains($0) }.flatMap(\.clauses).map(\.node)
    func chosen(among protocols: [String], mains: [TypeDecl]) -> [TypeDecl] {
      let all = symbols.decls.filter {
        // A fetched class, such as Flutter's, may be what conforms.
        $0.kind == .class && !$0.isModel && app != nil
          && ($0.inherits(fromAnyOf: protocols)
            || mains.contains($0) && !Self.launchCallbacks(of: $0).isEmpty)
      }
      let names = Set(all.isEmpty ? [] : start.flatMap { $0.descendants.map(\.text) })
      let named =
        all.contains(where: mains.contains)
        ? all.filter(mains.contains) : all.filter { names.contains($0.name) }
      return named.isEmpty && (apps.isEmpty || protocols == TypeDecl.windowSceneDelegates)
        ? all.filter { $0.subtypes.isEmpty && $0.unit?.module === app }
        : named.filter { decl in !named.contains { $0 !== decl && $0.inherits(from: decl) } }
    }
    let isConfiguredInCode = !symbols.units(mentioning: "delegateClass").isEmpty
    // A class may have another name in Objective-C.
    let listed = app?.target.sceneClasses.flatMap {
      !isConfiguredInCode && $0.isSubset(of: symbols.decls.map(\.name)) ? $0 : nil
    }
    let windows = listed.map { names in
      symbols.decls.filter {
        $0.kind == .class && $0.isWindowSceneDelegate && names.contains($0.name)
      }
    }
    sceneClasses = listed
    delegates = [
      chosen(among: Self.appDelegates, mains: mains),
      windows ?? chosen(among: TypeDecl.windowSceneDelegates, mains: []),
    ].filter { !$0.isEmpty }
    let scenes = symbols.decls.filter(\.isSceneDelegate)
    let clauses = scenes.isEmpty ? [] : delegates.joined().flatMap(\.clauses)
    let configured = Set(clauses.flatMap { $0.node.descendants.map(\.text) })
    inEnvironment =
      apps.isEmpty ? [] : delegates.joined() + scenes.filter { configured.contains($0.name) }
    firstClasses = symbols.decls.filter {
      $0.kind == .class && app?.target.firstClasses.contains($0.name) == true
    }
    archivedClasses = app?.target.archivedClasses
    isWholeApp = !delegates.isEmpty || !apps.isEmpty
    let code = scripts.map(\.root) + mains.flatMap { $0.members(named: "main") }.map(\.node)
    let called = Set(
      delegates.isEmpty
        ? [] : code.flatMap { $0.descendants.filter { $0.kind == .call }.compactMap(\.first?.text) }
    )
    madeByCode = Set(
      delegates.joined().filter { [mains] decl in
        called.contains(decl.name) || mains.contains(decl) && decl.members(named: "main").isEmpty
      })
  }

  /// Whether no storyboard is seen to make a controller. An `App` has none to start from, so there it
  /// also takes outlets or actions to show that one is in use.
  func lacksStoryboard(for controller: TypeDecl) -> Bool {
    isWholeApp && archivedClasses?.contains(controller.name) == false
      || hasApp && !controller.members.contains(where: \.isExposed)
  }

  private var hasApp: Bool { mains.contains { $0.inherits(fromAnyOf: ["App"]) } }

  /// An `App` leaves the system no other way to make a delegate than its adaptor, and a scene's must be named.
  func isPassedOver(_ decl: TypeDecl) -> Bool {
    hasApp && decl.inherits(fromAnyOf: Self.appDelegates)
      || decl.isSceneDelegate && sceneClasses?.contains(decl.name) == false
  }

  var launchCallbacks: [Member] { delegates.joined().flatMap(Self.launchCallbacks) }

  static func launchCallbacks(of decl: TypeDecl) -> [Member] {
    launchSelectors.flatMap { words in
      // Objective-C sees nothing of a protocol's extension.
      let all = decl.lineage.filter { $0.kind != .protocol }.flatMap(\.members).filter { member in
        member.body != nil && !member.isStatic
          && ([member.name] + member.labels).contains(where: words.contains)
          && member.labels.first?.isEmpty != false
          && (!member.traits.contains(.isPrivate) || member.isExposed)
          && ["application", "scene"].contains(where: member.name.hasPrefix)
      }
      // UIKit calls the form with no options only if there is no other.
      let modern = Builds(all.filter { $0.name == "application" }.map(\.builds))
      return all.filter {
        $0.owner === all[0].owner
          && ($0.name == "application" || !$0.takesUIApplication
            || !modern.isSuperset(of: $0.builds))
      }
    }
  }
}

extension Node {
  /// At the top level of a file.
  var isStatement: Bool {
    kind == .ifConfig || kind == .clause
      ? children.contains(where: \.isStatement)
      : kind.rawValue > Kind.conditions.rawValue && kind != .macro && kind != .other
  }
}
