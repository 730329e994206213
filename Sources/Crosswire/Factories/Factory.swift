/// A dependency declared as a property of the container, together with its default.
///
/// ```swift
/// extension Container {
///   var feed: Factory<any Feed> { self { RSSFeed() }.cached }
/// }
/// let feed = Container.shared.feed()
/// ```
///
/// A factory is identified by its type, its property's name and its file, so make each one
/// directly in its own property. It is transient, unless a modifier says otherwise.
public struct Factory<T> {
  package var declaration: FactoryDeclaration

  init(_ declaration: FactoryDeclaration) { self.declaration = declaration }

  /// Declares a factory. `self { … }` in an extension of `Container` is short for this.
  ///
  /// ```swift
  /// var feed: Factory<any Feed> { Factory(self) { RSSFeed() } }
  /// ```
  public init(
    _ container: Container, property: StaticString = #function, fileID: StaticString = #fileID,
    _ makeDefault: @escaping @isolated(any) () -> T
  ) {
    declaration = FactoryDeclaration(
      container, property: property, fileID: fileID, live: Maker(makeDefault))
  }

  /// The value: from the nearest registration, else from the default.
  ///
  /// ```swift
  /// let feed = container.feed()
  /// ```
  public func callAsFunction(fileID: StaticString = #fileID, line: UInt = #line) -> T {
    declaration.step(T.self, of: T.self, at: CallSite(fileID: fileID, line: line)).valueOrStop()
  }

  private var label: Label { declaration.label(T.self, of: T.self) }

  /// Replaces the default in the container that this factory was read from. The lifetime stays.
  ///
  /// ```swift
  /// container.feed.register { FakeFeed() }
  /// ```
  public func register(
    fileID: StaticString = #fileID, line: UInt = #line, factory: @escaping @isolated(any) () -> T,
    teardown: Teardown<T>? = nil
  ) {
    declaration.register(label, Maker(factory), teardown, fileID, line)
  }

  /// Wraps the value, whether that is registered or the default.
  ///
  /// ```swift
  /// container.feed.decorate { CachingFeed($0) }
  /// ```
  public func decorate(
    fileID: StaticString = #fileID, line: UInt = #line,
    with decorator: @escaping @isolated(any) (_ inner: T) -> T
  ) {
    declaration.checkName(at: CallSite(fileID: fileID, line: line))
    declaration.container.add(
      label, Policy(), .factory(Maker(takingOnly: decorator)), as: .decorator, fileID, line)
  }

  /// Undoes this container's registration and decorators of the factory, and drops its cached value.
  ///
  /// ```swift
  /// container.feed.reset()
  /// ```
  public func reset() { declaration.container.forget(label.id) }

  /// Drops the value that this container has cached, and those built from it: `container.feed.resetCache()`.
  ///
  /// ```swift
  /// container.feed.resetCache()
  /// ```
  public func resetCache() { declaration.container.evictValues(of: read) }

  /// Whether a registration replaces the default or keeps the promise: `container.feed.isRegistered`.
  public var isRegistered: Bool { declaration.container.isRegistered(read) }

  private var read: Read {
    Read(label.id, following: declaration.defaults.live == nil ? T.self : nil)
  }

  // MARK: Modifiers

  /// Builds a new value each time, as in `self { Parser() }.unique`. See ``Lifetime/transient``.
  public var unique: Factory { consuming get { with { $0.keep(.transient) } } }
  /// Keeps one value, as in `self { Inbox() }.cached`. See ``Lifetime/cached``.
  public var cached: Factory { consuming get { with { $0.keep(.cached) } } }
  /// Keeps one value for good, as in `self { Database() }.singleton`. See ``Lifetime/singleton``.
  public var singleton: Factory { consuming get { with { $0.keep(.singleton) } } }
  /// Keeps one object while something holds it, as in `self { Draft() }.shared`. See ``Lifetime/weak``.
  public var shared: Factory { consuming get { with { $0.keep(.weak) } } }
  /// Makes building the value anywhere but on the main actor fail by name.
  ///
  /// ```swift
  /// @MainActor var router: Factory<Router> { self { Router() }.mainActor }
  /// ```
  public var mainActor: Factory { consuming get { with { $0.isolation = .mainActor } } }

  /// One value while the scope is open, as in `self { Cart() }.scope(.session)`.
  ///
  /// ```swift
  /// var cart: Factory<Cart> { self { Cart() }.scope(.session) }
  /// ```
  public consuming func scope(_ scope: ContainerScope) -> Factory {
    with { $0.keep(.cached, in: scope) }
  }

  /// Runs `action` once for each value, when that is evicted or its container ends.
  ///
  /// ```swift
  /// var socket: Factory<Socket> { self { Socket() }.cached.teardown { await $0.close() } }
  /// ```
  public func teardown(_ action: @escaping (T) async throws -> Void) -> Factory {
    with { $0.policy.teardown = { try await action($0.read()) } }
  }

  /// The default in tests. It outranks `autoRegister()`, and no other registration.
  ///
  /// ```swift
  /// var feed: Factory<any Feed> { self { RSSFeed() }.onTest { FakeFeed() } }
  /// ```
  public func onTest(_ makeDefault: @escaping @isolated(any) () -> T) -> Factory {
    with { $0.test = Maker(makeDefault) }
  }

  /// The default in Xcode previews. It outranks `autoRegister()`, and no other registration.
  ///
  /// ```swift
  /// var feed: Factory<any Feed> { self { RSSFeed() }.onPreview { SampleFeed() } }
  /// ```
  public func onPreview(_ makeDefault: @escaping @isolated(any) () -> T) -> Factory {
    with { $0.preview = Maker(makeDefault) }
  }

  @inline(__always)
  private consuming func with(_ change: (Defaults) -> Void) -> Factory {
    declaration.change(change)
    return self
  }
}

extension Container {
  /// Declares a factory with this default: `var feed: Factory<any Feed> { self { RSSFeed() } }`.
  ///
  /// ```swift
  /// var feed: Factory<any Feed> { self { RSSFeed() } }
  /// ```
  public final func callAsFunction<T>(
    property: StaticString = #function, fileID: StaticString = #fileID,
    _ makeDefault: @escaping @isolated(any) () -> T
  ) -> Factory<T> {
    Factory(self, property: property, fileID: fileID, makeDefault)
  }

  /// Declares a factory that another module implements.
  ///
  /// ```swift
  /// var ledger: Factory<any Ledger> { promised() }
  /// ```
  ///
  /// The app keeps the promise by registering the factory or, if `T` is a protocol, that protocol.
  /// Resolving it before then stops the program.
  @_disfavoredOverload
  public final func promised<T>(property: StaticString = #function, fileID: StaticString = #fileID)
    -> Factory<T>
  {
    Factory(FactoryDeclaration(self, property: property, fileID: fileID, live: nil))
  }

  /// Declares an optional factory, which is nil until that factory is registered.
  ///
  /// ```swift
  /// var analytics: Factory<(any Analytics)?> { promised() }
  /// ```
  public final func promised<T>(property: StaticString = #function, fileID: StaticString = #fileID)
    -> Factory<T?>
  {
    Factory(self, property: property, fileID: fileID) { nil }
  }
}
