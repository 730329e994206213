/// A small program that registers and resolves in scopes, overrides, children and included containers.
/// Like a `RandomProgram`, it is an enum with a `main`.
struct RandomScopes {
  private var random: Generator
  private(set) var source: String = ""

  init(name: String, seed: UInt64) {
    random = Generator(state: seed)
    let lifetimes = [".cached", ".transient", ".singleton"]
    source = """
      import Crosswire
      enum \(name) {
        static let app = Container.shared, child = Container(parent: app), other = Container()
        static let session = ContainerScope("session"), request = ContainerScope("request")
        struct A {}; struct B { let a: A }; struct Reader { @Injected var a: A }
        struct Holder { @Injected var a: A }
        static var made: Holder!
        static func add(to c: Container) { c.register(A.self) { A() } }
        static func main() async {
          app.register(B.self, lifetime: \(random.pick(lifetimes)), using: B.init)
          app.register(Holder.self, lifetime: \(random.pick(lifetimes))) { Holder() }
          made = Holder()
          \(statements(depth: 2, given: []))
        }
      }

      """
  }

  /// `given` are the containers that the closures around them were handed or are likely to name.
  private mutating func statements(depth: Int, given: [String]) -> String {
    let changes = (0...random.number(below: 2)).map { _ in change(depth: depth, given: given) }
    return (changes + (given.isEmpty || random.chance(50) ? [need(given: given)] : [])).joined(
      separator: "\n")
  }

  private mutating func container(given: [String]) -> String {
    random.pick(["app", "app", "Container.shared", "Container.shared", "child"] + given + given)
  }

  private mutating func registration(in container: String) -> String {
    random.pick(["add(to: \(container))", "\(container).register(A.self) { A() }"])
  }

  private mutating func need(given: [String]) -> String {
    let container = container(given: given)
    return random.pick([
      "_ = \(container).resolve(A.self)", "_ = \(container).resolve(B.self)", "_ = Reader().a",
      random.pick(["_ = \(container).resolve(Holder.self).a", "_ = made.a"]),
    ])
  }

  private mutating func change(depth: Int, given: [String]) -> String {
    let own = "c\(depth)"
    switch random.number(below: depth > 0 ? 13 : 9) {
    case 0...3: return registration(in: container(given: given))
    case 4: return "app.open(session) { \(registration(in: "$0")) }"
    case 5: return "await app.close(session)"
    case 6: return "\(registration(in: "other")); app.include(other)"
    case 7: return "\(container(given: given)).unregister(A.self)"
    case 8: return "made = Holder()"
    case 9, 10:
      let inner = statements(depth: depth - 1, given: given + [own])
      return
        "await \(random.pick(["app", "Container.shared"])).withScope(request) { \(own) in\n\(inner)\n}"
    case 11:
      let override = registration(in: "$0.container")
      let inner = statements(depth: depth - 1, given: given + ["app"])
      return
        "await withInjectedValues { \(override) } operation: {\nawait Task.yield()\n\(inner)\n}"
    default:
      let inner = statements(depth: depth - 1, given: given + ["child"])
      return
        "await \(random.pick(["child", "other"])).withCurrent {\nawait Task.yield()\n\(inner)\n}"
    }
  }
}
