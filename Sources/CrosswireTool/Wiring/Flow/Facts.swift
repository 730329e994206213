/// Numbers each thing that can be true of a container: that it has a registration under some key.
struct Facts {
  private struct Fact: Hashable {
    let container: Object
    let key: Key
    /// An override makes it true, for a piece of work.
    let isPassing: Bool
    /// Of several registrations of the key, this one has run last.
    var latest: Registration?
  }

  private var numbers: [Fact: Int] = [:]
  private(set) var byContainer: [Object: [(key: Key, number: Int)]] = [:]
  /// What each registration may make true, and whether it is sure to.
  private(set) var ofRegistration: [Registration: (numbers: [Int], isSure: Bool)] = [:]
  /// For one of several registrations of a key in a container: that it has run last, and the same for all.
  private(set) var rivalries: [Registration: (own: Int, all: [Int])] = [:]
  private(set) var links: [Object: [(linked: [Object], name: Key.Name, number: Int)]] = [:]
  private(set) var passing: Bits = Bits(count: 0)
  private(set) var latest: Bits = Bits(count: 0)
  private(set) var none: Bits = Bits(count: 0)
  private(set) var all: Bits = Bits(count: 0)
  private let reach: Reachability

  init(_ reach: Reachability) {
    self.reach = reach
    for step in reach.procedures.lazy.flatMap(\.steps) {
      if case .assume(let need) = step.action {
        for container in made(need.targets[0].containers) {
          _ = add(container, need.key, isPassing: false)
        }
      }
      guard case .register(let registration) = step.action, registration.key.space.isTrusted,
        reach.runs(registration), registration.conforms != false
      else { continue }
      let containers = made(registration.containers)
      let isSure =
        registration.isSure && registration.conforms == true && containers.count == 1
        && reach.isSure(registration, toReach: containers[0])
      let own = containers.map { add($0, registration.key, isPassing: registration.isPassing) }
      ofRegistration[registration] = (own, isSure)
    }
    addRivalries()
    (none, all) = (Bits(count: numbers.count), Bits(count: numbers.count, isFull: true))
    (passing, latest) = (none, none)
    for (fact, number) in numbers {
      (passing[number], latest[number]) = (fact.isPassing, fact.latest != nil)
    }
  }

  func number(_ container: Object, _ key: Key, isPassing: Bool = false) -> Int? {
    numbers[Fact(container: container, key: key, isPassing: isPassing)]
  }

  /// Whether the bits have the key in the container, for good or through an override.
  func has(_ key: Key, in container: Object, given bits: Bits) -> Bool {
    [false, true].contains { number(container, key, isPassing: $0).map { bits[$0] } == true }
  }

  /// Those of the containers that the app makes. One that is a static dictionary is always there.
  func made(_ containers: Containers) -> [Object] {
    containers.all.filter { reach.makers[$0] != nil || $0.site == nil }
  }

  /// Whether the container is sure to have one of the keys, itself or through those that it asks.
  func finds(_ keys: [Key], in start: Object, of asked: Containers, given must: Bits) -> Bool {
    // A container that is being asked has no answer yet.
    var answers: [Object: Bool?] = [:]
    func finds(in container: Object) -> Bool? {
      if let known = answers[container] { return known }
      answers[container] = .some(nil)
      let answer =
        keys.contains { has($0, in: container, given: must) }
        || links[container, default: []].contains { link in
          guard must[link.number], asked.follows(link.name) else { return false }
          let others =
            link.linked.isEmpty ? made(Containers(.unknown, in: asked.space)) : link.linked
          let found = others.compactMap(finds)
          return !found.isEmpty && !found.contains(false)
        }
      answers[container] = answer
      return answer
    }
    return finds(in: start) == true
  }

  /// Whether each container that the need may ask is sure to have its very key.
  func serve(_ need: Need, given must: Bits) -> Bool {
    let asked = made(need.targets[0].containers)
    return need.key.isExact && !asked.isEmpty
      && asked.allSatisfy { finds([need.key], in: $0, of: need.targets[0].containers, given: must) }
  }

  func bits(of containers: [Object], where isWanted: (Key) -> Bool = { _ in true }) -> Bits {
    var bits = none
    for fact in containers.flatMap({ byContainer[$0] ?? [] }) where isWanted(fact.key) {
      bits[fact.number] = true
    }
    return bits
  }

  /// What removing a key takes away. A container that is emptied keeps its other dictionaries, and its links with no name.
  func lost(from containers: Containers, _ key: Key?) -> Bits {
    // An include's registrations are the host's own.
    let asked = made(containers).closed {
      links[$0]?.filter { key?.isDependency == true && $0.name == .included }.flatMap(\.linked)
        ?? []
    }
    return bits(of: asked) { own in
      key.map { own.isRemoved(by: $0) }
        ?? (own.space === containers.space && (own.kind != .link || own.name != .none))
    }
  }

  /// Factory's contexts and stack, and a described library's own rules, may put an earlier registration first.
  private mutating func addRivalries() {
    var groups: [Int: [Registration]] = [:]
    for (registration, (own, _)) in ofRegistration where !registration.isPassing {
      let key = registration.key
      guard [.type, .key].contains(key.kind), key.isExact, key.space.library?.isDescribed != true
      else { continue }
      for number in own { groups[number, default: []].append(registration) }
    }
    for group in groups.values
    where group.count > 1 && group.allSatisfy({ made($0.containers).count == 1 })
      && group.contains(where: { !$0.isInstance })
    {
      let all = group.map { add(made($0.containers)[0], $0.key, isPassing: false, latest: $0) }
      for (registration, own) in zip(group, all) { rivalries[registration] = (own, all) }
    }
  }

  private mutating func add(
    _ container: Object, _ key: Key, isPassing: Bool, latest: Registration? = nil
  ) -> Int {
    let fact = Fact(container: container, key: key, isPassing: isPassing, latest: latest)
    if let known = numbers[fact] { return known }
    let number = numbers.count
    numbers[fact] = number
    byContainer[container, default: []].append((key, number))
    if key.kind == .link { links[container, default: []].append((key.linked, key.name, number)) }
    return number
  }
}

extension Key {
  /// Closing a scope takes away the link to it, whatever its container.
  fileprivate func isRemoved(by other: Key) -> Bool {
    kind == .link
      ? other.kind == .link && name.mayEqual(other.name)
      : serves(other) != .no || other.serves(self) != .no
  }
}
