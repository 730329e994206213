import Crosswire

/// Plays moves on real containers. A value's text says which build made it, and from what.
final class RealWorld: @unchecked Sendable {
  // One move runs at a time, and nothing else touches these.
  private var containers: [Container] = [Container()]
  private var properties: [() -> Node?] = []
  private var alive: [Node] = []
  private var builds = 0
  fileprivate var nextModule: (recipe: Recipe, fails: Bool)?

  @TaskLocal fileprivate static var current: RealWorld?

  func play(_ move: Move) async -> String {
    await Self.$current.withValue(self) {
      await containers[0].withCurrent { await perform(move) ?? "" }
    }
  }

  private func perform(_ move: Move) async -> String? {
    switch move {
    case .register(let recipe, let place): register(recipe, in: containers[place])
    case .bootstrap(let recipes, let place): bootstrap(recipes, in: containers[place])
    case .decorate(let name, let label, let place): decorate(name, label, in: containers[place])
    case .resolve(let name, let place): return await awaited(name, in: containers[place])
    case .override(let recipe, let names, let place):
      return await containers[place].withCurrent {
        await withInjectedValues {
          register(recipe, in: $0.container)
        } operation: {
          var texts: [String] = []
          for name in names { texts.append(await awaited(name, in: .shared)) }
          return texts.joined(separator: " ")
        }
      }
    case .makeChild(let place): containers.append(Container(parent: containers[place]))
    case .makeProperty(let name, let place):
      properties.append(property(name, in: containers[place]))
    case .read(let index, let place): return read(index, in: containers[place])
    case .load(let number, let recipe, let fails, let place):
      nextModule = (recipe, fails)
      let modules: [any DependencyModule.Type] = [Part<A>.self, Part<B>.self, Part<C>.self]
      return (try? await containers[place].load(modules[number])) == nil ? "failed" : "loaded"
    case .resetFactory(let name, let place): containers[place].factory(name).reset()
    case .open(let scope, let place): containers[place].open(ContainerScope("\(scope)"))
    case .close(let scope, let place): await containers[place].close(ContainerScope("\(scope)"))
    case .unregister(let name, let place): containers[place].unregister(Node.self, name: "\(name)")
    case .resetCache(let name, let place): resetCache(name, in: containers[place])
    case .resetCaches(let place): containers[place].resetCaches()
    case .reset(let place): containers[place].reset()
    case .release: (properties, alive) = ([], [])
    }
    return nil
  }

  fileprivate func build(_ recipe: Recipe, in container: Container) -> Node {
    let parts = recipe.needs.map { text($0, in: container) }
    builds += 1
    return node("\(recipe.label)#\(builds)(\(parts.joined(separator: " ")))")
  }

  private func node(_ text: String) -> Node {
    alive.append(Node(text: text))
    return alive[alive.count - 1]
  }

  fileprivate func register(_ recipe: Recipe, in container: Container) {
    let make: (Container) -> Node = { [unowned self] in build(recipe, in: $0) }
    let (name, lifetime) = ("\(recipe.name)", recipe.lifetime)
    func register<Key: NodeKey>(_: Key.Type) {
      container.register(key: Key.self, lifetime: lifetime, factory: make)
    }
    if let scope = recipe.scope {
      return container.register(
        Node.self, name: name, scope: ContainerScope("\(scope)"), factory: make)
    }
    switch recipe.name.style {
    case .type: container.register(Node.self, name: name, lifetime: lifetime, factory: make)
    case .key: register(recipe.name.key)
    case .factory:
      container.factory(recipe.name).lasting(lifetime).register { [unowned container] in
        make(container)
      }
    case .awaited:
      container.registerAsync(Node.self, name: name, lifetime: lifetime) { container in
        await Task.yield()
        return make(container)
      }
    }
  }

  private func bootstrap(_ recipes: [Recipe], in container: Container) {
    container.withCurrent {
      Container.bootstrap { for recipe in recipes { register(recipe, in: $0) } }
    }
  }

  private func decorate(_ name: Name, _ label: String, in container: Container) {
    let wrap: (Node) -> Node = { [unowned self] in node("\(label)[\($0.text)]") }
    func decorate<Key: NodeKey>(_: Key.Type) { container.decorate(key: Key.self, with: wrap) }
    switch name.style {
    case .type, .awaited: container.decorate(Node.self, name: "\(name)", with: wrap)
    case .key: decorate(name.key)
    case .factory: container.factory(name).decorate(with: wrap)
    }
  }

  private func resetCache(_ name: Name, in container: Container) {
    func reset<Key: NodeKey>(_: Key.Type) { container.resetCache(key: Key.self) }
    switch name.style {
    case .type, .awaited: container.resetCache(Node.self, name: "\(name)")
    case .key: reset(name.key)
    case .factory: container.factory(name).resetCache()
    }
  }

  private func text(_ name: Name, in container: Container) -> String {
    func value<Key: NodeKey>(_: Key.Type) -> Node { container.values[Key.self] }
    return switch name.style {
    case .type, .awaited: (try? container.tryResolve(Node.self, name: "\(name)"))?.text ?? "nil"
    case .key: value(name.key).text
    case .factory: container.factory(name)().text
    }
  }

  private func awaited(_ name: Name, in container: Container) async -> String {
    guard name.style == .awaited else { return text(name, in: container) }
    return (try? await container.resolveAsync(Node.self, name: "\(name)"))?.text ?? "nil"
  }

  private func property(_ name: Name, in container: Container) -> () -> Node? {
    container.withCurrent {
      switch name.style {
      case .type, .awaited: Injected<Node?>(name: "\(name)").callAsFunction
      case .key: Injected(\InjectedValues.[name]).callAsFunction
      case .factory: Injected(\Container.[name]).callAsFunction
      }
    }
  }

  private func read(_ property: Int, in container: Container) -> String {
    container.withCurrent { properties[property]()?.text ?? "nil" }
  }
}

private final class Node: Sendable {
  let text: String
  init(text: String) { self.text = text }
}

private protocol Letter { static var index: Int { get } }
private enum A: Letter { static let index = 0 }
private enum B: Letter { static let index = 1 }
private enum C: Letter { static let index = 2 }

private protocol NodeKey: InjectedKey where Value == Node {}

private enum LetterKey<Which: Letter & Sendable>: NodeKey {
  static var liveValue: Node {
    RealWorld.current!.build(Name(number: 1 + 3 * Which.index).fallback!, in: .shared)
  }
}

private enum Part<Which: Sendable>: DependencyModule {
  static func register(in container: Container) {
    RealWorld.current!.register(RealWorld.current!.nextModule!.recipe, in: container)
  }

  static func start(in container: Container) throws {
    if RealWorld.current!.nextModule!.fails { throw CancellationError() }
  }
}

extension Name {
  fileprivate var key: any NodeKey.Type {
    [LetterKey<A>.self, LetterKey<B>.self, LetterKey<C>.self][number / 3]
  }
}

extension InjectedValues {
  fileprivate subscript(name: Name) -> Node {
    func value<Key: NodeKey>(_: Key.Type) -> Node { self[Key.self] }
    return value(name.key)
  }
}

extension Container {
  fileprivate subscript(name: Name) -> Factory<Node> { factory(name) }

  fileprivate func factory(_ name: Name) -> Factory<Node> {
    let recipe = name.fallback!
    let properties: [StaticString] = ["a", "b", "c"]
    return Factory(self, property: properties[name.number / 3]) {
      RealWorld.current!.build(recipe, in: self)
    }.lasting(recipe.lifetime)
  }
}

extension Factory {
  fileprivate func lasting(_ lifetime: Lifetime) -> Factory {
    switch lifetime {
    case .transient: unique
    case .cached: cached
    case .singleton: singleton
    case .weak: shared
    }
  }
}
