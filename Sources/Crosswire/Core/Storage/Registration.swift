/// One call of `register`, `decorate` or `contribute`, which is also the slot for its value in the
/// container that holds it. The engine lock guards its variables.
final class Registration: Slot, @unchecked Sendable {
  enum Role: UInt8 {
    case provider, decorator, contribution
    /// Caches a key's or factory's default. It keeps no closure of a factory's: that captures the
    /// container that it was read from, which may be a short-lived child.
    case fallback
  }

  /// What few registrations have, kept apart so that the common one is quick to make.
  final class Details {
    var teardown: ((Value) async throws -> Void)?
    var asyncMaker: ((Container) async throws -> Value)?
    var keyDefaults: Defaults?
    var scope: ContainerScope?
    var argumentKey: ArgumentKey?
    var variants: [AnyHashable: Registration] = [:]
    var origin: Origin?
    var isVariant: Bool { if case .some = origin { true } else { false } }
    /// For a key's fallback: the key turned out to declare no double for this context.
    var isLiveDefault = false
    /// The module that made it.
    weak var sponsor: Sponsor?
    /// Sorts decorators and contributions, so that modules which start together do not race.
    var order: UInt64 = 0
    /// Its place among its container's decorators or contributions.
    var position = 0
  }

  let label: Label
  let site: CallSite
  let maker: Maker?
  /// A value that was registered ready-made.
  let given: Value?
  let role: Role
  let lifetime: Lifetime
  let needsMainActor: Bool
  /// Made by `autoRegister()`.
  var isAutomatic = false
  var isClassFromMainThread = false
  var isRetired = false
  var holder: ObjectIdentifier?
  private(set) var details: Details?

  init(
    _ label: Label, _ role: Role = .provider, lifetime: Lifetime = .cached,
    needsMainActor: Bool = false, at site: CallSite, maker: Maker? = nil, given: Value? = nil
  ) {
    self.label = label
    self.role = role
    self.lifetime = lifetime
    self.needsMainActor = needsMainActor
    self.site = site
    self.maker = maker
    self.given = given
  }

  override var registration: Registration { self }

  var id: DependencyID { label.id }
  var isAsync: Bool { details?.asyncMaker != nil }
  var isLiveDefault: Bool { details?.isLiveDefault == true }
  var isKeyDefault: Bool { role == .fallback && id.style == .key }
  var sponsor: Sponsor? { details?.sponsor ?? details?.origin?.registration.sponsor }

  /// A class that the main thread registered may be a main-actor class: nothing at run time tells.
  var possibleMainActorClass: Any.Type? {
    isClassFromMainThread && !isAutomatic ? label.valueType : nil
  }

  /// What a decorator wraps. That of a key or a promise may be its protocol's registration.
  var wrapped: Read? {
    role == .decorator ? Read(id, following: id.style == .type ? nil : label.valueType) : nil
  }

  var requiredDetails: Details {
    if let details { return details }
    let made = Details()
    details = made
    return made
  }

  func applying(_ defaults: Defaults?) -> Registration {
    guard let defaults, defaults.hasOptions else { return self }
    if let key = defaults.options.argumentKey { requiredDetails.argumentKey = key }
    if let scope = defaults.options.scope { requiredDetails.scope = scope }
    return self
  }

  /// The same registration for another container, with nothing built yet.
  func copy() -> Registration {
    let copy = Registration(
      label, role, lifetime: lifetime, needsMainActor: needsMainActor, at: site, maker: maker,
      given: given)
    if let details {
      copy.requiredDetails.teardown = details.teardown
      copy.requiredDetails.asyncMaker = details.asyncMaker
      copy.requiredDetails.keyDefaults = details.keyDefaults
      copy.requiredDetails.scope = details.scope
      copy.requiredDetails.order = details.order
      copy.requiredDetails.argumentKey = details.argumentKey
    }
    copy.isClassFromMainThread = isClassFromMainThread
    return copy
  }

  /// Stops the program because the registration makes no sense.
  func refuse(_ fault: String, fix: String) -> Never {
    stop("Crosswire: \(fault)\n  registered at: \(site.text)\n  to fix: \(fix)", at: site)
  }
}
