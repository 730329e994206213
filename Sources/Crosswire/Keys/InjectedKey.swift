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
    func open<Key: InjectedKey>(_: Key.Type) -> Maker {
      { _, _, output in output.put(Key.liveValue) }
    }
    return (Self.self as? any InjectedKey.Type).map { open($0) }
  }

  @usableFromInline
  static func job(from container: Container?, for property: PropertyState?, at site: CallSite)
    -> Job
  {
    Job(
      Read(id, following: Value.self), .key(Self.self), of: Value.self, at: property?.site ?? site,
      from: container, for: property
    )
    .with(
      Defaults(
        live: liveMaker, test: { _, _, output in output.put(testValue) },
        preview: { _, _, output in output.put(previewValue) }, lifetime: .singleton))
  }

  @inlinable @inline(__always)
  static var id: DependencyID { DependencyID(Self.self, .key) }

  private static func undeclaredDouble() -> Value {
    if let job = jobInsteadOfLiveValue() { return job.valueOrStop() }
    return live(of: injectedKey)
  }

  /// Only by arriving here does a key show that it declares no double, and so does not outrank
  /// `autoRegister()`. If that registered something, the resolve that led here is answered by it.
  private static func jobInsteadOfLiveValue() -> Job? {
    guard let frame = ThreadState.current.frame, case .request(let asked) = frame.pointee.step,
      frame.pointee.id == id, let flight = frame.pointee.build.flight, flight.isKeyDefault
    else { return nil }
    var request = asked.pointee
    let isPromise = liveMaker == nil
    let usesLiveValue = EngineLock.hold {
      flight.registration?.details?.isLiveDefault = true
      guard isPromise || flight.chain.contains(where: { $0.ends(request.read) }) else {
        return true
      }
      Flights.spoil { $0 === flight }
      return false
    }
    guard !usesLiveValue else { return nil }
    // The frame stops being a build of its own, so the caller's build sees what is read.
    let outer = frame.pointee.parent?.pointee.build
    frame.pointee = Frame(
      parent: frame.pointee.parent, id: nil, source: nil, step: .none,
      build: Build(
        containerReference: .passUnretained(flight.requester ?? flight.container),
        flightReference: flight.parent.map(Unmanaged.passUnretained), depth: outer?.depth ?? 0,
        epoch: frame.pointee.build.epoch))
    request.defaults = nil
    return Job(request, from: flight.requester)
  }

  private static var injectedKey: any InjectedKey.Type {
    guard let key = Self.self as? any InjectedKey.Type else {
      stop("Crosswire: '\(Self.self)' declares no test, preview or live value.", at: CallSite())
    }
    return key
  }

  /// `Key` is this very type, so its `Value` is the same.
  private static func live<Key: InjectedKey>(of _: Key.Type) -> Value { Key.liveValue as! Value }
}

/// A key whose live value a test may reach. Declaring it as a `testValue` instead would outrank what
/// `autoRegister()` registers.
package protocol HarmlessInTests {}
