extension Container {
  /// Wraps whatever provides `type`, here or in an ancestor, before or after this call.
  ///
  /// ```swift
  /// container.decorate(Mailer.self) { inner, container in LoggingMailer(inner, log: container.resolve()) }
  /// ```
  ///
  /// The wrapper has the lifetime of what it wraps, and later decorators go around earlier ones. An
  /// override in a child is not wrapped by its parent's decorators.
  public final func decorate<T>(
    _ type: T.Type, name: String? = nil, fileID: StaticString = #fileID, line: UInt = #line,
    with decorator: @escaping @isolated(any) (_ inner: T, Container) throws -> T
  ) {
    let plain = unisolated(decorator)
    let maker = Maker(on: decorator.isolation) { try plain($1!.read() as T, $0 as Container) }
    add(Label(T.self, name: name), Policy(), .factory(maker), as: .decorator, fileID, line)
  }

  /// Wraps whatever provides `type`, with a decorator that needs nothing from the container.
  ///
  /// ```swift
  /// container.decorate(Mailer.self) { LoggingMailer($0) }
  /// ```
  public final func decorate<T>(
    _ type: T.Type, name: String? = nil, fileID: StaticString = #fileID, line: UInt = #line,
    with decorator: @escaping @isolated(any) (_ inner: T) throws -> T
  ) {
    let maker = Maker(takingOnly: decorator)
    add(Label(T.self, name: name), Policy(), .factory(maker), as: .decorator, fileID, line)
  }
}
