import Foundation

extension Array where Element: Sendable {
  /// Maps on all cores, on threads with room for the deepest syntax tree that the tool accepts.
  /// It makes do with as many threads as the system lets it start.
  func parallelMap<Result: Sendable>(_ transform: @escaping @Sendable (Element) -> Result)
    -> [Result]
  {
    let work = Work<Result>(count: count)
    let job = Job {
      while let index = work.claim() { work.store(transform(self[index]), at: index) }
    }
    let wanted = Swift.min(count, ProcessInfo.processInfo.activeProcessorCount)
    // A stack costs only address space, but under a limit the heap needs most of that.
    let share = Memory.limit.map { ($0 / 8 / Swift.max(wanted, 1)) & ~0xFFFFF } ?? .max
    let stackSize = Swift.max(8 << 20, Swift.min(512 << 20, share))
    let threads = (0..<wanted).compactMap { _ in job.start(stackSize: stackSize) }
    if threads.isEmpty { job.run() }
    for thread in threads { pthread_join(thread, nil) }
    return work.results.compactMap { $0 }
  }
}

/// Foundation's `Thread` does not tell when it fails to start.
private final class Job: Sendable {
  let run: @Sendable () -> Void

  init(_ run: @escaping @Sendable () -> Void) { self.run = run }

  func start(stackSize: Int) -> pthread_t? {
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, stackSize)
    #if canImport(Darwin)
      var thread: pthread_t?
    #else
      var thread = pthread_t()
    #endif
    let reference = Unmanaged.passRetained(self)
    let status = pthread_create(
      &thread, &attributes,
      { argument in
        // Darwin declares it as never nil, and Glibc does not.
        let pointer: UnsafeMutableRawPointer? = argument
        if let pointer { Unmanaged<Job>.fromOpaque(pointer).takeRetainedValue().run() }
        return nil
      }, reference.toOpaque())
    if status != 0 { reference.release() }
    return status == 0 ? thread : nil
  }
}

// `lock` guards both variables until all threads have ended.
private final class Work<Result>: @unchecked Sendable {
  private let lock = NSLock()
  private var unclaimed: Range<Int>
  private(set) var results: [Result?]

  init(count: Int) {
    unclaimed = 0..<count
    results = Array(repeating: nil, count: count)
  }

  func claim() -> Int? { lock.withLock { unclaimed.popFirst() } }
  func store(_ result: Result, at index: Int) { lock.withLock { results[index] = result } }
}
