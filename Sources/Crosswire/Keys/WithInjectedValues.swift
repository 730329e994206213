/// Runs `operation` with some dependencies replaced.
///
/// ```swift
/// withInjectedValues { $0.store = MemoryStore() } operation: { Checkout().run() }
/// ```
///
/// The replacements go into a new child of the current container, which is current during
/// `operation` and in the tasks that it starts. `$0.container` is that child, for replacing types
/// and factories. Objects made inside keep the replacements; no cache outside does.
@discardableResult
public func withInjectedValues<Result>(
  _ override: (inout InjectedValues) throws -> Void, operation: () throws -> Result
) rethrows -> Result {
  var values = InjectedValues(Container(.override, parent: Build.governing?.home ?? .current))
  let binding = TaskBinding(values.container)
  try override(&values)
  defer { binding.returnedAt = nextSerial() }
  return try TaskBinding.ofTask.withValue(binding, operation: operation)
}

/// Runs an async `operation` with some dependencies replaced, in the caller's isolation.
///
/// ```swift
/// try await withInjectedValues { $0.store = MemoryStore() } operation: { try await Sync().run() }
/// ```
@discardableResult
public func withInjectedValues<Result>(
  isolation: isolated (any Actor)? = #isolation,
  _ override: (inout InjectedValues) async throws -> Void, operation: () async throws -> Result
) async rethrows -> Result {
  var values = InjectedValues(Container(.override, parent: Build.governing?.home ?? .current))
  let binding = TaskBinding(values.container)
  try await override(&values)
  defer { binding.returnedAt = nextSerial() }
  return try await TaskBinding.ofTask.withValue(binding, operation: operation)
}
