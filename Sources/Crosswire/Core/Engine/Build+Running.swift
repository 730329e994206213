// Calling the factory. No lock is held.
extension Build {
  /// Runs the factory, and returns the value to hand out.
  func deliver<T>() throws -> T {
    do {
      guard let binding = bindingForTasks() else { return finish(try run()) }
      return finish(try TaskBinding.ofTask.withValue(binding) { try run() })
    } catch {
      throw fail(error)
    }
  }

  /// The one place where a synchronous factory is called. It is on the stack once for each level of a
  /// graph, so all else is in functions that have returned by then.
  private func run<T>() throws -> T {
    let earlier = ThreadRecord.current.swap(self, into: Self.slot)
    defer { ThreadRecord.current.swap(earlier, into: Self.slot) }
    let input = try inner?(container) ?? argument
    guard let maker else { return input!.read() }
    return try maker.call(home, input)
  }

  private func finish<T>(_ built: consuming T) -> T {
    // Nobody else gets a plain transient's value, so it needs no box.
    guard lifetime != .transient || isInGraph else {
      finish(with: .success(Value.void))
      return built
    }
    let value = Value(built)
    return (finish(with: .success(value)) ?? value).read()
  }

  @inline(never)
  private func fail(_ error: any Error) -> ResolutionError {
    finish(with: .failure(error))
    if let refusal = error as? ResolutionError { return refusal }
    var wrapped = ResolutionError(
      .factoryThrew, path: Self.working(for: self) { Self.path }, detail: "\(error)")
    wrapped.underlyingError = error
    return wrapped
  }

  /// A task that the factory starts may outlive the caller's overrides, so it inherits the anchor and not
  /// the caller's container. Nil if the two cannot differ.
  private func bindingForTasks() -> TaskBinding? {
    guard isForCache, binding != nil || chain.count > 1 || isKeyDefault else { return nil }
    let current = TaskBinding.current?.container ?? .processRoot
    let mayDiffer = chain.count > 1 || current.parent != nil || current.kind == .anchor
    return (current.node.family === chain.family ? mayDiffer : isKeyDefault) ? bind() : nil
  }

  private func bind() -> TaskBinding {
    let made = TaskBinding(home)
    binding = ObjectIdentifier(made)
    return made
  }

  /// Runs an async factory in a task of its own, so that the caller's cancellation spares other waiters.
  func launch() {
    let (binding, launchTask) = (bind(), Engine.locked { chain.compactMap(\.launchTask).first })
    Counter.asyncWork.add(1)
    (launchTask ?? { Task(operation: $0) }) { [self] in
      guard case .asyncFactory(let make) = registration?.source else { return }
      task = System.taskIdentity
      await TaskBinding.ofTask.withValue(binding) {
        await Self.$ofTask.withValue(Weak(object: self)) {
          do { finish(with: .success(try await make(binding.container))) } catch {
            finish(with: .failure(error))
          }
        }
      }
      Counter.asyncWork.add(-1)
    }
  }

  /// Frees those who wait for something that this thread has begun, since it will never return.
  package static func abandonAll(because error: any Error) {
    for build in current.map({ Array($0.enclosing) }) ?? [] {
      build.finish(with: .failure(error))
      if build.isAsync { break }
    }
    let thread = ThreadRecord.current.identity
    Engine.locked {
      for gate in Engine.shared.gates.reversed() where gate.thread == thread {
        gate.open(succeeded: false)
      }
    }
  }
}
