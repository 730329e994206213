extension Library {
  /// Each factory has a default, so only one that is promised, nil or a stop needs a registration.
  static let factory: Library = Library(
    name: "Factory", modules: ["Factory", "FactoryKit"], marker: "FactoryRegistration",
    advice: factoryAdvice,
    model: factories + factorySpellings + """
      protocol AutoRegistering { func autoRegister() }
      @Container protocol ManagedContainer {}
      @Container class Container: SharedContainer { static let shared = Container(); static var $shared: _TaskLocal { _TaskLocal() } }
      extension ManagedContainer {
        func _made() { (self as? AutoRegistering)?.autoRegister() }
        func callAsFunction<T>(key: String = #function, _ make: () -> T) -> Factory<T> { Factory(self, key: key, make) }
        func promised<T>(key: String = #function) -> Factory<T?> {
          Factory(self, key: key) {
            #if DEBUG
              if !#mentions("promiseTriggersError") { fatalError() }
            #endif
            return nil
          }
        }
        func reset(options: FactoryResetOptions = .all) { if options != .scope { #remove(in: self, sure: options == .all); _made() } }
        var manager: ContainerManager { ContainerManager() }
      }
      struct ContainerManager {
        func reset(options: FactoryResetOptions = .all) { if options != .scope { pop() } }
        func pop() { #remove(in: #unknown, sure: false) }
      }
      struct _TaskLocal {
        func withValue<R>(_ other: Container, operation: () -> R) -> R {
          #providing(Container.shared) {
            #remove(in: Container.shared, sure: false)
            #link(other, to: Container.shared, sure: false)
            #link(Container.shared, to: other)
            return operation()
          }
        }
      }
      extension Factory {
        // The first version's factories were static, and had no container.
        init(scope: Any? = nil, key: String = #function, factory: () -> T) { self.init(Container.shared, key: key, factory) }
        func scope(_ scope: Any) -> Self { self }
      }
      """)

  /// Factory's spellings, over our own containers.
  static let crosswireFactory: Library = Library(
    name: "CrosswireFactory", modules: ["CrosswireFactory"], marker: "FactoryRegistration",
    base: .crosswire, advice: factoryAdvice,
    model: factorySpellings + """
      @Container protocol ManagedContainer {}
      extension Container: SharedContainer { static var $shared: _TaskLocal { _TaskLocal() } }
      struct _TaskLocal {
        func withValue<R>(_ other: Container, operation: () -> R) -> R { other.withCurrent(operation) }
      }
      extension ManagedContainer {
        func callAsFunction<T>(key: String = #function, _ make: () -> T) -> Factory<T> { Factory(self, key: key, make) }
        func promised<T>(key: String = #function) -> Factory<T> { Factory(self, key: key, nil) }
        func _made() { (self as? AutoRegistering)?.autoRegister() }
      }
      """)

  private static let factoryAdvice: Advice = Advice(
    registering: "Container.shared.register(SELF) { VALUE }",
    breakingCycle: "make one of them take the next through @LazyInjected, which resolves later")

  /// What Factory's factories and ours have in common.
  static let factories: String = """
    typealias ParameterFactory<P, T> = Factory<T>
    enum FactoryResetOptions { case all, scope }
    struct Factory<T> {
      let container: Any
      let key: String
      let make: (() -> T)?
      init(_ container: Any, key: String = #function, _ make: (() -> T)?) {
        self.container = container
        self.key = key
        self.make = make
        #note(key, type: T.self, default: make)
      }
      func callAsFunction(_ parameters: Any...) -> T { #resolve(slot: key, from: container, default: make, passing: parameters) }
      func register(factory: () -> T, teardown: Any? = nil) -> Self {
        #register(slot: key, in: container, factory: factory)
        return self
      }
      func reset(_ options: FactoryResetOptions = .all) -> Self {
        if options != .scope { #remove(slot: key, in: container, sure: options == .all) }
        return self
      }
      func onTest(factory: Any) -> Self { #ignore(factory); return self }
      func onPreview(factory: Any) -> Self { #ignore(factory); return self }
      var singleton: Self { #note(key, lifetime: "singleton"); return self }
      var cached: Self { #note(key, lifetime: "cached"); return self }
      var shared: Self { cached }
      var unique: Self { cached }
      var graph: Self { cached }
    }

    """

  private static let factorySpellings: String = """
    protocol SharedContainer: ManagedContainer { static var shared: Self { get } }
    protocol Resolving: ManagedContainer {}
    enum FactoryContextType { case arg(String), args([String]), preview, test, debug, simulator, device }
    extension ManagedContainer {
      func callAsFunction(_ transform: (Self) -> Void) { transform(self) }
      func with(_ transform: (Self) -> Void) -> Self { transform(self); return self }
      func preview(_ transform: Any) { #ignore(transform) }
      static func preview(_ transform: Any) { #ignore(transform) }
    }
    extension Resolving {
      func register<T>(_ type: T.Type = T.self, factory: () -> T) { #register(type: type, in: self, factory: factory) }
      func resolve<T>(_ type: T.Type = T.self) -> T? { #resolve(type: type, from: self, absence: "nil") }
    }
    extension Factory {
      func resolve(_ parameters: Any...) -> T { self(parameters) }
      func resolveOnMainActor(_ parameters: Any...) -> T { self(parameters) }
      func resolveOnGlobalActor(_ actor: Any, parameters: Any...) -> T { self(parameters) }
      func callAsFunction(factory: () -> T) { register(factory: factory) }
      func preview(factory: Any) { #ignore(factory) }
      func onDebug(factory: () -> T) -> Self {
        #if DEBUG
          register(factory: factory)
        #endif
        return self
      }
      func onSimulator(factory: () -> T) -> Self {
        #if targetEnvironment(simulator)
          register(factory: factory)
        #endif
        return self
      }
      func onDevice(factory: () -> T) -> Self {
        #if !targetEnvironment(simulator)
          register(factory: factory)
        #endif
        return self
      }
      func onArg(_ argument: Any, factory: () -> T) -> Self { if #unknown { register(factory: factory) }; return self }
      func onArgs(_ arguments: Any, factory: () -> T) -> Self { onArg(arguments, factory: factory) }
      func context(_ contexts: FactoryContextType..., factory: () -> T) -> Self {
        for context in contexts {
          switch context {
          case .test, .preview: #ignore(factory)
          case .debug: onDebug(factory: factory)
          case .simulator: onSimulator(factory: factory)
          case .device: onDevice(factory: factory)
          default: onArg(context, factory: factory)
          }
        }
        return self
      }
      func decorator(_ step: Any) -> Self { self }
      func timeToLive(_ seconds: Any) -> Self { self }
      func once() -> Self { self }
      var scopeOnParameters: Self { self }
    }
    func resolve<C, T>(_ path: KeyPath<C, Factory<T>>, parameter: Any? = nil) -> T { #root(path, or: Container.self).shared[keyPath: path]() }
    func dependency<C, T>(_ path: KeyPath<C, Factory<T>>, parameter: Any? = nil) -> T { resolve(path) }
    @propertyWrapper struct Injected<T> {
      var wrappedValue: T
      init<C>(_ path: KeyPath<C, Factory<T>>) { wrappedValue = resolve(path) }
      init(_ factory: Factory<T>) { wrappedValue = factory() }
    }
    @propertyWrapper struct LazyInjected<T> {
      let read: () -> T
      var wrappedValue: T { read() }
      init<C>(_ path: KeyPath<C, Factory<T>>) { read = { resolve(path) } }
      init(_ factory: Factory<T>) { read = { factory() } }
    }
    @propertyWrapper struct InjectedObject<T> {
      let read: () -> T
      var wrappedValue: T { read() }
      init<C>(_ path: KeyPath<C, Factory<T>>) { read = { resolve(path) }; #later { _ = resolve(path) } }
      init(_ value: T) { read = { value } }
    }
    typealias InjectedObservable = LazyInjected
    typealias DynamicInjected = LazyInjected
    typealias WeakLazyInjected = LazyInjected

    """
}
