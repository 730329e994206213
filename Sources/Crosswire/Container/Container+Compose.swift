extension Container {
  /// Adds one element to the collection that `resolveAll(type)` returns.
  ///
  /// ```swift
  /// container.contribute(Tab.self) { OrdersTab(store: $0.resolve()) }
  /// ```
  ///
  /// Contributions are apart from registrations: `resolve(type)` does not see them. A child's come
  /// after its parent's. Those of modules follow the order of `requires`, however they are timed.
  public final func contribute<T>(
    _ type: T.Type, lifetime: Lifetime = .cached, fileID: StaticString = #fileID,
    line: UInt = #line,
    factory: @escaping (Container) throws -> T
  ) {
    add(
      Registration(
        Label(collectionOf: T.self), .contribution, lifetime: lifetime,
        at: CallSite(fileID: fileID, line: line), maker: Maker(factory)))
  }

  /// Adds one element that needs nothing from the container.
  ///
  /// ```swift
  /// container.contribute(Tab.self) { AccountTab() }
  /// ```
  public final func contribute<T>(
    _ type: T.Type, lifetime: Lifetime = .cached, fileID: StaticString = #fileID,
    line: UInt = #line,
    factory: @escaping () throws -> T
  ) {
    contribute(type, lifetime: lifetime, fileID: fileID, line: line) { _ in try factory() }
  }

  /// Wraps whatever provides `type`, here or in an ancestor, before or after this call.
  ///
  /// ```swift
  /// container.decorate(Mailer.self) { inner in LoggingMailer(inner) }
  /// ```
  ///
  /// The wrapper has the lifetime of what it wraps, and later decorators go around earlier ones.
  /// An override in a child is not wrapped by its parent's decorators.
  public final func decorate<T>(
    _ type: T.Type, name: String? = nil, fileID: StaticString = #fileID, line: UInt = #line,
    with decorator: @escaping (_ inner: T, Container) throws -> T
  ) {
    decorate(Label(T.self, name: name), at: CallSite(fileID: fileID, line: line), with: decorator)
  }

  /// Wraps whatever provides `type`, with a decorator that needs nothing from the container.
  ///
  /// ```swift
  /// container.decorate(Mailer.self) { LoggingMailer($0) }
  /// ```
  public final func decorate<T>(
    _ type: T.Type, name: String? = nil, fileID: StaticString = #fileID, line: UInt = #line,
    with decorator: @escaping (_ inner: T) throws -> T
  ) {
    decorate(type, name: name, fileID: fileID, line: line) { inner, _ in try decorator(inner) }
  }

  final func decorate<T>(
    _ label: Label, at site: CallSite, with decorator: @escaping (T, Container) throws -> T
  ) {
    let maker = Maker(takingInput: { try decorator($1.read(), $0) })
    add(Registration(label, .decorator, at: site, maker: maker))
  }
}
