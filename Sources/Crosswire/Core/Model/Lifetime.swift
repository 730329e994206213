/// How long a container keeps a value that it has built.
///
/// ```swift
/// container.register(Parser.self, lifetime: .transient) { Parser() }
/// ```
@frozen
public enum Lifetime: Sendable {
  /// A new value each time.
  case transient
  /// One value. A child container gets its own if, and only if, building it read something that
  /// the child replaces, at any depth.
  case cached
  /// One value, built from the container that holds the registration. It can be replaced, but
  /// overrides of what it uses never reach it.
  case singleton
  /// As ``cached``, while someone else holds the object. A value type is built each time.
  case weak
}

/// Marks a factory that must run on the main actor. Building its value elsewhere fails by name.
///
/// ```swift
/// container.register(Router.self, isolation: .mainActor) { Router() }
/// ```
@frozen
public enum FactoryIsolation: Sendable {
  /// The factory is a `@MainActor` closure.
  case mainActor
}
