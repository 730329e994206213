extension Library {
  /// With SwinjectAutoregistration and SwinjectStoryboard. A key is a type, a name and the exact types
  /// of the arguments.
  static let swinject: Library = Library(
    name: "Swinject", modules: ["Swinject", "SwinjectAutoregistration", "SwinjectStoryboard"],
    marker: "ServiceEntry", moduleProtocol: "Assembly",
    advice: Advice(
      registering: "container.register(SELF, NAME) { PARAMETERS in VALUE }",
      loading: "give TYPE() to the app's Assembler",
      breakingCycle:
        "set one of them as a property in '.initCompleted', and keep it at least for the graph",
      tellingApart: "give one a 'name:'"),
    model: """
      protocol Resolver {}
      extension Resolver {
        func resolve<T>(_ type: T.Type, name: String? = nil) -> T? {
          #resolve(type: type, name: name, from: self, absence: "nil", unwrapping: ["Lazy", "Provider"])
        }
        func resolve<T, A>(_ type: T.Type, name: String? = nil, argument: A...) -> T? {
          #resolve(type: type, name: name, arguments: argument, from: self, absence: "nil", unwrapping: ["Lazy", "Provider"])
        }
        func resolve<T, A>(_ type: T.Type, name: String? = nil, arguments: A...) -> T? {
          #resolve(type: type, name: name, arguments: arguments, from: self, absence: "nil", unwrapping: ["Lazy", "Provider"])
        }
      }
      func ~> <T>(resolver: Resolver) -> T { resolver.resolve(T.self)! }
      func ~> <T>(resolver: Resolver, type: T.Type) -> T { resolver.resolve(type)! }
      func ~> <T>(resolver: Resolver, parts: (T.Type, Any)) -> T { #resolve(type: T.self, tuple: parts, from: resolver) }

      enum ObjectScope { case transient, graph, container, weak }
      @Container class Container: Resolver {
        init(
          parent: Container? = nil, defaultObjectScope: ObjectScope = .graph, behaviors: [Any] = [],
          registeringClosure: ((Container) -> Void)? = nil
        ) {
          #link(self, to: parent)
          registeringClosure?(self)
        }
        func register<T>(_ type: T.Type, name: String? = nil, factory: (Resolver) -> T) -> ServiceEntry<T> {
          #register(type: type, name: name, argumentsOf: factory, in: self, factory: factory)
        }
        func _register<T>(_ type: T.Type, factory: (Resolver) -> T, name: String? = nil, option: Any? = nil) -> ServiceEntry<T> {
          register(type, name: name, factory: factory)
        }
        func autoregister<T>(_ type: T.Type, name: String? = nil, argument: Any..., arguments: Any..., initializer: Any) -> ServiceEntry<T> {
          #ignore(initializer)
          return #register(type: type, name: name, argumentTypes: argument + arguments, in: self, factory: { resolver in
            #construct(initializer, as: type, from: resolver, given: argument + arguments, unwrapping: ["Lazy", "Provider"])
          })
        }
        func forward<T>(_ type: T.Type, name: String? = nil, to entry: Any) { #forward(entry, type: type, name: name) }
        func hasAnyRegistration<T>(of type: T.Type, name: String? = nil) -> Bool {
          #resolve(type: type, name: name, from: self, absence: "asks")
        }
        func storyboardInitCompleted<C>(_ type: C.Type, name: String? = nil, initCompleted: (Resolver, C) -> Void) {
          #later { initCompleted(self, #unknown as! C) }
        }
        func synchronize() -> Resolver { self }
        func removeAll() { #remove(in: self) }
        func resetObjectScope(_ scope: Any, serviceType: Any? = nil) {}
        func addBehavior(_ behavior: Any) { #register(in: self, sure: false) }
      }
      struct ServiceEntry<Service> {
        func inObjectScope(_ scope: ObjectScope) -> Self {
          if scope == .transient { #note(self, lifetime: "transient") }
          return self
        }
        func initCompleted(_ step: (Resolver, Service) -> Void) -> Self { #note(self, finishing: step); return self }
        func implements(_ types: Any..., name: String? = nil) -> Self {
          for type in types { #forward(self, type: type, name: name) }
          return self
        }
      }

      protocol Assembly {
        func assemble(container: Container)
        func loaded(resolver: Resolver)
      }
      extension Assembly { func loaded(resolver: Resolver) {} }
      class Assembler {
        let container: Container
        var resolver: Resolver { container }
        init(_ assemblies: [Assembly] = [], container: Container = Container()) {
          self.container = container
          apply(assemblies: assemblies)
        }
        init(_ assemblies: [Assembly], parent: Assembler?, defaultObjectScope: ObjectScope = .graph, behaviors: [Any] = []) {
          container = Container(parent: parent?.container)
          apply(assemblies: assemblies)
        }
        init(parentAssembler: Assembler?, defaultObjectScope: ObjectScope = .graph, behaviors: [Any] = []) {
          container = Container(parent: parentAssembler?.container)
        }
        convenience init(assemblies: [Assembly], container: Container = Container()) { self.init(assemblies, container: container) }
        convenience init(assemblies: [Assembly], parentAssembler: Assembler?) { self.init(assemblies, parent: parentAssembler) }
        func apply(assembly: Assembly) { apply(assemblies: [assembly]) }
        func apply(assemblies: [Assembly]) {
          for assembly in assemblies { assembly.assemble(container: container) }
          for assembly in assemblies { assembly.loaded(resolver: container) }
        }
      }

      class SwinjectStoryboard {
        static let _container = Container()
        static let _setUp: Void = setup()
        static var defaultContainer: Container { _ = _setUp; return _container }
        @objc static func setup() {}
        static func create(name: String, bundle: Any?, container: Resolver? = nil) -> Any { #unknown }
      }
      """)
}
