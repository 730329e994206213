extension Flow {
  /// What keeps a registration, which is at `place`, from proving a need.
  func reason(for need: Need, mayBeServedBy registration: Registration, at place: String) -> String
  {
    if need.targets.allSatisfy({ registration.key.serves($0.key) != .yes }) {
      return registration.key.type == need.key.type && registration.key.name == need.key.name
        && !need.key.name.isUnknown
        ? "its arguments may not be of the types that \(place) takes; write them out, with 'as'"
        : "\(place) may register it, but a type or a name cannot be worked out"
    }
    if registration.isPassing { return "the override at \(place) may not cover every way here" }
    if facts.ofRegistration[registration]?.isSure == false
      || facts.made(need.targets[0].containers).count != 1
    {
      return
        "\(place) may register it, but it is not clear that this reaches the container that is asked"
    }
    let way = way(to: need, without: registration).compactMap(\.ownTitle).uniqued { $0 }
    let shown = way.count > 6 ? way.prefix(3) + ["..."] + way.suffix(2) : way
    let cause =
      waitsForScene(registration) && states[need]?.hasScene == false
      ? "; it waits for a scene"
      : skipper(of: registration)?.ownTitle.map { "; '\($0)' may end without it" }
    return "the registration at \(place) may not have run on "
      + (way.count > 1 ? "the way \(shown.asPath)" : "every way here") + (cause ?? "")
  }
}

extension Procedure {
  fileprivate var ownTitle: String? { member.flatMap { $0.unit.isModel ? nil : $0.title } }
}
