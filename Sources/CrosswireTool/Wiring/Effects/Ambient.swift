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
    var following: Following = .children
  }

  /// The readers whose containers a built object reads from. A key's default follows everybody, and a
  /// singleton only requests.
  enum Following { case children, requests, everybody }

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

  /// That of what a factory leaves behind, such as a task or a teardown, which reads from the value's home.
  var afterBuild: Ambient {
    guard let build else { return self }
    return Ambient(current: (build.keeper ?? build.asked).adding(build.holders))
  }

  /// The same, once it is known how its value is kept, and where it is registered.
  func keeping(_ keeping: Keeping, in containers: Value, isKeyDefault: Bool = false) -> Ambient {
    guard var build else { return self }
    if keeping != .transient {
      (build.holders, build.following) = (containers.containers, .children)
    }
    if keeping == .singleton {
      (build.keeper, build.following) = (build.holders, isKeyDefault ? .everybody : .requests)
    }
    var inner = self
    // Most factories need not be told apart from other code.
    let isApps = build.asked.isApps && (build.holders.isEmpty || build.holders.isApps)
    inner.build = current == nil && isApps && build.keeper == nil ? nil : build
    return inner
  }
}

extension Value {
  /// Only the containers that it may be, always in the same order.
  var containers: Value {
    let all = objects.filter(\.isContainer).sorted { $0.serial < $1.serial }
    var value = Value(.unknown, all.map(Thing.object))
    value.isOpen = isOpen
    return value
  }

  /// It is surely the container that a library makes for the whole app.
  var isApps: Bool { if case .object(let object) = constant { object.isApps } else { false } }
}

extension Object {
  var isApps: Bool { site?.unit.isModel == true }
  /// It is a child that is made for a piece of work.
  var isTemporary: Bool { decl.isTemporary }
  /// It is the child of a `withScope`.
  var isRequest: Bool { isTemporary && decl.hasAttribute("Request") }
}

extension TypeDecl {
  var isTemporary: Bool { isModel && hasAttribute("Temporary") }
}
