/// Finds a key's `testValue` and `previewValue` whatever their types. Without it, one that has the
/// double's own type would go unnoticed, and a test would get the live value.
public protocol _KeyDoubles: SendableMetatype {
  associatedtype _TestValue = Never
  associatedtype _PreviewValue = Never
  static var testValue: _TestValue { get }
  static var previewValue: _PreviewValue { get }
}

extension _KeyDoubles {
  fileprivate static var declaredTestValue: _TestValue { testValue }
  fileprivate static var declaredPreviewValue: _PreviewValue { previewValue }
}

/// A key whose live value another module supplies.
///
/// ```swift
/// enum LedgerKey: PromisedKey { typealias Value = any Ledger }
/// ```
///
/// The app keeps the promise by registering the key or, if its value is a protocol, that protocol.
/// A live process never falls back on `testValue` or `previewValue`.
@preconcurrency
public protocol PromisedKey: _KeyDoubles, SendableMetatype {
  /// What the key stands for.
  associatedtype Value: Sendable
  /// The default in tests. Unless declared, it is ``previewValue``. One of a type that does not
  /// convert to `Value` stops the test by name.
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
  public static var testValue: Value {
    _TestValue.self == Value.self ? previewValue : converted(declaredTestValue, "testValue")
  }

  /// The live value.
  public static var previewValue: Value {
    _PreviewValue.self == Value.self
      ? undeclaredDouble() : converted(declaredPreviewValue, "previewValue")
  }

  @inline(never)
  private static func converted<Declared>(_ double: Declared, _ property: String) -> Value {
    if let value = double as? Value ?? System.convertFunction(double) { return value }
    stop(
      """
      Crosswire: '\(typeName(self)).\(property)' is a '\(typeName(Declared.self))', which is no '\(typeName(Value.self))'.
        to fix: declare it as 'static var \(property): Value'
      """, at: Build.current(on: .current)?.site ?? CallSite())
  }

  static var label: Label { Label(key: Self.self, of: Value.self) }

  /// Nil for a promise.
  fileprivate static var liveMaker: Maker? {
    func open<Key: InjectedKey>(_: Key.Type) -> Maker { Maker { Key.liveValue } }
    return (Self.self as? any InjectedKey.Type).map { open($0) }
  }

  /// Only by arriving here does a key show that it declares no double.
  private static func undeclaredDouble() -> Value {
    guard let flight = flightThatGivesWay else { return live(of: injectedKey) }
    return flight.resolveAgain()
  }

  private static var flightThatGivesWay: Flight? {
    Flight.givingWay(toRegistrationsOf: label, isPromise: !(self is any InjectedKey.Type))
  }

  private static var injectedKey: any InjectedKey.Type {
    guard let key = self as? any InjectedKey.Type else {
      stop(
        "Crosswire: '\(typeName(self))' declares no test, preview or live value.", at: CallSite())
    }
    return key
  }

  /// `Key` is this very type, so its `Value` is the same.
  private static func live<Key: InjectedKey>(of _: Key.Type) -> Value { Key.liveValue as! Value }
}

/// `key` comes from `PromisedKey.label`, so the cast holds.
func declaredDefaults(ofKey key: Any.Type) -> Defaults {
  func open<Key: PromisedKey>(_: Key.Type) -> Defaults {
    var defaults = Defaults(live: Key.liveMaker, lifetime: .singleton)
    defaults.options = .init(
      test: Maker { () -> Key.Value in Key.testValue },
      preview: Maker { () -> Key.Value in Key.previewValue })
    return defaults
  }
  let key = key as! any PromisedKey.Type
  return open(key)
}
