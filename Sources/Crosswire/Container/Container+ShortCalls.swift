// The commonest calls, without their other parameters. A caller passes every default argument itself,
// so these make an app's wiring a fifth smaller. Their bodies use internal names, which keeps the
// optimizer from copying them into clients. The resolves are disfavored, as are those of
// `DIResolver`, so that a `resolve` of a client's own is still the one chosen.
extension Container {
  @_documentation(visibility: internal)
  public final func register<T>(
    _ type: T.Type, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container) throws -> T
  ) {
    add(Registration(byType: T.self, at: CallSite(fileID: fileID, line: line), Maker(factory)))
  }

  @_documentation(visibility: internal)
  public final func register<T>(
    _ type: T.Type, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () throws -> T
  ) {
    add(Registration(byType: T.self, at: CallSite(fileID: fileID, line: line), Maker(factory)))
  }

  @_documentation(visibility: internal) @_disfavoredOverload
  public final func resolve<T>(
    _ type: T.Type = T.self, fileID: StaticString = #fileID, line: UInt = #line
  ) -> T {
    step(T.self, name: nil, at: CallSite(fileID: fileID, line: line)).valueOrStop()
  }

  @_documentation(visibility: internal) @_disfavoredOverload
  public final func resolve<T>(fileID: StaticString = #fileID, line: UInt = #line) -> T? {
    resolve(name: nil, fileID: fileID, line: line)
  }
}
