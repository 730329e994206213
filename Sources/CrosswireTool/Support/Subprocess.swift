import Foundation

enum Subprocess {
  struct Output {
    let status: Int32
    let standardOutput: Data
    let standardError: String
  }

  static func find(_ program: String) -> Path? {
    (ProcessInfo.processInfo.environment["PATH"] ?? "").split(separator: ":").map {
      Path(String($0)) / program
    }
    .first { FileManager.default.isExecutableFile(atPath: $0.text) }
  }

  /// An Xcode build phase describes the device that it builds for, but children build for the host.
  static func hostEnvironment(_ environment: [String: String]) -> [String: String] {
    environment.filter { name, _ in
      !["SDKROOT", "PLATFORM_NAME"].contains(name) && !name.hasSuffix("_DEPLOYMENT_TARGET")
    }
  }

  /// In seconds. `CROSSWIRE_TIME_LIMIT` sets another.
  static let timeLimit: Int =
    ProcessInfo.processInfo.environment["CROSSWIRE_TIME_LIMIT"].flatMap { Int($0) } ?? 75

  struct Timeout: Error, CustomStringConvertible {
    let program: String
    let seconds: Int

    var description: String {
      "'\(program)' was stopped after \(seconds.counted("second")); CROSSWIRE_TIME_LIMIT sets how many it gets"
    }
  }

  /// Runs a program in a scratch folder, which `arguments` is told of. The streams are files there,
  /// so that no pipe can fill up.
  static func run(
    _ program: Path, input: String = "", environment: [String: String] = [:],
    timeLimit: Int = timeLimit, arguments: (_ scratch: Path) -> [String]
  ) throws -> Output {
    try Files.withScratchFolder { scratch in
      for (name, text) in [("in", input), ("out", ""), ("error", "")] {
        try Files.write(text, to: scratch / name)
      }
      let process = Process()
      process.executableURL = program.url
      process.arguments = arguments(scratch)
      process.environment = hostEnvironment(ProcessInfo.processInfo.environment)
        .merging(environment) { $1 }
      let streams = try [
        FileHandle(forReadingFrom: (scratch / "in").url),
        FileHandle(forWritingTo: (scratch / "out").url),
        FileHandle(forWritingTo: (scratch / "error").url),
      ]
      // On Linux a process that has run is never freed, and so would keep them open.
      defer { for stream in streams { try? stream.close() } }
      process.standardInput = streams[0]
      (process.standardOutput, process.standardError) = (streams[1], streams[2])
      let ended = DispatchSemaphore(value: 0)
      process.terminationHandler = { _ in ended.signal() }
      func stop() { if process.isRunning { stopFamily(of: process.processIdentifier) } }
      try Interruption.cleaningUp(stop) {
        try Interruption.deferred { try process.run() }
        guard ended.wait(timeout: .now() + Double(timeLimit)) == .timedOut else { return }
        stop()
        throw Timeout(program: program.name, seconds: timeLimit)
      }
      return Output(
        status: process.terminationStatus, standardOutput: try Files.read(scratch / "out"),
        standardError: String(decoding: try Files.read(scratch / "error"), as: UTF8.self))
    }
  }

  /// SwiftPM runs a manifest in a process group of its own, so stopping one group is not enough.
  private static func stopFamily(of parent: pid_t) {
    kill(parent, SIGSTOP)
    for child in children(of: parent) { stopFamily(of: child) }
    kill(parent, SIGKILL)
  }

  private static func children(of parent: pid_t) -> [pid_t] {
    #if os(Linux)
      return Files.entries(of: Path("/proc")).compactMap { pid_t($0.name) }.filter { id in
        let status = try? FileHandle(forReadingAtPath: "/proc/\(id)/status")?.readToEnd()
        return status?.contains(text: "\nPPid:\t\(parent)\n") == true
      }
    #else
      let output = try? run(Path("/usr/bin/pgrep")) { _ in ["-P", "\(parent)"] }
      return String(decoding: output?.standardOutput ?? Data(), as: UTF8.self).lines
        .compactMap { pid_t($0) }
    #endif
  }
}
