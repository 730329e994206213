import Foundation

/// Runs readers against one writer for a fixed time.
///
/// A signal pauses the readers at arbitrary instructions just before each change, as a busy
/// machine's scheduler would. That widens the window in which a reader holds what the writer frees.
final class Race: @unchecked Sendable {
  // The lock guards both variables.
  private let lock = NSLock()
  private var readers: [pthread_t] = []
  /// Nil once the race is over. A thread that captured it could still hold its containers at exit.
  private var read: (@Sendable (_ reader: Int) -> Void)?

  private init(_ read: @escaping @Sendable (_ reader: Int) -> Void) { self.read = read }

  static func run(
    _ name: String, read: @escaping @Sendable (_ reader: Int) -> Void,
    write: (_ round: Int, _ pauseReaders: () -> Void) -> Void
  ) {
    let chosen = CommandLine.arguments.dropFirst()
    guard chosen.isEmpty || chosen.contains(name) else { return }
    signal(SIGUSR1) { _ in usleep(120) }
    let (race, done) = (Race(read), DispatchGroup())
    for reader in 0..<2 {
      done.enter()
      Thread.detachNewThread {
        race.lock.withLock { race.readers.append(pthread_self()) }
        while let read = race.lock.withLock({ race.read }) {
          for _ in 0..<200 { read(reader) }
        }
        done.leave()
      }
    }
    let seconds = Double(ProcessInfo.processInfo.environment["STRESS_SECONDS"] ?? "") ?? 2
    let end = Date() + seconds
    var round = 0
    while Date() < end {
      round += 1
      write(round, race.pauseReaders)
    }
    race.lock.withLock { race.read = nil }
    done.wait()
    print("\(name): \(round) rounds")
    fflush(nil)
  }

  private func pauseReaders() {
    usleep(100)
    lock.withLock { for reader in readers { pthread_kill(reader, SIGUSR1) } }
    usleep(20)
  }
}
