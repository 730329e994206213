import Foundation

/// Keeps the optimizer from dropping a value.
@inline(never) @_optimize(none)
public func keep<T>(_ value: T) {}

public func seconds(_ work: () throws -> Void) rethrows -> Double {
  let start = DispatchTime.now().uptimeNanoseconds
  try work()
  return Double(DispatchTime.now().uptimeNanoseconds - start) / 1e9
}

/// Runs all cases in turn, round after round, so that a noisy moment hits them alike.
public final class Rounds {
  private var cases: [(name: String, sample: () -> Double)] = []
  private var best: [String: Double] = [:]

  public init() {}

  /// `sample` returns the nanoseconds that one operation took.
  public func addTimed(_ name: String, sample: @escaping () -> Double) {
    cases.append((name, sample))
  }

  @inlinable @inline(__always)
  public func add(_ name: String, times: Int = 100_000, operation: @escaping () -> Void) {
    addTimed(name, sample: { seconds { for _ in 0..<times { operation() } } * 1e9 / Double(times) })
  }

  /// The operations run one after another in one task, while this thread waits.
  @inlinable @inline(__always)
  public func addAsync(
    _ name: String, times: Int, operation: @escaping @Sendable () async throws -> Void
  ) {
    addTimed(name) {
      let done = DispatchSemaphore(value: 0)
      return seconds {
        Task.detached {
          defer { done.signal() }
          for _ in 0..<times { try await operation() }
        }
        done.wait()
      } * 1e9 / Double(times)
    }
  }

  @inline(never)
  public func run(_ rounds: Int, only: String? = nil) {
    for _ in 0..<rounds {
      for (name, sample) in cases where only == nil || name == only {
        best[name] = min(best[name] ?? .infinity, sample())
      }
    }
  }

  public subscript(name: String) -> Double { best[name] ?? .nan }
}

/// The nanoseconds for one operation on the slowest of the threads, which all start together.
public func perThread(times: Int = 500_000, _ loops: [@Sendable (Int) -> Void]) -> Double {
  let (ready, done) = (DispatchGroup(), DispatchGroup())
  for _ in loops { ready.enter() }
  for loop in loops {
    done.enter()
    Thread.detachNewThread {
      ready.leave()
      ready.wait()
      loop(times)
      done.leave()
    }
  }
  ready.wait()
  return seconds { done.wait() } * 1e9 / Double(times)
}

/// Prints one row of a Markdown table: a figure, and how it stands against its target.
public func report(
  _ work: String, _ figures: [String], ratio: Double, of unit: String, target: Double?
) {
  let verdict = target.map { "\(format($0)) \(ratio <= $0 ? "met" : "MISSED")" } ?? ""
  print(
    "| " + ([work] + figures + ["\(format(ratio)) \(unit)", verdict]).joined(separator: " | ")
      + " |")
}

public func format(_ value: Double) -> String {
  value.isNaN ? "" : String(format: value >= 100 ? "%.0f" : value >= 5 ? "%.1f" : "%.2f", value)
}
