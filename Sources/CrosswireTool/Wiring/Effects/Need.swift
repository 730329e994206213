/// One place that asks for a dependency, in one procedure.
final class Need: Identity {
  /// What happens if nothing is registered.
  enum Absence: String {
    case stops
    case `throws`
    /// The code goes on with nil, and perhaps no one meant it to.
    case `nil`
    /// The code copes with that.
    case handled
    /// It only asks whether the dependency is there.
    case asks
  }

  struct Target {
    let key: Key
    let containers: Containers
  }

  /// What a key or a factory gives when nothing is registered.
  struct Default {
    /// Nil if its code was not read.
    var procedure: Procedure?
    /// The builds that have it. In the others, the program stops.
    var builds: Builds = .all
    /// The file that supplies it.
    var unit: Unit?
    /// It comes from a conformance whose `where` clause may not hold for the key.
    var isConditional: Bool = false

    var working: Builds { builds.intersection(procedure?.returns ?? .all) }
    var isNil: Bool { procedure?.result.value.isNil == true }
  }

  /// What a registration runs for it.
  struct Build {
    let registration: Registration
    let factory: Procedure?
    /// These may run too: decorators, and the closures of a registration that may have been given several.
    let candidates: [Procedure]
    /// Run once the value exists.
    let finishing: [Procedure]
    let match: Key.Match
  }

  let site: Site
  /// Any of them serves it, and the first is what it asks for.
  var targets: [Target] = []
  /// It is not got to if one of these is registered.
  var earlier: [Target] = []
  var absence: Absence = .stops
  /// What the code does with a nil result. It outranks `absence`.
  var handling: Absence?
  var fallback: Default?
  /// What its factory is called with, after the container.
  var arguments: [Value] = []
  /// That of its factory.
  var ambient: Ambient = Ambient()
  var builds: [Build] = []
  /// For a lookup in a team's dictionary: the type of its result, and those that the code casts that to.
  var storedType: TypeRef = .unknown
  var casts: [TypeRef] = []
  /// If it asks for a view: what stands for those that its factories make.
  var view: View?
  /// It gives something that resolves when it is asked, as Swinject's `Lazy` does.
  var isDeferred: Bool = false
  /// Its container is taken from this property, which may have none.
  var emptyHolder: Member?
  var isAwaited: Bool = false
  var isOffMainActor: Bool = false
  /// A lock is held while it is looked up, and while its factory runs.
  var isUnderLock: Bool = false
  var buildsUnderLock: Bool = false
  /// For a question: a condition is seen to test the answer.
  var isTested: Bool = false

  init(site: Site) { self.site = site }

  var key: Key { targets[0].key }
  /// What users know it by: a promise that follows a protocol goes by that protocol, unless it has a default.
  var shownKey: Key {
    guard key.kind != .type else { return targets[targets.count - 1].key }
    return targets.last {
      $0.key.type.isProtocol && absence != .nil && (fallback == nil || !builds.isEmpty)
    }?.key ?? key
  }
  var isPropertyWrapper: Bool { site.node.kind == .attribute }

  /// An error of its factory goes to the code that asks. A team's container may throw only after other lookups.
  var passesOnErrors: Bool { absence == .throws || key.space.store != nil && handling != .stops }

  /// The property that it is the wrapper of.
  var property: Member? { isPropertyWrapper && site.member?.isProperty == true ? site.member : nil }

  /// The code cannot do without it, which shows that the dictionaries which it asks are a container's.
  func insist(_ absence: Absence) {
    handling = absence
    for target in targets + earlier { target.key.space.isTrusted = true }
  }
}

/// One place that registers a dependency, in one procedure.
final class Registration: Identity {
  let site: Site
  unowned let procedure: Procedure
  var key: Key
  var containers: Containers
  /// False if it may be something else than a registration.
  var isSure: Bool = true
  /// A closure or a function, or else the value itself.
  var factory: Value = .empty
  var isInstance: Bool = false
  /// The registration whose value it offers under another type.
  var original: Registration?
  var finishing: [Closure] = []
  var keeping: Keeping = .unspecified
  /// Only a need that awaits it can build it.
  var isAsync: Bool = false
  /// It is an override, so another registration is meant to come first.
  var replaces: Bool = false
  /// It lasts only for a piece of work.
  var isPassing: Bool = false
  /// Those of the step that makes it.
  var builds: Builds = .all
  var reach: Reach = .certain
  /// What it runs when it is asked of its own container.
  var ownBuild: Need.Build?
  /// The type that its factory makes.
  var implementation: TypeDecl?

  init(site: Site, procedure: Procedure, key: Key, containers: Containers) {
    self.site = site
    self.procedure = procedure
    self.key = key
    self.containers = containers
  }

  /// A factory's declaration says how it is kept, unless its registration does.
  var effectiveKeeping: Keeping { keeping == .unspecified ? key.slot?.keeping ?? keeping : keeping }

  /// Its value may stay cached when what it was built from is removed.
  var mayOutliveItsNeeds: Bool {
    effectiveKeeping != .transient
      && (effectiveKeeping != .unspecified || key.space.library?.isOurs != true)
  }

  /// It is made for a piece of work, or in a container that is.
  var isTemporary: Bool {
    isPassing || !containers.known.isEmpty && containers.known.allSatisfy(\.isTemporary)
  }

  /// As against the closure of an override. Code that is not followed may call a helper too.
  var isInHelper: Bool {
    if case .member = procedure.context.body { procedure.context.isPassing } else { false }
  }

  /// For one that forwards: whether the value has the type that it is offered as, which only a cast at
  /// run time checks. Nil if that is not known.
  var conforms: Bool? {
    guard let original, original.key.type.converts(to: key.type) != true else { return true }
    guard let made = original.implementation ?? original.key.type.decl, made.isConcrete else {
      return original.key.type.decl?.isForeign == false && key.type.decl?.isForeign == false
        ? nil : true
    }
    return made.type.converts(to: key.type) ?? true
      ? true : made.subtypes.isEmpty || original.implementation != nil ? false : nil
  }
}

/// A node of the graph of SwiftUI views.
final class View: Identity {
  enum Kind {
    /// A view of the app's own. Its body's views are its children too.
    case instance(Object)
    /// A scene, a hosting controller or a renderer.
    case root(String)
    /// It puts an object of the type into its children's environment.
    case provider(TypeRef)
    /// A call of a modifier of the app's own. That is followed once for all its callers, with `hole`
    /// in the place of what it is applied to.
    case modified(content: [View], hole: View)
    /// It shows the `destination`s below it itself, so they do not see the providers in between.
    case stack, destination
    case group
  }

  let site: Site
  var kind: Kind = .group
  var children: [View] = []
  /// The procedures that give an instance's content.
  var bodies: [Procedure] = []
  var builds: Builds = .all
  /// It may not be shown here at all.
  var isDoubtful: Bool = false
  /// It lies under a test of something that the code was given.
  var isGuarded: Bool = false
  /// It is one case of a router, or what one of several targets of a call gives.
  var isRoute: Bool = false
  /// For a provider: it may also take away what is provided above it.
  var mayRemove: Bool = false
  /// The name of the property that presents it, if it is a sheet or the like.
  var flag: String?

  init(site: Site) { self.site = site }
}
