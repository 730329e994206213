#if canImport(SwiftUI)
  import Combine
  import Crosswire
  import CrosswireSwiftUI
  import Observation
  import SwiftUI

  /// An `ObservableObject` that is resolved once for its view's identity.
  ///
  /// ```swift
  /// @InjectedObject(\.model) var model
  /// ```
  @MainActor @propertyWrapper
  public struct InjectedObject<T: ObservableObject>: DynamicProperty {
    private let model: InjectedModel<T>

    private init(source: @escaping () -> Factory<T>) {
      model = InjectedModel(resolving: { source().resolve() })
    }

    /// Uses a factory of `Container`, as in `@InjectedObject(\.model) var model`.
    public init(_ keyPath: KeyPath<Container, Factory<T>>) {
      self.init(source: { Container.default[keyPath: keyPath] })
    }

    /// Uses a factory of another container, as in `@InjectedObject(\Services.model) var model`.
    public init<C: SharedContainer>(_ keyPath: KeyPath<C, Factory<T>>) {
      self.init(source: { C.shared[keyPath: keyPath] })
    }

    /// Uses a factory that has moved on to Crosswire's spelling, as in `@InjectedObject(\.model) var model`.
    @_disfavoredOverload
    public init(_ keyPath: KeyPath<Container, Crosswire.Factory<T>>) {
      self.init(source: { Factory(native: keyPath) })
    }

    /// Uses this object, as in `HomeView(model: InjectedObject(HomeModel()))`.
    public init(_ wrappedValue: T) { model = InjectedModel(resolving: { wrappedValue }) }

    /// The object.
    public var wrappedValue: T { model.wrappedValue }
    /// Bindings to its properties, as in `$model.query`.
    public var projectedValue: ObservedObject<T>.Wrapper {
      ObservedObject(wrappedValue: wrappedValue).projectedValue
    }
  }

  /// An `@Observable` object that is resolved once for its view's identity.
  ///
  /// ```swift
  /// @InjectedObservable(\.model) var model
  /// ```
  @available(iOS 17, macOS 14, tvOS 17, watchOS 10, *)
  @MainActor @propertyWrapper
  public struct InjectedObservable<T: Observable>: DynamicProperty {
    private let model: InjectedModel<T>

    private init(source: @escaping () -> Factory<T>) {
      model = InjectedModel(resolving: { source().resolve() })
    }

    /// Uses a factory of `Container`, as in `@InjectedObservable(\.model) var model`.
    public init(_ keyPath: KeyPath<Container, Factory<T>>) {
      self.init(source: { Container.default[keyPath: keyPath] })
    }

    /// Uses a factory of another container, as in `@InjectedObservable(\Services.model) var model`.
    public init<C: SharedContainer>(_ keyPath: KeyPath<C, Factory<T>>) {
      self.init(source: { C.shared[keyPath: keyPath] })
    }

    /// Uses a factory that has moved on to Crosswire's spelling, as in `@InjectedObservable(\.model) var model`.
    @_disfavoredOverload
    public init(_ keyPath: KeyPath<Container, Crosswire.Factory<T>>) {
      self.init(source: { Factory(native: keyPath) })
    }

    /// Uses this object, as in `HomeView(model: InjectedObservable(HomeModel()))`.
    public init(_ wrappedValue: @autoclosure @escaping () -> T) {
      model = InjectedModel(resolving: wrappedValue)
    }

    /// The object.
    public var wrappedValue: T { model.wrappedValue }
    /// Bindings to its properties, as in `$model.query`.
    public var projectedValue: Binding<T> { model.projectedValue }
  }

  extension InjectedModel {
    /// Uses a factory that is still in Factory's spelling, as in `@InjectedModel(\.model) var model`.
    @_disfavoredOverload
    public init<C: SharedContainer>(_ keyPath: KeyPath<C, Factory<Model>>) {
      self.init(resolving: { dependency(keyPath) })
    }

    /// The same for a factory of `Container`.
    @_disfavoredOverload
    public init(_ keyPath: KeyPath<Container, Factory<Model>>) {
      self.init(resolving: { dependency(keyPath) })
    }
  }
#endif
