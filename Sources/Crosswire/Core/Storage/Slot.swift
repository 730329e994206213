/// Where one container keeps the value of one registration. The engine lock guards its variables.
class Slot {
  /// At most one of these two is set.
  final var strong: Value?
  final var weak: WeakValue?
  final var inputs: Inputs?
  final var teardown: Teardown?
  /// False for singletons and key defaults, which neither overrides nor evictions reach.
  final var followsOverrides = true
  /// The builds that may fill it, linked through `nextOffered`.
  final var offered: (any PendingValue)?

  var registration: Registration { preconditionFailure("a subclass provides it") }

  final var isFilled: Bool { strong != nil || weak != nil }

  /// The inputs that count for overrides and evictions.
  final var followedInputs: Inputs? { followsOverrides ? inputs : nil }
}

/// A slot in a container that does not hold the registration.
final class GuestSlot: Slot {
  private let host: Registration

  init(for host: Registration) { self.host = host }

  override var registration: Registration { host }
}

/// What a slot held, for putting into another.
final class SavedValue {
  let registration: Registration
  let strong: Value?
  let weak: WeakValue?
  let inputs: Inputs?
  let followsOverrides: Bool
  let teardown: Teardown?

  init(_ slot: Slot, teardown: Teardown? = nil) {
    (registration, strong, weak, inputs) = (slot.registration, slot.strong, slot.weak, slot.inputs)
    (followsOverrides, self.teardown) = (slot.followsOverrides, teardown)
  }
}

/// The teardown that one value is owed. The engine lock guards its variable.
final class Teardown: @unchecked Sendable {
  let registration: Registration
  let inputs: Inputs?
  /// A value is newer than those that it was built from.
  let serial: UInt64
  private let value: () -> Value?
  private let cleanups: [@Sendable () -> Void]
  private(set) var isDue = true

  init(
    of registration: Registration, inputs: Inputs?, strong: Value?, weak: WeakValue?,
    cleanups: [@Sendable () -> Void], serial: UInt64
  ) {
    self.serial = serial
    self.cleanups = cleanups
    self.registration = registration
    self.inputs = inputs
    value = { strong ?? weak?.strong }
  }

  /// The caller holds the engine lock.
  func waive() { isDue = false }

  /// The nearest layer where one of the value's scopes is open. The caller holds the engine lock.
  func scopeHolder(from start: Layer) -> Layer? {
    guard let inputs, inputs.isScoped else { return nil }
    let scopes = inputs.ids.filter { $0.style == .scope }
    return Chain(from: start, stage: nil).first { layer in
      layer.isSandbox || scopes.contains { layer.providers[$0] != nil }
    }
  }

  /// Cleanups do nothing the second time.
  func runCleanups() {
    for cleanup in cleanups { cleanup() }
  }

  /// Does nothing the second time.
  func run() async throws {
    let action = Engine.locked {
      defer { isDue = false }
      return isDue ? registration.details?.teardown : nil
    }
    runCleanups()
    if let action, let value = value() { try await action(value) }
  }
}
