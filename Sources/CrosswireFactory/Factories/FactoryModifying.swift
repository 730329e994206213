import Crosswire

/// The modifiers of ``Factory`` and ``ParameterFactory``.
///
/// ```swift
/// var feed: Factory<any Feed> { self { RSSFeed() }.cached.onTest { FakeFeed() } }
/// ```
///
/// A modifier changes the container. Those in a factory's declaration are applied again each time
/// that the property is read, unless ``once()`` follows them.
public protocol FactoryModifying {
  /// The type of the argument.
  associatedtype P
  /// The type of the value.
  associatedtype T
  /// What the modifiers work on.
  var registration: FactoryRegistration<P, T> { get set }
}

extension FactoryModifying {
  /// Keeps the value in `scope`, as in `self { Cart() }.scope(.session)`.
  @discardableResult
  public func scope(_ scope: Scope) -> Self {
    var scoped = self
    scoped.registration.setScope(scope)
    return scoped
  }

  /// A new value each time, as in `self { Cart() }.unique`.
  public var unique: Self { scope(.unique) }
  /// One value for each container, as in `self { Cart() }.cached`.
  public var cached: Self { scope(.cached) }
  /// One object while someone holds it, as in `self { Cart() }.shared`.
  public var shared: Self { scope(.shared) }
  /// One value for each outermost resolve, as in `self { Cart() }.graph`.
  public var graph: Self { scope(.graph) }
  /// One value for all containers, as in `self { Cart() }.singleton`.
  public var singleton: Self { scope(.singleton) }

  /// Drops a cached value that has not been resolved for this long, as in `.cached.timeToLive(60)`.
  @discardableResult
  public func timeToLive(_ seconds: Double) -> Self { changing { $0.rare.timeToLive = seconds } }

  /// Calls `decorator` with the value at each resolve, as in `.decorator { $0.start() }`.
  @discardableResult
  public func decorator(_ decorator: @escaping @Sendable (_ instance: T) -> Void) -> Self {
    setDecorator { instance, _ in decorator(instance) }
  }

  /// The same, saying whether the value is new: `.decorator { cart, isNew in … }`.
  @discardableResult
  public func decorator(
    _ decorator: @escaping @Sendable (_ instance: T, _ instantiated: Bool) -> Void
  ) -> Self {
    setDecorator(decorator)
  }

  private func setDecorator(_ decorator: @escaping (T, Bool) -> Void) -> Self {
    let erased = Value(decorator)
    return changing { $0.rare.decorator = erased }
  }

  /// Applies the modifiers before it only the first time, so that later ones can replace them.
  ///
  /// ```swift
  /// var feed: Factory<any Feed> { self { RSSFeed() }.singleton.onTest { FakeFeed() }.once() }
  /// ```
  @discardableResult
  public func once() -> Self {
    var sealed = changing { $0.isSealed = true }
    sealed.registration.isSealed = true
    return sealed
  }

  /// Resets all or part of this factory, as in `container.feed.reset(.scope)`.
  @discardableResult
  public func reset(_ options: FactoryResetOptions = .all) -> Self {
    if options != .none { registration.reset(options) }
    return self
  }

  private func changing(_ change: (inout Options) -> Void) -> Self {
    registration.changeOptions(change)
    return self
  }
}

extension FactoryModifying where P: Hashable {
  /// Keeps one value for each argument, as in `self { Profile(of: $0) }.scopeOnParameters.cached`.
  public var scopeOnParameters: Self { changing { $0.rare.keysOnParameters = true } }
}

extension FactoryModifying {
  /// Uses `factory` in these contexts, as in `.context(.test, .preview) { FakeFeed() }`. It outranks
  /// a registration, but not an override in a child container, and leaves a cached value alone.
  @discardableResult
  public func context(_ contexts: FactoryContextType..., factory: @escaping (P) -> T) -> Self {
    let (entries, make) = (contexts.flatMap(\.entries), Value(factory))
    guard !entries.isEmpty else { return self }
    return changing { options in
      options.rare.contexts =
        options.rare.contexts.filter { !entries.contains($0.context) } + entries.map { ($0, make) }
    }
  }

  /// Uses `factory` if the process has this argument, as in `.onArg("demo") { FakeFeed() }`.
  @discardableResult
  public func onArg(_ argument: String, factory: @escaping (P) -> T) -> Self {
    context(.arg(argument), factory: factory)
  }

  /// Uses `factory` if it has one of these, as in `.onArgs(["demo", "ui-test"]) { FakeFeed() }`.
  @discardableResult
  public func onArgs(_ args: [String], factory: @escaping (P) -> T) -> Self {
    context(.args(args), factory: factory)
  }

  /// Uses `factory` in Xcode previews, as in `.onPreview { FakeFeed() }`.
  @discardableResult
  public func onPreview(factory: @escaping (P) -> T) -> Self { context(.preview, factory: factory) }

  /// Uses `factory` in tests, as in `.onTest { FakeFeed() }`.
  @discardableResult
  public func onTest(factory: @escaping (P) -> T) -> Self { context(.test, factory: factory) }

  /// Uses `factory` in debug builds, as in `.onDebug { FakeFeed() }`.
  @discardableResult
  public func onDebug(factory: @escaping (P) -> T) -> Self { context(.debug, factory: factory) }

  /// Uses `factory` in the simulator, as in `.onSimulator { FakeFeed() }`.
  @discardableResult
  public func onSimulator(factory: @escaping (P) -> T) -> Self {
    context(.simulator, factory: factory)
  }

  /// Uses `factory` outside the simulator, as in `.onDevice { FakeFeed() }`.
  @discardableResult
  public func onDevice(factory: @escaping (P) -> T) -> Self { context(.device, factory: factory) }
}
