/// A user's factory or decorator, with its result type erased.
@usableFromInline
struct Maker {
  private enum Shape: UInt8 { case plain, takesContainer, takesInput }

  private struct Plain<T> { let call: () throws -> T }
  private struct TakesContainer<T> { let call: (Container) throws -> T }
  private struct TakesContainerOnMainActor<T> { let call: @MainActor (Container) throws -> T }
  private struct TakesInput<T> { let call: (Container, Value) throws -> T }

  private let closure: ErasedClosure
  private let shape: Shape

  init<T>(_ make: @escaping () throws -> T) {
    closure = ErasedClosure(Plain(call: make), returning: T.self)
    shape = .plain
  }

  init<T>(_ make: @escaping (Container) throws -> T) {
    closure = ErasedClosure(TakesContainer(call: make), returning: T.self)
    shape = .takesContainer
  }

  /// Only for a registration that is marked as needing the main actor, and so is only built there.
  init<T>(onMainActor make: @escaping @MainActor (Container) throws -> T) {
    closure = ErasedClosure(TakesContainerOnMainActor(call: make), returning: T.self)
    shape = .takesContainer
  }

  /// The input is the run-time argument, or the value to decorate.
  init<T>(takingInput make: @escaping (Container, Value) throws -> T) {
    closure = ErasedClosure(TakesInput(call: make), returning: T.self)
    shape = .takesInput
  }

  @inline(__always)
  func call<T>(_ container: Container, _ input: Value?) throws -> T {
    if shape == .takesContainer { return try takesContainer().call(container) }
    if shape == .plain { return try plain().call() }
    return try callWithInput(container, input!)
  }

  private func plain<T>() -> Plain<T> { closure.restored(returning: T.self) }
  private func takesContainer<T>() -> TakesContainer<T> { closure.restored(returning: T.self) }

  private func callWithInput<T>(_ container: Container, _ input: Value) throws -> T {
    try (closure.restored(returning: T.self) as TakesInput<T>).call(container, input)
  }
}
