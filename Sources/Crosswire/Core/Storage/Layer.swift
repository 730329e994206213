/// The registrations and cached values of one container.
///
/// It is an object apart from its `Container` so that a cached value can refer to it without
/// keeping the container, and so itself, alive. The engine lock guards its variables.
final class Layer: MemoSubject, @unchecked Sendable {
  /// What a plain override never needs, kept apart so that entering one stays cheap.
  final class Extras {
    /// Decorators and contributions, oldest first.
    var additions: [DependencyID: [Registration]] = [:]
    /// On a root: the stand-ins that cache the defaults of keys and factories.
    var fallbacks: [DependencyID: Registration] = [:]
    /// By the identity of their registrations.
    var guests: [DependencyID: GuestSlot] = [:]
    /// How many guests the last sweep of weak values left.
    var sweptCount = 0
    /// The values that properties hold only while this container's overrides last.
    var held: [DependencyID: HeldValue] = [:]
    var index = EvictionIndex()
    /// The descendants that cache or build values, which a change here may concern.
    var activeChildren: [DependencyID: Layer] = [:]
    /// The teardowns that are still owed to evicted values: see `clear`.
    var orphans: [Teardown] = []
    /// Set on a scope's remains while its teardowns run.
    var closedScope: ClosedScope?
    /// On a root: the scopes of its family whose teardowns are running.
    var closings: [DependencyID: (layer: Layer, done: Signal)] = [:]
    /// Set while its shutdown runs teardowns, and fired after them.
    var shutdownRound: Signal?
    /// Grows whenever it comes to owe a teardown.
    var teardownCount = 0
    var modules: (any ResetObserver)?
    /// On a root: what `CrosswireFactory` knows about it.
    var adapter: (any ResetObserver)?
    /// Run by a reset or a shutdown.
    var cleanups: [@Sendable () -> Void] = []
    /// Set where reaching a live value fails the test: those reported already.
    var reportedLiveValues: Set<DependencyID>?
    /// Lets the test kit run a sandbox's async factories where it can catch their failures.
    var launchTask: TaskLauncher?
  }

  let parent: Layer?
  /// For a stage, the container that it will be committed to.
  let parentContainer: Container?
  private let top: Layer?
  /// How many containers lie above. A stage has the depth of the layer that it stands in for.
  let depth: Int
  /// Holds a bootstrap's registrations until they are committed to its parent.
  let isStage: Bool

  var providers: [DependencyID: Registration] = [:]
  /// The filled slots that are not in the eviction index yet.
  var unindexed: [Slot] = []
  /// The builds in progress that resolve from here.
  var pending: [any PendingValue] = []
  private(set) var extras: Extras?
  /// Whether it or a descendant may cache or build values.
  var isActive = false
  var hasAdditions = false
  /// Builds every value anew and keeps it, singletons too, leaving its ancestors untouched.
  var isSandbox = false
  /// Keeps a closed scope's values, whatever changes above. It is set before the layer is shared.
  var isRemains = false

  // These are meaningful on a root only.
  var context: InjectionContext
  var preparation = Preparation.unneeded
  var failsOnLiveValues = false
  var defaultLifetime = Lifetime.transient
  /// The test that it was made for. It is set before the layer is shared.
  var test: TestRoots?

  /// A root.
  init() {
    (parent, parentContainer, top, isStage, depth, context) = (nil, nil, nil, false, 0, .detected)
    super.init(below: nil)
    Trace.consultEnvironment()
  }

  @inline(__always)
  init(parent container: Container, stagedOn staged: Layer? = nil) {
    let parent = staged ?? container.layer
    (self.parent, parentContainer, top, context) = (parent, container, parent.root, .live)
    (isStage, depth) = (staged != nil, staged?.depth ?? parent.depth + 1)
    super.init(below: parent)
  }

  var root: Layer { top ?? self }

  var requiredExtras: Extras {
    if let extras { return extras }
    let made = Extras()
    extras = made
    return made
  }

  /// Whether this is `other` or lies below it.
  func descends(from other: Layer) -> Bool {
    var layer = self
    while layer.birth > other.birth, let parent = layer.parent { layer = parent }
    return layer === other
  }

  /// Of two layers in one chain, the one that a lookup reaches first.
  func nearer(_ other: Layer) -> Layer {
    (depth, birth) >= (other.depth, other.birth) ? self : other
  }

  func additions(_ id: DependencyID) -> [Registration] {
    hasAdditions ? extras?.additions[id] ?? [] : []
  }

  /// All that users registered here, older ones first within an id.
  var registrations: [Registration] {
    var all = [Registration](providers.values)
    for (_, additions) in extras?.additions ?? [:] { all += additions }
    return all
  }

  /// The same without the scopes that are open here.
  var wiring: [Registration] { registrations.filter { $0.id.style != .scope } }

  /// Whether a lookup that reaches this layer goes no further.
  func ends(_ read: Read) -> Bool {
    providers[read.id] != nil || read.followed.map { providers[$0] != nil } == true
  }

  /// Whether a lookup through this layer gives something else than one from above it.
  func replaces(_ read: Read) -> Bool {
    ends(read) || hasAdditions && read.ids.contains { !additions($0).isEmpty }
  }

  func replaces(anyOf ids: @autoclosure () -> Set<DependencyID>) -> Bool {
    guard !providers.isEmpty || hasAdditions else { return false }
    let ids = ids()
    guard providers.count + (extras?.additions.count ?? 0) < ids.count else {
      return ids.contains { replaces(Read($0)) }
    }
    return providers.keys.contains(where: ids.contains)
      || extras?.additions.keys.contains(where: ids.contains) == true
  }
}

/// State of a face's that a reset must clear.
package protocol ResetObserver: AnyObject {
  /// Called with no lock held.
  func forget()
}

package typealias TaskLauncher =
  @Sendable (_ operation: @escaping @Sendable () async -> Void) -> Void
