import Baseline
import CHeap
import Crosswire
import Harness

/// One of many distinct service types.
protocol Numbered: AnyObject, SendableMetatype {
  init()
}

private final class Service<Number>: Numbered {}
private enum Zero<Rest> {}
private enum One<Rest> {}

/// 10,000 classes, each numbered in binary by its generic argument.
let manyTypes: [any Numbered.Type] = (0..<10_000).map { number in
  func type<Rest>(_: Rest.Type, _ bits: Int) -> any Numbered.Type {
    if bits == 1 { return Service<Rest>.self }
    return bits % 2 == 0 ? type(Zero<Rest>.self, bits / 2) : type(One<Rest>.self, bits / 2)
  }
  return type(Void.self, number + 16_384)
}

extension Numbered {
  static func register(in container: Container) { container.register(Self.self) { Self() } }
  static func resolve(from container: Container) { keep(container.resolve(Self.self)) }
  static func register(in baseline: Baseline) { baseline.register(Self.self, instance: Self()) }
  static func resolve(from baseline: Baseline) { keep(baseline.resolve(Self.self)) }
}

private func fill(_ container: Container, _ count: Int) {
  for type in manyTypes.prefix(count) { type.register(in: container) }
  for type in manyTypes.prefix(count) { type.resolve(from: container) }
}

func addRegistrationCases(to rounds: Rounds) {
  for count in [1000, 10_000] {
    rounds.addTimed("baseline register \(count)") {
      let baseline = Baseline()
      defer { keep(baseline) }
      return 1e9
        * seconds {
          for type in manyTypes.prefix(count) { type.register(in: baseline) }
          for type in manyTypes.prefix(count) { type.resolve(from: baseline) }
        }
    }
    rounds.addTimed("register \(count)") {
      let container = Container()
      defer { keep(container) }
      return 1e9 * seconds { fill(container, count) }
    }
  }
}

/// The heap that a registration takes once resolved, with its closure but without the service.
func bytesPerRegistration() -> Double {
  fill(Container(), manyTypes.count)
  let container = Container()
  var services: [any Numbered] = []
  services.reserveCapacity(manyTypes.count)
  let start = heap_bytes()
  for type in manyTypes { services.append(type.init()) }
  let serviceBytes = heap_bytes() - start
  fill(container, manyTypes.count)
  defer { keep((container, services)) }
  return Double(heap_bytes() - start - 2 * serviceBytes) / Double(manyTypes.count)
}
