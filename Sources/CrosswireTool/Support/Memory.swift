import Foundation

enum Memory {
  /// The address space that `ulimit -v` allows, in bytes.
  static let limit: Int? = {
    var limits = rlimit()
    #if canImport(Glibc)
      getrlimit(__rlimit_resource_t(RLIMIT_AS.rawValue), &limits)
    #else
      getrlimit(RLIMIT_AS, &limits)
    #endif
    return (1..<1 << 60).contains(limits.rlim_cur) ? Int(limits.rlim_cur) : nil
  }()

  static var advice: String? {
    limit.map { "memory is limited to \($0 >> 20) MB, which 'ulimit -v' can raise" }
  }

  // A signal handler must not allocate, so its text is made beforehand and never changes.
  private nonisolated(unsafe) static let lastWords: UnsafeMutablePointer<CChar> = strdup(
    "error: the tool stopped, most likely because it ran out of memory; \(advice ?? "")\n")

  /// Swift traps when an allocation fails, and Foundation waits for threads that never started.
  /// Under a limit, this turns both into a message.
  static func guardAgainstLimit() throws {
    guard let advice else { return }
    let needed = 256 << 20
    let probe = mmap(nil, needed, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0)
    guard probe != MAP_FAILED else { throw ToolError("there is too little memory; \(advice)") }
    munmap(probe, needed)
    _ = lastWords
    for number in [SIGABRT, SIGBUS, SIGILL, SIGSEGV, SIGTRAP] {
      signal(number) { _ in
        _ = write(STDERR_FILENO, Memory.lastWords, strlen(Memory.lastWords))
        _exit(2)
      }
    }
  }
}
