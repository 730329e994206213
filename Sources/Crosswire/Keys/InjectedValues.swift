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
    get { step(Key.self, Key.Value.self, fileID, line).valueOrStop() }
    set {
      let site = CallSite(fileID: fileID, line: line)
      container.add(Registration(Key.label, at: site, given: Value(newValue)))
    }
  }

  private func step(_ key: Any.Type, _ type: Any.Type, _ fileID: StaticString, _ line: UInt) -> Step
  {
    let memoKey = MemoKey(DependencyID(key, .key), for: property)
    let site = property?.site ?? CallSite(fileID: fileID, line: line)
    return container.rememberedStep(memoKey, at: site, label: Label(key: key, of: type)) {
      step(key, type, at: site)
    }
  }

  @inline(never)
  private func step(_ key: Any.Type, _ type: Any.Type, at site: CallSite) -> Step {
    var request = Request(Label(key: key, of: type), at: site, for: property)
    request.followedType = type
    request.keyDefaults = declaredDefaults(ofKey:)
    return request.step(in: container)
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
    set {
      precondition(newValue.container === self, "Set keys one by one, or use include(_:).")
    }
  }
}
