/// A ``Factory`` that takes an argument at run time. Its values are never cached.
///
/// ```swift
/// extension Container {
///   var profile: ParameterFactory<User, Profile> { self { Profile(of: $0) } }
/// }
/// let profile = Container.shared.profile(user)
/// ```
///
/// For several arguments, pass a tuple.
public struct ParameterFactory<Argument, T> {
  private var declaration: FactoryDeclaration

  init(_ declaration: FactoryDeclaration) { self.declaration = declaration }

  /// Declares a factory. `self { … }` in an extension of `Container` is short for this.
  public init(
    _ container: Container, property: StaticString = #function, fileID: StaticString = #fileID,
    _ makeDefault: @escaping (Argument) -> T
  ) {
    declaration = FactoryDeclaration(
      container, property: property, fileID: fileID, live: Self.maker(makeDefault))
  }

  /// A new value: from the nearest registration, else from the default.
  public func callAsFunction(
    _ argument: Argument, fileID: StaticString = #fileID, line: UInt = #line
  ) -> T {
    let site = CallSite(fileID: fileID, line: line)
    return declaration.step(id, of: T.self, at: site, argument: Value(argument)).valueOrStop()
  }

  /// Replaces the default in the container that this factory was read from.
  public func register(
    fileID: StaticString = #fileID, line: UInt = #line, factory: @escaping (Argument) -> T
  ) {
    declaration.container.add(
      declaration.registration(
        label, at: CallSite(fileID: fileID, line: line), maker: Self.maker(factory)))
  }

  /// Undoes this container's registration of the factory.
  public func reset() { declaration.container.forget(label.id) }

  /// Makes building the value anywhere but on the main actor fail by name.
  public var mainActor: ParameterFactory { with { $0.needsMainActor = true } }

  /// The default in tests. It outranks `autoRegister()`, and no other registration.
  public func onTest(_ makeDefault: @escaping (Argument) -> T) -> ParameterFactory {
    with { $0.doubles = .init(test: Self.maker(makeDefault), preview: $0.doubles?.preview) }
  }

  /// The default in Xcode previews. It outranks `autoRegister()`, and no other registration.
  public func onPreview(_ makeDefault: @escaping (Argument) -> T) -> ParameterFactory {
    with { $0.doubles = .init(test: $0.doubles?.test, preview: Self.maker(makeDefault)) }
  }

  private func with(_ change: (inout Defaults) -> Void) -> ParameterFactory {
    var copy = self
    change(&copy.declaration.defaults)
    return copy
  }

  private var id: DependencyID { declaration.id(((Argument) -> T).self, .argument) }
  private var label: Label { declaration.label(id, of: T.self) }

  private static func maker(_ make: @escaping (Argument) -> T) -> Maker {
    Maker(takingInput: { make($1.read()) })
  }
}

extension Container {
  /// Declares a factory that takes an argument, with this default.
  @_disfavoredOverload
  public final func callAsFunction<Argument, T>(
    property: StaticString = #function, fileID: StaticString = #fileID,
    _ makeDefault: @escaping (Argument) -> T
  ) -> ParameterFactory<Argument, T> {
    ParameterFactory(self, property: property, fileID: fileID, makeDefault)
  }

  /// Declares a factory that takes an argument and that another module implements.
  @_disfavoredOverload
  public final func promised<Argument, T>(
    property: StaticString = #function, fileID: StaticString = #fileID
  ) -> ParameterFactory<Argument, T> {
    ParameterFactory(FactoryDeclaration(self, property: property, fileID: fileID, live: nil))
  }
}
