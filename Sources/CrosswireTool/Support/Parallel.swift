import Foundation

extension Array where Element: Sendable {
  /// Maps on all cores, on threads with room for the deepest syntax tree that the tool accepts.
  func parallelMap<Result: Sendable>(_ transform: @escaping @Sendable (Element) -> Result)
    -> [Result]
  {
    let work = Work<Result>(count: count)
    let group = DispatchGroup()
    for _ in 0..<Swift.min(count, ProcessInfo.processInfo.activeProcessorCount) {
      group.enter()
      let thread = Thread {
        while let index = work.claim() { work.store(transform(self[index]), at: index) }
        group.leave()
      }
      thread.stackSize = 512 << 20
      thread.start()
    }
    group.wait()
    return work.results.compactMap { $0 }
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
