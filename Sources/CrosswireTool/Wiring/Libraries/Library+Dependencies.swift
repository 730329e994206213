extension Library {
  /// swift-dependencies, by itself or through the Composable Architecture. A key has a live value where
  /// the app links its `DependencyKey` conformance.
  static let dependencies: Library = Library(
    name: "Dependencies",
    modules: [
      "Dependencies", "DependenciesMacros", "DependenciesAdditions", "ComposableArchitecture",
      "SQLiteData", "SharingGRDB",
    ],
    marker: "DependencyValues",
    advice: Advice(
      registering: "@DependencyEntry(liveValue: ...)",
      registeringKey: "extension TYPE: DependencyKey { public static let liveValue = ... }",
      breakingCycle: "read one of them inside a closure", tellingApart: "give one a key of its own"),
    model: """
      protocol TestDependencyKey {}
      protocol DependencyKey: TestDependencyKey {}
      enum DependencyContext { case live, preview, test }
      @Container @Bag struct DependencyValues {
        static let _current = DependencyValues()
        static var live: DependencyValues { _current }
        static var preview: DependencyValues { #leavesLiveContext(); return live }
        static var test: DependencyValues { preview }
        var context: DependencyContext { get { #unknown } set { if newValue != .live { #leavesLiveContext() } } }
        subscript<K>(key: K.Type) -> K.Value {
          get { #resolve(key: key, from: DependencyValues._current, live: DependencyKey.self) }
          set { #register(key: key, in: DependencyValues._current, instance: newValue, replaces: true) }
        }
      }
      @propertyWrapper struct Dependency<T> {
        let read: () -> T
        var wrappedValue: T { read() }
        init(_ path: KeyPath<DependencyValues, T>) { read = { DependencyValues._current[keyPath: path] } }
        init<K>(_ key: K.Type) { read = { DependencyValues._current[key] } }
      }

      func prepareDependencies(_ update: (DependencyValues) -> Void) { update(._current) }
      func withDependencies<R>(_ update: (DependencyValues) -> Void, operation: () -> R) -> R {
        #providing(DependencyValues._current) { update(._current); return operation() }
      }
      func withDependencies<R>(from model: Any, _ update: (DependencyValues) -> Void, operation: () -> R) -> R {
        #underAnyOverride { withDependencies(update, operation: operation) }
      }
      func withDependencies<R>(from model: Any, operation: () -> R) -> R { #underAnyOverride { operation() } }
      typealias StoreOf<R> = Store<R.State, R.Action>
      func Store(initialState: @autoclosure () -> Any, reducer: () -> Any, withDependencies update: (DependencyValues) -> Void) -> Any {
        #providing(DependencyValues._current) { update(._current); _ = initialState(); _ = reducer() }
      }

      func Store(initialState: @autoclosure () -> Any, reducer: @autoclosure () -> Any, prepareDependencies update: (DependencyValues) -> Void) -> Any {
        #providing(DependencyValues._current) { update(._current); _ = initialState(); _ = reducer() }
      }
      extension Reducer {
        @Modifier func dependency<V>(_ path: KeyPath<DependencyValues, V>, _ value: V) -> Self {
          DependencyValues._current[keyPath: path] = value
        }
        @Modifier func dependency<K>(_ value: K) -> Self { DependencyValues._current[K.self] = value }
        @Modifier func transformDependency<V>(_ path: KeyPath<DependencyValues, V>, transform: (V) -> Void) -> Self {
          transform(DependencyValues._current[keyPath: path])
        }
      }
      """)
}
