/// A resolve that missed the cache, from its request to its value.
///
/// Factories call back in here, so every byte of stack is paid once for each level of a graph. A job
/// therefore keeps its state in a slot that its thread lends it, and only small functions are on the
/// stack while a factory runs. That is what fits 200 levels into 512 KiB in a debug build.
///
/// Invariant: a job is ended exactly once, by one of the `value` functions, on the thread that made
/// it. The slot's address is fixed until then, so frames and resolutions may point into it.
@usableFromInline
struct Job {
  struct State {
    /// The next free slot, while this one is free.
    var next: UnsafeMutableRawPointer?
    var request: Request
    let container: Container?
    let thread: ThreadState
    var defaults: Defaults?
    var resolution: Resolution?
    var frame: Frame?
    var work: Work?
    var room = ValueStorage()
  }

  /// The factory to run.
  struct Work {
    let registration: Registration?
    let maker: Maker?
    var flight: Flight?
    var built: Built?
    /// What the tasks that the factory starts are bound to, if not to the caller's container.
    var binding: Binding??
  }

  private let slot: UnsafeMutableRawPointer
  @usableFromInline let output: UnsafeMutableRawPointer

  @inline(__always)
  var state: UnsafeMutablePointer<State> { slot.assumingMemoryBound(to: State.self) }

  /// A nil container is the process's root, which is passed that way so that threads do not contend
  /// over its reference count.
  @inline(__always)
  init(_ request: consuming Request, from container: Container?) {
    let thread = ThreadState.current
    let type = request.valueType
    if let free = thread.freeSlot {
      thread.freeSlot = free.load(as: UnsafeMutableRawPointer?.self)
      slot = free
    } else {
      slot = .allocate(
        byteCount: MemoryLayout<State>.size, alignment: MemoryLayout<State>.alignment)
    }
    let state = slot.initializeMemory(
      as: State.self, to: State(request: request, container: container, thread: thread))
    output = state.pointee.room.reserve(for: type)
  }

  @usableFromInline
  init(
    _ read: Read, _ label: Label, of type: Any.Type, at site: CallSite, from container: Container?,
    for property: PropertyState? = nil
  ) {
    self.init(Request(read, label, of: type, at: site, for: property), from: container)
  }

  @usableFromInline
  func with(_ defaults: Defaults) -> Job {
    state.pointee.defaults = defaults
    // An optional's payload lies at its own address.
    state.pointee.request.defaults = UnsafeRawPointer(
      state.pointer(to: \.defaults).unsafelyUnwrapped
    )
    .assumingMemoryBound(to: Defaults.self)
    return self
  }

  func with(argument: UnsafeRawPointer) -> Job {
    state.pointee.request.argument = argument
    return self
  }

  /// Gives the slot back. The output must be uninitialized.
  @usableFromInline
  func end() {
    let thread = state.pointee.thread
    state.pointee.room.release(output, holding: nil)
    state.deinitialize(count: 1)
    slot.storeBytes(of: thread.freeSlot, as: UnsafeMutableRawPointer?.self)
    thread.freeSlot = slot
  }

  @inlinable @inline(__always)
  func take<T>() -> T {
    defer { end() }
    return output.assumingMemoryBound(to: T.self).move()
  }

  @inlinable @inline(__always)
  func value<T>() throws -> T {
    if try run() { return take() }
    throw endAsUnregistered()
  }

  @inlinable @inline(__always)
  func valueOrStop<T>() -> T {
    _ = runOrStop(mayBeUnregistered: false)
    return take()
  }

  @inlinable
  func valueIfRegistered<T>() -> T? {
    runOrStop(mayBeUnregistered: true) ? .some(take() as T) : .none
  }

  /// For callers that do not know the type.
  func erasedValue() throws -> Built {
    guard try run() else { throw endAsUnregistered() }
    let type = state.pointee.request.valueType
    let built = Built(type, registration: nil)
    built.value.move(type, from: output)
    built.hasValue = true
    end()
    return built
  }

  @usableFromInline
  func endAsUnregistered() -> any Error {
    defer { end() }
    return state.pointee.resolution.unsafelyUnwrapped.failure(.unregistered)
  }

  /// Ends the job if there is no value.
  @usableFromInline
  func runOrStop(mayBeUnregistered: Bool) -> Bool {
    let site = state.pointee.request.site
    do {
      if try run() { return true }
      guard mayBeUnregistered else { throw endAsUnregistered() }
      end()
      return false
    } catch {
      stop(error, at: site)
    }
  }
}

/// Lets the code that prepares a resolve, whose frames are large, return before any factory runs.
@usableFromInline
enum Answer<T> {
  case value(T)
  case pending(Job)

  @inlinable @inline(__always)
  consuming func valueOrStop() -> T {
    switch self {
    case .value(let value): return value
    case .pending(let job): return job.valueOrStop()
    }
  }
}
