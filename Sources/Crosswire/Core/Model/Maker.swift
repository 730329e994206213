/// A user's factory or decorator, with its result type erased.
@usableFromInline
package struct Maker {
  /// What is known of the closure's actor.
  package enum Isolation {
    case none
    /// It was written on the main actor, and so may use anything there.
    case inheritedMainActor
    /// It was registered with `isolation: .mainActor`.
    case declaredMainActor
  }

  // The engine calls a closure only where its actor allows, so it is restored without that.
  private struct Isolated0<T> { let call: @isolated(any) () throws -> T }
  private struct Isolated1<A: AnyObject, T> { let call: @isolated(any) (A) throws -> T }
  private struct Plain0<T> { let call: () throws -> T }
  private struct Plain1<T> { let call: (AnyObject) throws -> T }
  private struct Plain2<A: AnyObject, T> { let call: (A, Value?) throws -> T }

  private let closure: ErasedClosure
  private let arity: UInt8
  package private(set) var isolation = Isolation.none

  private init(_ closure: ErasedClosure, arity: UInt8, on actor: (any Actor)?) {
    (self.closure, self.arity) = (closure, arity)
    if actor != nil, actor === MainActor.shared { isolation = .inheritedMainActor }
  }

  package init<T>(_ make: @escaping @isolated(any) () throws -> T) {
    self.init(ErasedClosure(Isolated0(call: make), returning: T.self), arity: 0, on: make.isolation)
  }

  init<Resolver: AnyObject, T>(_ make: @escaping @isolated(any) (Resolver) throws -> T) {
    self.init(ErasedClosure(Isolated1(call: make), returning: T.self), arity: 1, on: make.isolation)
  }

  /// The second parameter is the run-time argument, or the value to decorate.
  package init<R: AnyObject, T>(on actor: (any Actor)?, _ make: @escaping (R, Value?) throws -> T) {
    self.init(ErasedClosure(Plain2(call: make), returning: T.self), arity: 2, on: actor)
  }

  /// The same closure, with the isolation that its registration declares.
  consuming func with(_ declared: FactoryIsolation?) -> Maker {
    if declared != nil { isolation = .declaredMainActor }
    return self
  }

  /// The container is asked for only if the closure takes one.
  @inline(__always)
  package func call<T>(_ container: @autoclosure () -> AnyObject, _ input: Value?) throws -> T {
    if arity == 0 { return try (closure.restored(for: T.self) as Plain0<T>).call() }
    if arity == 1 { return try (closure.restored(for: T.self) as Plain1<T>).call(container()) }
    return try (closure.restored(for: T.self) as Plain2<AnyObject, T>).call(container(), input)
  }
}
