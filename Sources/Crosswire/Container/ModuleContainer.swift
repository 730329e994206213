/// A subclass of ``Container`` with one well-known instance, in which a module keeps its dependencies.
///
/// ```swift
/// final class Payments: Container, ModuleContainer, @unchecked Sendable {
///   static let shared = Payments()
///   var gateway: Factory<any Gateway> { self { StripeGateway() }.cached }
/// }
///
/// @Injected(\Payments.gateway) var gateway
/// ```
///
/// Key paths such as that one, `Payments.bootstrap` and `Payments.reset()` all act on ``shared``. A
/// subclass that is used only through its instances does not need the conformance.
public protocol ModuleContainer: Container, SendableMetatype {
  /// The instance that static calls and key paths use: `static let shared = Payments()`.
  static var shared: Self { get }
}

// swift-format-ignore: AmbiguousTrailingClosureOverload
extension Container {
  /// Makes several registrations in the current container as one change.
  ///
  /// ```swift
  /// Container.bootstrap { container in Accounting.register(in: container) }
  /// ```
  ///
  /// Resolves inside `configure` see its registrations at once. Other threads that use the container
  /// wait until it returns, so it must not wait for them. If it throws, its registrations are taken
  /// back. Bootstraps add up, and one inside another becomes part of it. Called on a
  /// ``ModuleContainer``, it acts on that one's `shared`.
  public static func bootstrap(_ configure: (Container) throws -> Void) rethrows {
    try wellKnown.atomically(configure)
  }

  /// Makes several registrations in the current container as one change. It does not suspend.
  ///
  /// ```swift
  /// await Container.bootstrap { container in Accounting.register(in: container) }
  /// ```
  public nonisolated(nonsending) static func bootstrap(_ configure: (Container) throws -> Void)
    async rethrows
  {
    try wellKnown.atomically(configure)
  }

  /// Resets the current container, or the `shared` of the ``ModuleContainer`` that it is called on.
  ///
  /// ```swift
  /// Container.reset()
  /// ```
  public static func reset() { wellKnown.reset() }

  /// Resets the current container. It does not suspend.
  ///
  /// ```swift
  /// await Container.reset()
  /// ```
  public nonisolated(nonsending) static func reset() async { wellKnown.reset() }

  /// The container that static calls on this class act on.
  static var wellKnown: Container {
    func shared<Module: ModuleContainer>(of _: Module.Type) -> Container { Module.shared }
    guard self != Container.self else { return .current }
    if let module = self as? any ModuleContainer.Type { return shared(of: module) }
    refuse(
      "'\(typeName(self))' has no known instance for a static call to act on.",
      fix: "make it conform to 'ModuleContainer', or call the method on an instance", at: CallSite()
    )
  }
}
