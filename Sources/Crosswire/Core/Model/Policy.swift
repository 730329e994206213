/// How the values of a registration or a default are kept, whichever way that was written.
package struct Policy {
  var lifetime: Lifetime
  var scope: ContainerScope?
  var teardown: ((Value) async throws -> Void)?
  /// Tells apart the arguments of a factory that keeps one value for each.
  package var argumentKey: ((Value) -> AnyHashable)?

  var effectiveLifetime: Lifetime { scope?.lifetime ?? lifetime }

  package init(_ lifetime: Lifetime = .cached, _ scope: ContainerScope? = nil) {
    (self.lifetime, self.scope) = (lifetime, scope)
  }

  /// With no lifetime, only a scope keeps the value.
  init<T>(_ lifetime: Lifetime?, _ scope: ContainerScope?, _ action: Teardown<T>?) {
    self.init(lifetime ?? (scope == nil ? .transient : .cached), scope)
    if let action { teardown = { try await action($0.read()) } }
  }
}

/// What a key or a factory declares: its default for each context, and how that is kept.
///
/// A class, since a factory is made and copied on every read. Only its sole holder changes it.
@usableFromInline
package final class Defaults {
  let live: Maker?
  var test: Maker?
  var preview: Maker?
  package var policy = Policy(.transient)
  var isolation: FactoryIsolation?

  package init(live: Maker?) { self.live = live }

  func copy() -> Defaults {
    let copy = Defaults(live: live)
    (copy.test, copy.preview) = (test, preview)
    (copy.policy, copy.isolation) = (policy, isolation)
    return copy
  }

  /// The later of a lifetime and a scope wins.
  func keep(_ lifetime: Lifetime, in scope: ContainerScope? = nil) {
    (policy.lifetime, policy.scope) = (lifetime, scope)
  }

  func double(for context: InjectionContext) -> Maker? {
    context == .test ? test : context == .preview ? preview : nil
  }
}

/// Cleans up after a value, when that is evicted or its container ends.
///
/// ```swift
/// container.register(Socket.self) { Socket() } teardown: { await $0.close() }
/// ```
public typealias Teardown<T> = (T) async throws -> Void
