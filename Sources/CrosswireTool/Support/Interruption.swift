import Foundation

/// What happens on Ctrl-C or `kill`: the tool finishes a write that it has begun, stops the programs
/// that it started and removes its scratch folders.
enum Interruption {
  private static let lock: NSRecursiveLock = NSRecursiveLock()
  // `lock` guards both variables.
  private nonisolated(unsafe) static var cleanUps: [(id: UUID, run: () -> Void)] = []
  private nonisolated(unsafe) static var sources: [any DispatchSourceSignal] = []

  static func handleSignals() {
    for number in [SIGINT, SIGTERM, SIGHUP] {
      // An empty handler, since child processes would inherit an ignored signal.
      let before = signal(number) { _ in }
      guard unsafeBitCast(before, to: Int.self) != unsafeBitCast(SIG_IGN, to: Int.self) else {
        signal(number, SIG_IGN)
        continue
      }
      let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
      source.setEventHandler {
        lock.lock()
        for cleanUp in cleanUps.reversed() { cleanUp.run() }
        _exit(128 + number)
      }
      source.resume()
      lock.withLock { sources.append(source) }
    }
  }

  /// An interruption waits until `body` has returned.
  static func deferred<Result>(_ body: () throws -> Result) rethrows -> Result {
    try lock.withLock(body)
  }

  /// Runs `cleanUp` if the tool is interrupted before `body` returns.
  static func cleaningUp<Result>(_ cleanUp: @escaping () -> Void, during body: () throws -> Result)
    rethrows -> Result
  {
    let id = UUID()
    lock.withLock { cleanUps.append((id, cleanUp)) }
    defer { lock.withLock { cleanUps.removeAll { $0.id == id } } }
    return try body()
  }
}
