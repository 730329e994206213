import Crosswire

/// One of ten dependencies. Each may need those with lower numbers, so there is no cycle.
struct Name: Hashable, CustomStringConvertible {
  enum Style { case type, key, factory, awaited }

  static let all: [Name] = (0..<10).map(Name.init)

  let number: Int

  var style: Style { number == 9 ? .awaited : [.type, .key, .factory][number % 3] }
  var description: String { "\(style)\(number)" }

  /// What a key or a factory is when nothing registers it.
  var fallback: Recipe? {
    let lifetimes: [Int: Lifetime] = [
      1: .singleton, 2: .cached, 4: .singleton, 5: .transient, 7: .singleton, 8: .weak,
    ]
    return lifetimes[number].map {
      Recipe(name: self, label: "default", lifetime: $0, needs: [Name(number: number / 2)])
    }
  }
}

/// A registration.
struct Recipe {
  let name: Name
  let label: String
  var lifetime: Lifetime
  let needs: [Name]
}

/// One step of a random sequence. Containers and properties are known by their order of creation.
enum Move {
  case register(Recipe, in: Int)
  case bootstrap([Recipe], in: Int)
  case decorate(Name, label: String, in: Int)
  case resolve(Name, in: Int)
  /// Resolves the names inside `withInjectedValues`.
  case override(Recipe, [Name], in: Int)
  case makeChild(of: Int)
  case makeProperty(Name, in: Int)
  case read(property: Int, in: Int)
  /// Loads one of three modules, which registers the recipe.
  case load(module: Int, Recipe, fails: Bool, in: Int)
  case resetFactory(Name, in: Int)
  case resetCaches(in: Int)
  case reset(in: Int)
  /// Lets go of every property, and of every value that is not cached.
  case release

  static func sequence(seed: UInt64, length: Int = 150) -> [Move] {
    var random = SeededGenerator(state: seed)
    var (containers, properties) = (1, 0)
    func pick(_ count: Int) -> Int { Int.random(in: 0..<count, using: &random) }
    func name(below limit: Int = 10) -> Name { Name.all[pick(limit)] }
    func recipe(_ label: String) -> Recipe {
      let name = name()
      let lifetimes: [Lifetime] = [.cached, .singleton, .cached, .transient, .weak]
      return Recipe(
        name: name, label: label, lifetime: lifetimes[pick(name.style == .awaited ? 2 : 5)],
        needs: Name.all[..<name.number].filter { _ in pick(name.number + 1) < 2 })
    }
    return (0..<length).map { step in
      let (place, label) = (pick(containers), "r\(step)")
      switch pick(60) {
      case 0..<10: return .register(recipe(label), in: place)
      case 10..<12: return .bootstrap([recipe(label + "a"), recipe(label + "b")], in: place)
      case 12..<14: return .decorate(name(below: 9), label: "d\(step)", in: place)
      case 14..<18: return .override(recipe(label), [name(), name(), name()], in: place)
      case 18..<20 where containers < 6:
        containers += 1
        return .makeChild(of: place)
      case 20..<22:
        properties += 1
        return .makeProperty(name(below: 9), in: place)
      case 22..<30 where properties > 0: return .read(property: pick(properties), in: place)
      case 30..<32: return .load(module: pick(3), recipe(label), fails: pick(2) == 0, in: place)
      case 32: return .resetFactory(Name(number: 2 + 3 * pick(3)), in: place)
      case 33: return .resetCaches(in: place)
      case 34: return .reset(in: place)
      case 35:
        properties = 0
        return .release
      default: return .resolve(name(), in: place)
      }
    }
  }
}
