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
  /// The default in tests. Unless declared, it is ``previewValue``.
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
///
/// A double of another type is converted to `Value`, or else stops the test by name.
@preconcurrency
public protocol InjectedKey: PromisedKey {
  /// What the key stands for; it is inferred from `liveValue`.
  associatedtype Value
  /// The default in the real app.
  static var liveValue: Value { get }

  // These find the doubles whatever their types. One that has the double's own type would otherwise go
  // unnoticed, and a test would get the live value. `PromisedKey` cannot declare a name twice, and
  // inheriting them from a further protocol would break its conditional conformances.
  associatedtype _TestValue = Never
  associatedtype _PreviewValue = Never
  @_documentation(visibility: internal) @_disfavoredOverload
  static var testValue: _TestValue { get }
  @_documentation(visibility: internal) @_disfavoredOverload
  static var previewValue: _PreviewValue { get }
}

extension PromisedKey {
  /// The preview value.
  public static var testValue: Value {
    if let double = doubleOfAnotherType(forTests: true) { double } else { previewValue }
  }

  /// The live value.
  public static var previewValue: Value {
    if let double = doubleOfAnotherType(forTests: false) { double } else { undeclaredDouble() }
  }

  /// Returns before the next default is asked, so that a chain of keys takes less stack.
  private static func doubleOfAnotherType(forTests: Bool) -> Value? {
    func open<Key: InjectedKey>(_: Key.Type) -> Value? {
      let declared: Any.Type = forTests ? Key._TestValue.self : Key._PreviewValue.self
      guard declared != Value.self else { return nil }
      return forTests
        ? converted(Key.testValue as Key._TestValue, "testValue")
        : converted(Key.previewValue as Key._PreviewValue, "previewValue")
    }
    return (self as? any InjectedKey.Type).flatMap { open($0) }
  }

  @inline(never)
  private static func converted<Declared>(_ double: Declared, _ property: String) -> Value {
    if let value = double as? Value ?? System.convertFunction(double) { return value }
    let (given, wanted) = (typeName(Declared.self), typeName(Value.self))
    refuse(
      "'\(typeName(self)).\(property)' is a '\(given)', which is no '\(wanted)'.",
      fix: "declare it as 'static var \(property): Value'", at: Build.current?.site ?? CallSite())
  }

  static var label: Label { Label(DependencyID(self, .key), Value.self, of: self) }

  static var read: Read { Read(label.id, following: Value.self) }

  private static var live: Maker? {
    func open<Key: InjectedKey>(_: Key.Type) -> Maker { Maker { Key.liveValue } }
    return (self as? any InjectedKey.Type).map { open($0) }
  }

  static func request(at site: CallSite, for property: Property?) -> Request {
    var (request, defaults) = (Request(label, at: site, for: property), Defaults(live: live))
    defaults.test = Maker { testValue as Value }
    defaults.preview = Maker { previewValue as Value }
    defaults.policy.lifetime = .singleton
    (request.defaults, request.followedType) = (defaults, Value.self)
    return request
  }

  /// Only by arriving here does a key show that it declares no double.
  private static func undeclaredDouble() -> Value {
    if let step = stepInPlaceOfDouble() { return step.valueOrStop() }
    // A key's default does not throw.
    return try! live!.call(Container.processRoot, nil)
  }

  /// Apart from its caller, which stays on the stack while the default runs.
  @inline(never)
  private static func stepInPlaceOfDouble() -> Step? {
    let request = request(at: Build.current?.site ?? CallSite(), for: nil)
    if case let step = request.stepInPlaceOfDouble(), step != nil || live != nil { return step }
    refuse("'\(typeName(self))' has no default.", fix: "declare a 'testValue'", at: request.site)
  }
}
