/// Tells apart the arguments of a factory that keeps one value for each.
struct ArgumentKey {
  let make: (Value) -> AnyHashable

  init<Argument: Hashable>(_: Argument.Type) { make = { AnyHashable($0.read() as Argument) } }
}

// Each argument gets a copy of the registration, a variant, which is then cached like any other.
// The caller holds the engine lock.
extension Registration {
  struct Origin {
    let registration: Registration
    let key: AnyHashable
    var slotCount = 0
  }

  var variants: [Registration] { details.map { [Registration]($0.variants.values) } ?? [] }

  /// The ids under which a value may depend on it.
  var identities: [DependencyID] { [id] + ([self] + variants).map { DependencyID(object: $0) } }

  /// The registration whose value answers this argument.
  @inline(never)
  func variant(for argument: Value) -> Registration {
    details?.argumentKey.map { variant(keyed: $0.make(argument)) } ?? self
  }

  func variant(keyed key: AnyHashable) -> Registration {
    if let known = details?.variants[key] { return known }
    let variant = copy()
    variant.requiredDetails.origin = Origin(registration: self, key: key)
    return variant
  }

  /// A variant, and its argument with it, is remembered only while some container has a slot for it.
  func countSlots(_ difference: Int) {
    guard let details, details.isVariant, var origin = details.origin else { return }
    origin.slotCount += difference
    details.origin = origin
    origin.registration.details?.variants[origin.key] = origin.slotCount > 0 ? self : nil
  }
}

extension Layer {
  /// Lets go of the arguments whose weak values are gone, each time that the guests have doubled.
  @inline(never)
  func sweepWeakVariants(_ change: inout Change) {
    guard let extras, extras.guests.count > 2 * extras.sweptCount + 16 else { return }
    for (_, slot) in extras.guests {
      guard let weak = slot.weak, slot.registration.details?.isVariant == true else { continue }
      if let value = weak.strong { change.discard(value) } else { empty(slot, &change) }
    }
    extras.sweptCount = extras.guests.count
  }
}
