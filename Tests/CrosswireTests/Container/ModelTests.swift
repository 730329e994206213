import Crosswire
import Testing

/// The contract's lookup, lifetime and eviction rules, written for clarity alone.
private final class ModelContainer {
  final class Recipe {
    let lifetime: Lifetime, needs: [Int], label: String
    init(_ lifetime: Lifetime, _ needs: [Int], _ label: String) {
      (self.lifetime, self.needs, self.label) = (lifetime, needs, label)
    }
  }

  struct Value { let recipe: Recipe, text: String, reads: Set<Int> }

  let parent: ModelContainer?
  var children: [ModelContainer] = []
  var recipes: [Int: Recipe] = [:]
  var values: [Value] = []

  init(parent: ModelContainer?) {
    self.parent = parent
    parent?.children.append(self)
  }

  var chain: [ModelContainer] { [self] + (parent?.chain ?? []) }

  /// Returns the value and everything that was read for it.
  func resolve(_ id: Int, builds: inout Int) -> (text: String, reads: Set<Int>) {
    guard let holder = chain.first(where: { $0.recipes[id] != nil }),
      let recipe = holder.recipes[id]
    else { return ("nil", [id]) }
    let start = recipe.lifetime == .singleton ? holder : self
    var floor = holder
    for (distance, owner) in start.chain.enumerated() {
      guard let value = owner.values.first(where: { $0.recipe === recipe }) else { continue }
      let replacer = start.chain.prefix(distance).last {
        !value.reads.isDisjoint(with: $0.recipes.keys)
      }
      guard let replacer else { return (value.text, value.reads.union([id])) }
      floor = replacer
      break
    }
    let parts = recipe.needs.map { start.resolve($0, builds: &builds) }
    builds += 1
    let text = "\(recipe.label)#\(builds)\(parts.map(\.text).joined(separator: "+"))"
    let reads = recipe.lifetime == .singleton ? [] : Set(parts.flatMap(\.reads))
    if recipe.lifetime != .transient {
      let owner = start.chain.first { $0 === floor || !reads.isDisjoint(with: $0.recipes.keys) }
      owner?.values.append(Value(recipe: recipe, text: text, reads: reads))
    }
    return (text, reads.union([id]))
  }

  func set(_ id: Int, _ recipe: Recipe?) {
    evict(id, recipes[id], isVisible: true)
    recipes[id] = recipe
  }

  private func evict(_ id: Int, _ old: Recipe?, isVisible: Bool) {
    values.removeAll { $0.recipe === old || isVisible && $0.reads.contains(id) }
    for child in children { child.evict(id, old, isVisible: isVisible && child.recipes[id] == nil) }
  }
}

@Suite struct ModelTests {
  @Test(arguments: 0..<200 as Range<UInt64>) func randomPlayAgreesWithTheModel(seed: UInt64) {
    var random = SeededGenerator(state: seed)
    let builds = Locked(0)
    var modelBuilds = 0
    var pairs = [(real: Container(), model: ModelContainer(parent: nil))]

    func register(_ real: Container, _ model: ModelContainer, step: Int) {
      let id = Int.random(in: 0..<6, using: &random)
      let needs = (0..<id).filter { _ in Int.random(in: 0..<3, using: &random) == 0 }
      let lifetime = [Lifetime.transient, .cached, .cached, .singleton].randomElement(
        using: &random)!
      model.set(id, .init(lifetime, needs, "r\(step)"))
      real.register(String.self, name: "\(id)", lifetime: lifetime) { container in
        let parts = needs.map { container.resolveIfRegistered(String.self, name: "\($0)") ?? "nil" }
        let build = builds.withLock { count in
          count += 1
          return count
        }
        return "r\(step)#\(build)\(parts.joined(separator: "+"))"
      }
    }

    func agrees(_ real: Container, _ model: ModelContainer) -> Bool {
      let id = Int.random(in: 0..<6, using: &random)
      let actual = real.resolveIfRegistered(String.self, name: "\(id)") ?? "nil"
      let expected = model.resolve(id, builds: &modelBuilds).text
      #expect(actual == expected)
      return actual == expected
    }

    for step in 0..<150 {
      let (real, model) = pairs.randomElement(using: &random)!
      switch Int.random(in: 0..<40, using: &random) {
      case 0..<9: register(real, model, step: step)
      case 9..<11 where pairs.count < 6:
        pairs.append((Container(parent: real), ModelContainer(parent: model)))
      case 11..<15:
        let scope = ModelContainer(parent: model)
        let isSame = real.withCurrent {
          withInjectedValues {
            register($0.container, scope, step: step)
          } operation: {
            agrees(.shared, scope) && agrees(.shared, scope)
          }
        }
        guard isSame else { return }
      case 15..<17: real.withCurrent { Container.bootstrap { register($0, model, step: step) } }
      case 17:
        real.reset()
        for id in model.recipes.keys { model.set(id, nil) }
        model.values = []
      case 18:
        real.resetCaches()
        model.values = []
      default: guard agrees(real, model) else { return }
      }
    }
  }
}
