/// Which of Crosswire's containers are current and building around some code. Each procedure is followed
/// once for each of these that it runs under.
struct Ambient: Hashable {
  struct Build: Hashable {
    /// The container that was asked, which answers for its ancestors too.
    var asked: Value
    /// For a singleton: the container that keeps it. That answers instead, and without its scopes.
    var keeper: Value?
    /// The containers that may come to keep the value, and that its objects then read from.
    var holders: Value = .empty
    /// Its objects follow no override.
    var isPinned: Bool = false
  }

  /// `Container.shared`. Nil if that is the app's own.
  private(set) var current: Value?
  private(set) var build: Build?

  init() {}

  init(current: Value) { self.current = current.isApps ? nil : current.containers }

  var isPlain: Bool { current == nil && build == nil }

  /// That of a factory which is asked through this container.
  func building(in asked: Value) -> Ambient {
    var inner = self
    inner.build = Build(asked: asked.containers)
    return inner
  }

  /// The same, once it is known how its value is kept, and where it is registered.
  func keeping(_ keeping: Keeping, in containers: Value, isPinned: Bool = true) -> Ambient {
    guard var build else { return self }
    if keeping != .transient { (build.holders, build.isPinned) = (containers.containers, false) }
    if keeping == .singleton { (build.keeper, build.isPinned) = (containers.containers, isPinned) }
    var inner = self
    // Most factories need not be told apart from other code.
    let isApps = build.asked.isApps && (build.holders.isEmpty || build.holders.isApps)
    inner.build = current == nil && isApps && build.keeper == nil ? nil : build
    return inner
  }
}

extension Value {
  /// Only the containers that it may be.
  var containers: Value {
    var value = Value(.unknown, objects.filter(\.isContainer).map(Thing.object))
    value.isOpen = isOpen
    return value
  }

  /// It is surely the container that a library makes for the whole app.
  var isApps: Bool { if case .object(let object) = constant { object.isApps } else { false } }
}

extension Object {
  var isApps: Bool { site?.unit.isModel == true }
  /// It is a child that is made for a piece of work.
  var isTemporary: Bool { decl.isModel && decl.hasAttribute("Temporary") }
  /// It is the child of a `withScope`.
  var isRequest: Bool { isTemporary && decl.name == "_Request" }
}
