/// A container's keys, as properties.
///
/// ```swift
/// extension InjectedValues {
///   var store: any Store {
///     get { self[StoreKey.self] }
///     set { self[StoreKey.self] = newValue }
///   }
/// }
/// ```
///
/// It is a view: setting a property registers the value in ``container`` at once.
public struct InjectedValues: Sendable {
  private let property: Property?

  init(_ container: Container) { (self.container, property) = (container, nil) }

  @usableFromInline
  init(for property: Property) { (container, self.property) = (property.source, property) }

  /// The container that these values come from. Through `@Injected(\.container)`, the one that the
  /// object belongs to.
  public let container: Container

  /// The key's value: the nearest registration of the key or of its protocol, else its default.
  ///
  /// ```swift
  /// let store = container.values[StoreKey.self]
  /// ```
  @preconcurrency
  public subscript<Key: PromisedKey>(
    key: Key.Type, fileID fileID: StaticString = #fileID, line line: UInt = #line
  ) -> Key.Value {
    get { step(key, at: property?.site ?? CallSite(fileID: fileID, line: line)).valueOrStop() }
    set { container.add(Key.label, Policy(), .instance(Value(newValue)), fileID, line) }
  }

  private func step<Key: PromisedKey>(_ key: Key.Type, at site: CallSite) -> Step {
    if let value = container.remembered(DependencyID(Key.self, .key), for: property) {
      return .value(value)
    }
    return Key.request(at: site, for: property).step(in: container)
  }
}

extension Container {
  /// This container's keys, to read or to set.
  ///
  /// ```swift
  /// container.values.store = MemoryStore()
  /// ```
  public final var values: InjectedValues {
    get { InjectedValues(self) }
    // Setting a key registers it here directly, so there is nothing to write back.
    set { precondition(newValue.container === self, "Set keys one by one, or use include(_:).") }
  }
}
