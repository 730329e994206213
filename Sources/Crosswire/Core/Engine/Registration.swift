/// One call of `register`, `decorate` or `contribute`.
package final class Registration: @unchecked Sendable {
  package enum Role {
    case provider, decorator, contribution
    /// Caches a key's or factory's default. It keeps no closure of a factory's: that captures the
    /// container that it was read from, which may be a short-lived child.
    case fallback
  }

  /// How the value is had.
  package enum Source {
    case instance(Value)
    /// An instance that its container must not keep alive.
    case weak(WeakValue)
    case factory(Maker)
    case asyncFactory((Container) async throws -> Value)
    /// A default.
    case none
  }

  package let label: Label
  package let site: CallSite
  package let role: Role
  package let source: Source
  let policy: Policy
  let serial = nextSerial()
  /// That of the store which holds it.
  package var rank: UInt64 = 0
  /// Sorts decorators and contributions, so that modules which start together do not race.
  var order: UInt64?
  /// In a link: the serial of the included container's registration.
  var linkedSerial: UInt64?
  /// Made by `autoRegister()`.
  package var isAutomatic = false
  var isRetired = false
  /// A failed load or bootstrap made it, so no other rollback may bring it back.
  var isRolledBack = false
  /// Once it is rolled back: what it had replaced, which comes back in its place.
  var predecessor: Registration?
  /// For a factory's fallback: the class of container that it is read through, until another reads it too.
  lazy var onlyReader: Any.Type? = label.otherType
  /// For a key's fallback: the key turned out to declare no double for this context.
  var isLiveDefault = false

  package init(
    _ label: Label, _ source: Source, _ policy: Policy, as role: Role = .provider, at site: CallSite
  ) {
    (self.label, self.source, self.policy) = (label, source, policy)
    (self.role, self.site) = (role, site)
  }

  /// It says that a scope is open or a container included, and can be taken back like any other.
  convenience init(marking id: DependencyID, holding value: Value = .void) {
    self.init(Label(id, value.type, of: nil), .instance(value), Policy(), at: CallSite())
  }

  package var id: DependencyID { label.id }
  var lifetime: Lifetime { policy.effectiveLifetime }
  package var maker: Maker? { if case .factory(let maker) = source { maker } else { nil } }
  package var isAsync: Bool { if case .asyncFactory = source { true } else { false } }
  var instance: Value? { if case .instance(let value) = source { value } else { nil } }
  /// It is the event bus's, whose subscribers a new one would cut off.
  var isLasting: Bool { label.type == Engine.shared.bus?.type }
  /// It, or what it replaced if it has been rolled back.
  var standing: Registration? { isRolledBack ? predecessor?.standing : self }
  /// The same for a registration and all the links to it.
  var origin: UInt64 { linkedSerial ?? serial }

  func key(for argument: Value) -> Entry.Argument? { policy.argumentKey.map { .key($0(argument)) } }

  /// Nil unless it is an `instance:` of an object.
  var weakened: Registration? {
    instance.flatMap(WeakValue.init).map { Registration(label, .weak($0), policy, at: site) }
  }

  /// The same registration for another store.
  package func copy() -> Registration {
    let copy = Registration(label, source, policy, as: role, at: site)
    copy.isAutomatic = isAutomatic
    return copy
  }
}
