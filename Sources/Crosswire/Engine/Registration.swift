/// One call of `register`, `decorate` or `contribute`. The engine lock guards its variables.
@usableFromInline
class Registration: @unchecked Sendable {
  @usableFromInline
  enum Role: UInt8 {
    case provider, decorator, contribution
    /// Caches a key's or factory's default. It keeps no closure: a factory's captures the
    /// container that it was read from, which may be a short-lived child.
    case fallback
  }

  /// What few registrations have, kept apart so that the common one stays small.
  @usableFromInline
  final class Details {
    var label: Label?
    var teardown: ((UnsafeRawPointer) -> () async throws -> Void)?
    var asyncMaker: ((Container, Built) async throws -> Void)?
    @exclusivity(unchecked) var needsMainActor = false
    /// For a key's fallback: the key turned out to declare no double for this context.
    var isLiveDefault = false
    weak var module: ModuleRun?
    /// Sorts decorators and contributions, so that modules which start together do not race.
    var order: UInt64 = 0
  }

  private var builtPointer: UnsafeMutableRawPointer?
  @exclusivity(unchecked) fileprivate(set) final var givenValue: UnsafeMutableRawPointer?
  final let id: DependencyID
  final let valueType: Any.Type
  final let maker: Maker?
  /// The next older registration under this id in the same container.
  @exclusivity(unchecked) final var below: Registration?
  @exclusivity(unchecked) final var holder: ObjectIdentifier?
  @exclusivity(unchecked) final var details: Details?
  // Not a `CallSite`: these fields pack into three words, which saves a size class of malloc.
  private let fileID: StaticString
  final let role: Role
  final let lifetime: Lifetime
  /// Made by `autoRegister()`. Set before the registration is published.
  @exclusivity(unchecked) final var isAutomatic = false
  @exclusivity(unchecked) final var isRetired = false
  private let lineHigh: UInt8
  private let lineLow: UInt16

  @usableFromInline
  convenience init(
    _ id: DependencyID, _ label: Label?, of valueType: Any.Type, role: Role = .provider,
    lifetime: Lifetime, needsMainActor: Bool = false, at site: CallSite, maker: Maker?
  ) {
    self.init(id, valueType, role, lifetime, site, maker)
    if needsMainActor { requiredDetails.needsMainActor = true }
    if let label { requiredDetails.label = label }
  }

  @inline(__always)
  fileprivate init(
    _ id: DependencyID, _ valueType: Any.Type, _ role: Role, _ lifetime: Lifetime,
    _ site: CallSite, _ maker: Maker?
  ) {
    self.id = id
    self.valueType = valueType
    self.role = role
    self.lifetime = lifetime
    fileID = site.fileID
    lineHigh = UInt8(truncatingIfNeeded: site.line >> 16)
    lineLow = UInt16(truncatingIfNeeded: site.line)
    self.maker = maker
  }

  /// A registration of a value that exists already.
  @usableFromInline
  static func given(
    _ id: DependencyID, _ label: Label?, of type: Any.Type, value: UnsafeRawPointer,
    at site: CallSite
  ) -> Registration {
    let registration = GivenRegistration(
      id, type, .provider, .cached, site, nil)
    registration.store(value)
    if let label { registration.requiredDetails.label = label }
    return registration
  }

  /// The same registration for another container, with nothing built yet.
  final func copy() -> Registration {
    let copy: Registration
    if let givenValue {
      let given = GivenRegistration(id, valueType, role, lifetime, site, nil)
      given.store(givenValue)
      copy = given
    } else {
      copy = Registration(id, valueType, role, lifetime, site, maker)
    }
    if let details {
      copy.requiredDetails.needsMainActor = details.needsMainActor
      copy.requiredDetails.label = details.label
      copy.requiredDetails.teardown = details.teardown
      copy.requiredDetails.asyncMaker = details.asyncMaker
    }
    return copy
  }

  final var requiredDetails: Details {
    if details == nil { details = Details() }
    return details.unsafelyUnwrapped
  }

  /// The value cached in the container that holds this registration.
  @inline(__always)
  final var builtReference: Unmanaged<Built>? { AtomicField(of: self).load(Built.self) }

  final func exchangeBuilt(_ built: Built?) -> Built? { AtomicField(of: self).exchange(built) }

  /// What a decorator wraps. That of a key or a promise may be its protocol's registration.
  final var wrapped: Read { Read(id, following: id.style == .type ? nil : valueType) }

  @inline(__always)
  final var needsMainActor: Bool { details?.needsMainActor == true }

  final var isLiveDefault: Bool { details?.isLiveDefault == true }

  final var isAsync: Bool { details?.asyncMaker != nil }

  /// Unnamed types and keys pass no label, since their id says it all.
  final var label: Label {
    if let label = details?.label { return label }
    return switch id.style {
    case .key: .key(unsafeBitCast(id.subject, to: Any.Type.self))
    case .collection: .contribution(valueType)
    default: .type(valueType, name: nil)
    }
  }

  final var site: CallSite { CallSite(fileID: fileID, line: UInt(lineHigh) << 16 | UInt(lineLow)) }

  /// This registration and the older ones under its id, newest first.
  final var stack: [Registration] { Array(sequence(first: self) { $0.below }) }
}

private final class GivenRegistration: Registration, @unchecked Sendable {
  @exclusivity(unchecked) private var storage = ValueStorage()

  @inline(__always)
  func store(_ value: UnsafeRawPointer) {
    let room = storage.reserve(for: valueType)
    room.copy(valueType, from: value)
    givenValue = room
  }

  deinit { storage.release(givenValue.unsafelyUnwrapped, holding: valueType) }
}
