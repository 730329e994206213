extension Library {
  /// A key is a type and a name. `T?` is another key than `T`.
  static let resolver: Library = Library(
    name: "Resolver", modules: ["Resolver"], marker: "ResolverRegistering",
    advice: Advice(
      registering: "Resolver.register(NAME) { VALUE as TYPE }",
      breakingCycle: "make one of them take the next through @LazyInjected, which resolves later",
      tellingApart: "give one a 'name:'"),
    model: """
      protocol ResolverRegistering { static func registerAllServices() }
      protocol Resolving { var resolver: Resolver { get } }
      extension Resolving { var resolver: Resolver { Resolver.root } }
      protocol StoryboardResolving: Resolving {}

      @Container class Resolver {
        @Text struct Name {
          static func name(fromString text: String?) -> Name? { text }
        }
        struct Args {
          let given: Any
          func callAsFunction<T>(_ key: String = "") -> T { get() }
          func get<T>(_ key: String = "") -> T { if !#mayCast(given, to: T.self) { fatalError() }; return #unknown }
          func optional<T>(_ key: String = "") -> T? { #unknown }
        }
        static var main: Resolver = Resolver()
        static var root: Resolver = main
        static let _registered: Void = _registerAll()
        static func _registerAll() { (Resolver.self as? ResolverRegistering.Type)?.registerAllServices() }
        static var registerServices: (() -> Void)? { { _ = _registered } }
        init(child: Resolver? = nil) { #link(self, to: child) }
        init(parent: Resolver) { #link(self, to: parent) }
        func add(child: Resolver) { #link(self, to: child, name: "added") }
        func registerServices() { _ = Resolver._registered }
        static func reset() { #remove(in: main); _registerAll() }

        func register<T>(_ type: T.Type = T.self, name: Name? = nil, factory: (Resolver, Args) -> T?) -> ResolverOptions<T> {
          #register(type: type, name: name, in: self, factory: factory)
        }
        func resolve<T>(_ type: T.Type = T.self, name: Name? = nil, args: Any = nil) -> T {
          _ = Resolver._registered
          return #resolve(type: type, name: name, from: self, passing: [Args(given: #typeOf(args))])
        }
        func optional<T>(_ type: T.Type = T.self, name: Name? = nil, args: Any = nil) -> T? {
          _ = Resolver._registered
          return #resolve(type: type, name: name, from: self, absence: "nil", passing: [Args(given: #typeOf(args))])
        }
        static func register<T>(_ type: T.Type = T.self, name: Name? = nil, factory: (Resolver, Args) -> T?) -> ResolverOptions<T> {
          main.register(type, name: name, factory: factory)
        }
        static func resolve<T>(_ type: T.Type = T.self, name: Name? = nil, args: Any = nil) -> T { root.resolve(type, name: name, args: args) }
        static func optional<T>(_ type: T.Type = T.self, name: Name? = nil, args: Any = nil) -> T? { root.optional(type, name: name, args: args) }
      }
      struct ResolverOptions<Service> {
        func implements<P>(_ type: P.Type, name: Resolver.Name? = nil) -> Self {
          // It leads to the registration that has no name.
          #forward(self, type: type, name: name, ifNamed: { (all: Resolver) in all.resolve(Service.self, args: #unknown) })
          return self
        }
        func resolveProperties(_ step: (Resolver, Service, Resolver.Args) -> Void) -> Self { #note(self, finishing: step); return self }
        func scope(_ scope: Any) -> Self { self }
      }

      @propertyWrapper struct Injected<T> {
        var wrappedValue: T
        init(name: Resolver.Name? = nil, container: Resolver? = nil) { _ = (container ?? .root).resolve(T.self, name: name) }
      }
      typealias InjectedObject = Injected
      typealias InjectedStateObject = Injected
      @propertyWrapper struct OptionalInjected<T> {
        var wrappedValue: T?
        init(name: Resolver.Name? = nil, container: Resolver? = nil) { wrappedValue = (container ?? .root).optional(T.self, name: name) }
      }
      @propertyWrapper struct LazyInjected<T> {
        var name: Resolver.Name?
        var container: Resolver?
        var projectedValue: Self { self }
        var wrappedValue: T { (container ?? .root).resolve(T.self, name: name, args: #unknown) }
        init(name: Resolver.Name? = nil, container: Resolver? = nil) { self.name = name; self.container = container }
      }
      @propertyWrapper struct WeakLazyInjected<T> {
        var name: Resolver.Name?
        var container: Resolver?
        var projectedValue: Self { self }
        var wrappedValue: T? { (container ?? .root).resolve(T.self, name: name, args: #unknown) }
        init(name: Resolver.Name? = nil, container: Resolver? = nil) { self.name = name; self.container = container }
      }
      """)
}
