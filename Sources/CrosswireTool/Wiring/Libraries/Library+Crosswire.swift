extension Library {
  /// `Evaluator+Ambient.swift` says which container is current, and which one answers.
  static let crosswire: Library = Library(
    name: "Crosswire",
    modules: ["Crosswire", "CrosswireFactory", "CrosswireSwiftUI", "CrosswireSystem"],
    marker: "DIResolver", moduleProtocol: "DependencyModule", convertsArguments: true,
    advice: Advice(
      registering: "container.register(SELF, NAME) { VALUE }",
      registeringKey: "container.register(key: TYPE.self) { VALUE }",
      registeringFactory: "container.TYPE.register { VALUE }",
      registeringWithArguments:
        "container.register(SELF, NAME, argument: ...) { container, argument in ... }",
      loading: "add: try await container.load(TYPE.self)",
      breakingCycle:
        "make one of them take the next through an @Injected property, which resolves later",
      tellingApart: "use 'name:', 'decorate' or 'contribute'"),
    model: factories + """
      typealias DIContainer = Container
      protocol AutoRegistering { func autoRegister() }
      protocol ModuleContainer {}
      protocol PromisedKey {}
      protocol InjectedKey: PromisedKey {}
      enum InjectionContext { case live, preview, test }
      enum Lifetime { case transient, cached, singleton, weak }
      @Text struct ContainerScope {
        static var graph: ContainerScope? { nil }
      }
      protocol DependencyModule {
        static var requires: [DependencyModule.Type] { get }
        static func register(in container: Container)
        static func start(in container: Container)
        static func stop(in container: Container)
      }
      extension DependencyModule {
        static var requires: [DependencyModule.Type] { [] }
        static func register(in container: Container) {}
        static func start(in container: Container) {}
        static func stop(in container: Container) {}
      }

      @Container protocol DIResolver {}
      extension DIResolver {
        func resolve<T>(_ type: T.Type = T.self, name: String? = nil, argument: Any...) -> T {
          #resolve(type: type, name: name, arguments: argument, from: self, orWrapped: true)
        }
        func tryResolve<T>(_ type: T.Type = T.self, name: String? = nil, argument: Any...) -> T {
          #resolve(type: type, name: name, arguments: argument, from: self, absence: "throws", orWrapped: true)
        }
        func resolveAsync<T>(_ type: T.Type = T.self, name: String? = nil, argument: Any...) -> T {
          #resolve(type: type, name: name, arguments: argument, from: self, absence: "throws", orWrapped: true, awaits: true)
        }
        func resolveIfRegistered<T>(_ type: T.Type = T.self, name: String? = nil, argument: Any...) -> T? {
          #resolve(type: type, name: name, arguments: argument, from: self, absence: "handled", orWrapped: true)
        }
        func resolveAll<T>(_ type: T.Type = T.self, name: String? = nil) -> [T] { _ = #resolve(all: type, name: name, from: self, absence: "handled") }
        func isRegistered<T>(_ type: T.Type, name: String? = nil) -> Bool { #resolve(type: type, name: name, from: self, absence: "asks") }
        func isRegistered<K>(key: K.Type) -> Bool { #resolve(key: key, from: self, absence: "asks", follows: true) }
      }

      @Container class Container: DIResolver {
        static let _app: Container = { let app = Container(); (app as? AutoRegistering)?.autoRegister(); return app }()
        static var shared: Container { _ = _app; return #current }
        static var `default`: Container { shared }
        static func bootstrap(_ configure: (Container) -> Void) { #bootstraps(); configure(self.shared) }
        static func reset() { self.shared.reset() }
        let _host: Container?
        init(parent: Container? = nil, context: Any? = nil) { #link(self, parent: parent) }
        init(_scopeOf host: Container) { _host = host; #link(self, parent: host) }
        func _made() { if #declares(self, AutoRegistering.self) { (self as? AutoRegistering)?.autoRegister() } }
        var context: InjectionContext { get { #unknown } set { if newValue != .live { #leavesLiveContext() } } }
        var values: InjectedValues { get { InjectedValues(container: self) } set {} }

        func register<T>(
          _ type: T.Type, name: String? = nil, argument: Any..., lifetime: Lifetime? = nil, scope: ContainerScope? = nil,
          isolation: Any? = nil, factory: (Container) -> T, teardown: Any? = nil
        ) {
          #register(
            type: type, name: name, argumentTypes: argument, in: self, factory: factory, lifetime: lifetime, scope: scope, finishing: teardown)
        }
        func register<T>(
          _ type: T.Type, name: String? = nil, argument: Any..., lifetime: Lifetime? = nil, scope: ContainerScope? = nil,
          isolation: Any? = nil, using initializer: Any, teardown: Any? = nil
        ) {
          #ignore(initializer)
          #register(
            type: type, name: name, argumentTypes: argument, in: self, lifetime: lifetime, scope: scope,
            factory: { container in #construct(initializer, as: type, from: container, given: argument, orWrapped: true) },
            finishing: teardown)
        }
        func register<T>(_ type: T.Type, name: String? = nil, scope: ContainerScope? = nil, instance: T, teardown: Any? = nil) {
          #register(type: type, name: name, in: self, instance: instance, finishing: teardown)
        }
        func registerAsync<T>(
          _ type: T.Type, name: String? = nil, argument: Any..., lifetime: Lifetime? = nil, scope: ContainerScope? = nil,
          isolation: Any? = nil, factory: (Container) -> T, teardown: Any? = nil
        ) {
          #register(type: type, name: name, argumentTypes: argument, in: self, factory: factory, lifetime: lifetime, scope: scope, isAsync: true, finishing: teardown)
        }
        func register<K>(
          key: K.Type, lifetime: Lifetime? = nil, scope: ContainerScope? = nil, isolation: Any? = nil,
          factory: (Container) -> K.Value, teardown: Any? = nil
        ) {
          #register(key: key, in: self, factory: factory, lifetime: lifetime, scope: scope, finishing: teardown)
        }
        func register<K>(key: K.Type, instance: K.Value, teardown: Any? = nil) { #register(key: key, in: self, instance: instance) }
        func contribute<T>(
          _ type: T.Type, name: String? = nil, lifetime: Lifetime? = nil, scope: ContainerScope? = nil, isolation: Any? = nil,
          factory: (Container) -> T, teardown: Any? = nil
        ) {
          #register(all: type, name: name, in: self, factory: factory, lifetime: lifetime)
        }
        func contribute<T>(
          _ type: T.Type, name: String? = nil, lifetime: Lifetime? = nil, scope: ContainerScope? = nil, isolation: Any? = nil,
          using initializer: Any, teardown: Any? = nil
        ) {
          #ignore(initializer)
          #register(all: type, name: name, in: self, factory: { container in #construct(initializer, as: type, from: container, given: [], orWrapped: true) }, lifetime: lifetime)
        }
        func decorate<T>(_ type: T.Type, name: String? = nil, with wrap: (T, Container) -> T) {
          #register(decorating: type, name: name, in: self, factory: wrap)
          #later { wrap(#unknown, self) }
        }
        func decorate<K>(key: K.Type, with wrap: (Any, Container) -> Any) { decorate(key, with: wrap) }
        func afterBuilding<T>(_ value: T, step: () -> Void) -> T { if #unknown { step() }; return value }
        func include(_ other: Container) { #link(self, to: other, name: "included"); #link(other, host: self) }
        func unregister<T>(_ type: T.Type, name: String? = nil) { #remove(type: type, name: name, in: self) }
        func unregister<K>(key: K.Type) { #remove(key: key, in: self) }
        func resetCache(_ type: Any? = nil, key: Any? = nil, name: String? = nil) {}
        func resetCaches() {}
        func reset() {
          // Its modules stop while it still has its registrations.
          _ = #resolve(module: #unknown, from: self, absence: "handled")
          #remove(in: self)
          if self === Container._app { (self as? AutoRegistering)?.autoRegister() } else { _made() }
        }
        func shutdown(timeLimit: Any? = nil) { reset() }

        func callAsFunction<T>(property key: String = #function, _ make: () -> T, teardown: Any? = nil) -> Factory<T> { Factory(self, key: key, make) }
        func promised<T>(property key: String = #function) -> Factory<T> { Factory(self, key: key, nil) }

        @Load func load(_ module: DependencyModule.Type) {
          // `#available` makes it likely, and not sure, that the replacement comes before the load.
          if let other = #replacement(module), #available(*) { return load(other) }
          let required = module.requires
          for other in required { #requires(module, other) }
          preload(required)
          withCurrent { module.register(in: self); module.start(in: self) }
          #register(module: module, in: self, factory: { module.stop(in: self) })
          // Any other container may end unseen.
          if self !== Container._app { #later { module.stop(in: self) } }
        }
        func replace(_ module: DependencyModule.Type, with other: DependencyModule.Type) { #replace(module, with: other) }
        func preload(_ modules: [DependencyModule.Type]) {
          // They start concurrently, so each may come first.
          for module in modules { if #unknown { load(module) } }
          for module in modules { load(module) }
        }
        func isLoaded(_ module: Any) -> Bool { #resolve(module: module, from: self, absence: "asks") }

        func open(_ scope: ContainerScope, _ configure: ((Container) -> Void)? = nil) -> Container {
          #remove(link: scope, in: self)
          if let _host { #remove(link: scope, in: _host, sure: false) }
          let child = Container(_scopeOf: self)
          #register(opening: scope, in: child)
          configure?(child)
          #link(self, to: child, name: scope)
          return child
        }
        func close(_ scope: ContainerScope, timeLimit: Any? = nil) -> [Error] {
          #remove(link: scope, in: self)
          if let _host { #remove(link: scope, in: _host, sure: false) }
        }
        func isOpen(_ scope: ContainerScope) -> Bool { #resolve(opening: scope, from: self, absence: "asks") }
        func withScope<R>(_ scope: ContainerScope, _ work: (Container) -> R) -> R {
          let child = _Request(of: self, scope)
          #register(opening: scope, in: child)
          return #under(child) { work(child) }
        }
        func withCurrent<R>(_ work: () -> R) -> R { #under(self) { work() } }
      }
      @Temporary @Request class _Request: Container { init(of parent: Container, _ scope: ContainerScope) { #link(self, parent: parent) } }
      @Temporary class _Override: Container {}
      extension Factory {
        var isRegistered: Bool { #resolve(slot: key, from: container, default: make, absence: "asks") }
        var mainActor: Self { self }
        func scope(_ scope: ContainerScope?) -> Self { #note(key, scope: scope); return self }
        func teardown(_ step: Any) -> Self { self }
        func decorate(with wrap: Any) {}
        func resetCache() {}
        init(_ container: Any, property: String, _ make: (() -> T)?) { self.init(container, key: property, make) }
        func onTest(_ make: Any) -> Self { onTest(factory: make) }
        func onPreview(_ make: Any) -> Self { onPreview(factory: make) }
      }

      @Bag struct InjectedValues {
        let container: Container
        subscript<K>(key: K.Type) -> K.Value {
          get { #resolve(key: key, from: container, live: InjectedKey.self, follows: true) }
          set { #register(key: key, in: container, instance: newValue) }
        }
      }
      func withInjectedValues<R>(_ override: (InjectedValues) -> Void, operation: () -> R) -> R {
        _ = Container.shared
        let child = _Override(parent: #reader)
        override(child.values)
        return #under(child) { operation() }
      }
      func _read<T>(from container: Container?, _ read: (Container) -> T) -> T {
        _ = Container.shared
        guard let container else { return read(#reader) }
        return #from(container) { read(container) }
      }
      @propertyWrapper struct Injected<T> {
        let read: () -> T
        var wrappedValue: T { read() }
        func callAsFunction() -> T { read() }
        init(_ path: KeyPath<InjectedValues, T>, from container: Container? = nil, eager: Bool = false) {
          read = { _read(from: container) { $0.values[keyPath: path] } }
          if eager { read() }
        }
        init<C>(_ path: KeyPath<C, Factory<T>>, argument: Any..., from container: Container? = nil, eager: Bool = false) {
          read = {
            if container == nil, let module = #root(path, or: nil) { return module.shared[keyPath: path](argument) }
            return _read(from: container) { $0[keyPath: path](argument) }
          }
          if eager { read() }
        }
        init(name: String? = nil, argument: Any..., from container: Container? = nil, eager: Bool = false) {
          read = { _read(from: container) { #resolve(type: T.self, name: name, arguments: argument, from: $0, orWrapped: true, orNil: true) } }
          if eager { read() }
        }
      }
      @propertyWrapper struct InjectedModel<T> {
        let read: () -> T
        var wrappedValue: T { _ = Container.shared; return #from(#viewContainers) { read() } }
        init(_ path: KeyPath<InjectedValues, T>) { read = { Container.shared.values[keyPath: path] } }
        init(_ path: KeyPath<Container, Factory<T>>, argument: Any...) { read = { Container.shared[keyPath: path](argument) } }
        init(name: String? = nil, argument: Any...) {
          read = { #resolve(type: T.self, name: name, arguments: argument, from: Container.shared, orWrapped: true, orNil: true) }
        }
      }

      extension View {
        @Modifier func container(_ container: Container) -> Self { #viewContainers(container) }
        @Modifier func injectedValues(_ override: (InjectedValues) -> Void) -> Self {
          let child = _Override(parent: Container.shared)
          override(child.values)
          #viewContainers(child)
        }
        @Modifier func containerScope(_ scope: ContainerScope) -> Self {
          let child = _Request(of: Container.shared, scope)
          #register(opening: scope, in: child)
          #viewContainers(child)
        }
      }
      extension EnvironmentValues { var container: Container { _ = Container.shared; return #viewContainers } }
      func PreviewContainer(_ overrides: Any? = nil, content: Any) { #ignore(overrides); #ignore(content) }
      """)
}
