/// A key whose live value another module supplies.
///
/// ```swift
/// enum LedgerKey: PromisedKey { typealias Value = any Ledger }
/// ```
///
/// The app keeps the promise by registering the key or, if its value is a protocol, that protocol.
/// A live process never falls back on `testValue` or `previewValue`.
@preconcurrency
public protocol PromisedKey: SendableMetatype {
  /// What the key stands for.
  associatedtype Value: Sendable
  /// The default in tests. Unless declared, it is ``previewValue``. Give it the type `Value`: one
  /// of another type is not taken for it.
  static var testValue: Value { get }
  /// The default in Xcode previews. Unless declared, it is the live value.
  static var previewValue: Value { get }
}

/// A key with a default, which every root evaluates once, with no override in force.
///
/// ```swift
/// enum StoreKey: InjectedKey {
///   static var liveValue: any Store { DiskStore() }
///   static var testValue: any Store { MemoryStore() }
/// }
/// ```
@preconcurrency
public protocol InjectedKey: PromisedKey {
  /// What the key stands for; it is inferred from `liveValue`.
  associatedtype Value
  /// The default in the real app.
  static var liveValue: Value { get }
}

extension PromisedKey {
  /// The preview value.
  public static var testValue: Value { previewValue }

  /// The live value.
  public static var previewValue: Value { undeclaredDouble() }

  /// Nil for a promise.
  static var liveMaker: Maker? {
    func open<Key: InjectedKey>(_: Key.Type) -> Maker { { _, _, output in output.put(Key.liveValue) } }
    return (Self.self as? any InjectedKey.Type).map { open($0) }
  }

  @usableFromInline
  static func resolve(from container: Container?, for property: PropertyState?, at site: CallSite) -> Value {
    Request(Read(id, following: Value.self), .key(Self.self), of: Value.self, at: site, for: property)
      .valueOrStop(
        from: container,
        defaults: Defaults(
          live: liveMaker, test: { _, _, output in output.put(testValue) },
          preview: { _, _, output in output.put(previewValue) }, lifetime: .singleton))
  }

  @inlinable @inline(__always)
  static var id: DependencyID { DependencyID(Self.self, .key) }

  /// Only by arriving here does a key show that it declares no double, and so does not outrank
  /// `autoRegister()`. If that registered something, the resolve that led here is answered by it.
  private static func undeclaredDouble() -> Value {
    let thread = ThreadState.current
    guard let frame = thread.frame, let request = frame.pointee.request, request.pointee.read.id == id,
      let flight = frame.pointee.build.flight, flight.isKeyDefault, let requester = flight.requester
    else { return liveValueOrStop(at: CallSite()) }
    let isRegistered = EngineLock.hold {
      flight.registration?.isLiveDefault = true
      let isRegistered = flight.chain.contains { $0.ends(request.pointee.read) }
      Flights.spoil { $0 === flight && (isRegistered || liveMaker == nil) }
      return isRegistered
    }
    guard isRegistered || liveMaker == nil else { return liveValueOrStop(at: request.pointee.site) }
    thread.frame = frame.pointee.parent
    defer { thread.frame = frame }
    var again = request.pointee
    again.defaults = nil
    return again.valueOrStop(from: requester)
  }

  private static func liveValueOrStop(at site: CallSite) -> Value {
    guard let liveMaker else {
      stop("Crosswire: '\(Self.self)' declares no test, preview or live value.", at: site)
    }
    do {
      return try receive(Value.self) { try liveMaker(Container.shared, nil, $0) }
    } catch {
      stop(error, at: site)
    }
  }
}

/// A key whose live value a test may reach. Declaring it as a `testValue` instead would outrank what
/// `autoRegister()` registers.
package protocol HarmlessInTests {}
