/// A part of the app that registers its services, and may have work to do as it starts and stops.
///
/// ```swift
/// enum Orders: DependencyModule {
///   static var requires: [any DependencyModule.Type] { [Storage.self] }
///   static func register(in container: Container) {
///     container.register(OrderBook.self, using: StoredOrderBook.init)
///   }
/// }
/// try await Container.shared.load(Orders.self)
/// ```
public protocol DependencyModule: SendableMetatype {
  /// The modules that must have started before this one registers. The default is none.
  static var requires: [any DependencyModule.Type] { get }
  /// Registers the module's services. Other threads see all of them or none.
  ///
  /// ```swift
  /// static func register(in container: Container) {
  ///   container.register(Ledger.self) { SQLLedger() }
  /// }
  /// ```
  static func register(in container: Container)
  /// Runs after `register`, with `container` current. Event subscriptions made here end when the
  /// module stops. The default does nothing.
  ///
  /// ```swift
  /// static func start(in container: Container) async throws {
  ///   _ = try await container.resolveAsync(Database.self)
  /// }
  /// ```
  static func start(in container: Container) async throws
  /// Runs at shutdown, before the modules that this one requires stop. The default does nothing.
  ///
  /// ```swift
  /// static func stop(in container: Container) async { await container.resolve(Sync.self).flush() }
  /// ```
  static func stop(in container: Container) async
}

extension DependencyModule {
  /// No modules.
  public static var requires: [any DependencyModule.Type] { [] }
  /// Does nothing.
  public static func start(in container: Container) async throws {}
  /// Does nothing.
  public static func stop(in container: Container) async {}
}

/// A module that has started, as ``Container/loadedModules`` lists it.
///
/// ```swift
/// let slowest = container.loadedModules.max { $0.startDuration < $1.startDuration }
/// ```
public struct LoadedModule: Sendable {
  /// The module, or the one that replaces it.
  public let type: any DependencyModule.Type
  /// How many seconds it took to register and start, without the modules that it requires.
  public let startDuration: Double
  /// The moment when it finished starting.
  let order = nextSerial()
}
