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
      if (forTests ? Key._TestValue.self as Any.Type : Key._PreviewValue.self) == Value.self {
        return nil
      }
      return forTests
        ? converted(Key.testValue as Key._TestValue, "testValue")
        : converted(Key.previewValue as Key._PreviewValue, "previewValue")
    }
    guard let key = self as? any InjectedKey.Type else { return nil }
    return open(key)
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
