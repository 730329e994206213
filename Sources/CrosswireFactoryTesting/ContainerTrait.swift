import CrosswireFactory
import Testing

/// Gives each test a container of its own, and its own copy of the singletons.
///
/// ```swift
/// extension Trait where Self == ContainerTrait<Services> {
///   static var services: Self { Self(shared: Services.$shared, container: Services()) }
/// }
/// ```
public struct ContainerTrait<C: SharedContainer>: TestTrait, SuiteTrait, TestScoping {
  /// Makes registrations before a test.
  public typealias Transform = @Sendable @isolated(any) (C) async -> Void

  private let bind: @Sendable (_ test: () async throws -> Void) async throws -> Void
  private var transform: Transform?

  /// A suite's trait applies to every test inside it.
  public var isRecursive: Bool { true }

  /// A trait for a container whose `shared` is a `@TaskLocal`.
  public init(shared: TaskLocal<C>, container: @autoclosure @escaping @Sendable () -> C) {
    bind = { try await shared.withValue(container(), operation: $0) }
  }

  /// A trait for `Container`, as in `ContainerTrait(shared: Container.$shared, container: Container())`.
  public init(shared: SharedContainerBinding, container: @autoclosure @escaping @Sendable () -> C)
  where C == Container {
    bind = { try await shared.withValue(container(), operation: $0) }
  }

  /// The same trait with registrations, as in `.container { $0.feed.register { FakeFeed() } }`.
  public func callAsFunction(transform: @escaping Transform) -> Self {
    var trait = self
    trait.transform = transform
    return trait
  }

  /// Runs one test case under a new container.
  public func provideScope(
    for test: Test, testCase: Test.Case?, performing function: () async throws -> Void
  ) async throws {
    try await Scope.$singleton.withValue(Scope.singleton.clone()) {
      try await bind {
        await transform?(C.shared)
        try await function()
      }
    }
  }
}

extension Trait where Self == ContainerTrait<Container> {
  /// Makes a new container `Container.shared` for each test, as in `@Test(.container)`.
  public static var container: Self { Self(shared: Container.$shared, container: Container()) }
}
