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
/// directly in its own property. It is transient unless a modifier says otherwise.
public struct Factory<T> {
  @usableFromInline var declaration: FactoryDeclaration

  @inlinable @inline(__always)
  init(_ declaration: FactoryDeclaration) { self.declaration = declaration }

  /// Declares a factory. `self { … }` in an extension of `Container` is short for this.
  @inlinable @inline(__always)
  public init(
    _ container: Container, property: StaticString = #function, fileID: StaticString = #fileID,
    _ makeDefault: @escaping () -> T
  ) {
    declaration = FactoryDeclaration(container, property: property, fileID: fileID) {
      _, _, output in
      output.put(makeDefault())
    }
  }

  /// The value: from the nearest registration, else from the default.
  @inlinable @inline(__always)
  public func callAsFunction(fileID: StaticString = #fileID, line: UInt = #line) -> T {
    let read = read
    switch declaration.shortcut(read) {
    case .cached(let hit): return hit.take(keeping: self)
    case .call(let call): return build(call, read.id, fileID, line)
    case .none: return job(fileID, line).valueOrStop()
    }
  }

  // Functions of their own, which keeps the stack frame above small in a debug build.
  @inlinable @inline(__always)
  func build(_ call: DirectCall, _ id: DependencyID, _ fileID: StaticString, _ line: UInt) -> T {
    withUnsafePointer(to: declaration) {
      call.value(id, at: CallSite(fileID: fileID, line: line), default: $0)
    }
  }

  @inlinable @inline(__always)
  func job(_ fileID: StaticString, _ line: UInt) -> Job {
    declaration.job(read, of: T.self, at: CallSite(fileID: fileID, line: line), for: nil)
  }

  @inlinable @inline(__always)
  func answer(for property: PropertyState?, at site: @autoclosure () -> CallSite) -> Answer<T> {
    let read = read
    if let hit = declaration.cacheHit(read, for: property) {
      return .value(hit.take(keeping: self))
    }
    return .pending(declaration.job(read, of: T.self, at: site(), for: property))
  }

  @inlinable @inline(__always)
  var read: Read { Read(id, following: declaration.isPromise ? T.self : nil) }

  @inlinable @inline(__always)
  var id: DependencyID {
    DependencyID(T.self, property: declaration.property, fileID: declaration.fileID)
  }

  /// Replaces the default in the container that this factory was read from. The lifetime stays.
  public func register(
    fileID: StaticString = #fileID, line: UInt = #line, factory: @escaping () -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    let registration = declaration.registration(id, of: T.self, at: site) { _, _, output in
      output.put(factory())
    }
    if let teardown { registration.set(teardown: teardown, at: site) }
    declaration.container.add(registration)
  }

  /// Wraps the value, whether that is registered or the default.
  public func decorate(
    fileID: StaticString = #fileID, line: UInt = #line, with decorator: @escaping (_ inner: T) -> T
  ) {
    declaration.container.decorate(
      id, .factory(declaration.property), at: CallSite(fileID: fileID, line: line)
    ) { inner, _ in decorator(inner) }
  }

  /// Undoes this container's registration and decorators of the factory, and drops its cached value.
  public func reset() { declaration.reset(id) }
}

extension Factory {
  /// A new value each time: ``Lifetime/transient``.
  @inlinable public var unique: Factory { with { $0.lifetime = .transient } }
  /// One value, rebuilt for a child that replaces what it uses: ``Lifetime/cached``.
  @inlinable public var cached: Factory { with { $0.lifetime = .cached } }
  /// One value, which overrides of what it uses never reach: ``Lifetime/singleton``.
  @inlinable public var singleton: Factory { with { $0.lifetime = .singleton } }
  /// One object while someone holds it: ``Lifetime/weak``.
  @inlinable public var shared: Factory { with { $0.lifetime = .weak } }
  /// Makes building the value anywhere but on the main actor fail by name.
  @inlinable public var mainActor: Factory { with { $0.needsMainActor = true } }

  /// The default in tests. It outranks `autoRegister()`, and no other registration.
  @inlinable @inline(__always)
  public func onTest(_ makeDefault: @escaping () -> T) -> Factory {
    with { $0.test = { _, _, output in output.put(makeDefault()) } }
  }

  /// The default in Xcode previews. It outranks `autoRegister()`, and no other registration.
  @inlinable @inline(__always)
  public func onPreview(_ makeDefault: @escaping () -> T) -> Factory {
    with { $0.preview = { _, _, output in output.put(makeDefault()) } }
  }

  @inlinable @inline(__always)
  func with(_ change: (inout Defaults) -> Void) -> Factory {
    var copy = self
    change(&copy.declaration.defaults)
    return copy
  }
}

extension Container {
  /// Declares a factory with this default: `var feed: Factory<any Feed> { self { RSSFeed() } }`.
  @inlinable @inline(__always)
  public final func callAsFunction<T>(
    property: StaticString = #function, fileID: StaticString = #fileID,
    _ makeDefault: @escaping () -> T
  ) -> Factory<T> {
    Factory(self, property: property, fileID: fileID, makeDefault)
  }

  /// Declares a factory that another module implements.
  ///
  /// The app keeps the promise by registering the factory or, if `T` is a protocol, that protocol.
  /// Resolving it before then stops the program.
  @inlinable @inline(__always) @_disfavoredOverload
  public final func promised<T>(property: StaticString = #function, fileID: StaticString = #fileID)
    -> Factory<T>
  {
    Factory(FactoryDeclaration(self, property: property, fileID: fileID, live: nil))
  }

  /// Declares an optional factory, which is nil until it is registered.
  @inlinable @inline(__always)
  public final func promised<T>(property: StaticString = #function, fileID: StaticString = #fileID)
    -> Factory<T?>
  {
    Factory(self, property: property, fileID: fileID) { nil }
  }
}
