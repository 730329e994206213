/// What a request comes to. Working it out takes large stack frames, and they are gone before a
/// factory runs, which is what fits 200 levels into 512 KiB in a debug build.
enum Step {
  case value(Value)
  case weak(WeakValue.Held)
  /// A factory to run.
  case build(Build)
  /// Only for a request that `mayBeAbsent`.
  case absent
  indirect case failure(ResolutionError, CallSite)

  var isAbsent: Bool { if case .absent = self { true } else { false } }

  func value<T>() throws -> T {
    guard let build else { return try readyValue() }
    return try build.deliver()
  }

  func valueOrStop<T>() -> T {
    do {
      guard let build else { return try readyValue() }
      return try build.deliver()
    } catch {
      fail(error)
    }
  }

  /// For callers that do not know the type.
  func erasedValue(of type: Any.Type) throws -> Value {
    func open<T>(_: T.Type) throws -> Value { Value(try value() as T) }
    if case .value(let value) = self { return value }
    return try _openExistential(type, do: open)
  }

  private var build: Build? { if case .build(let build) = self { build } else { nil } }

  @inline(__always)
  private func readyValue<T>() throws -> T {
    if case .value(let value) = self { return value.read() }
    if case .weak(let held) = self { return held.read() }
    guard case .failure(let error, _) = self else { preconditionFailure("it may be absent") }
    throw error
  }

  @inline(never)
  private func fail(_ error: any Error) -> Never {
    if case .failure(_, let site) = self { stop(error, at: site) }
    stop(error, at: build?.site ?? CallSite())
  }
}
