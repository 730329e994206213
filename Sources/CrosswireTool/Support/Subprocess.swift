import Foundation

enum Subprocess {
  struct Output {
    let status: Int32
    let standardOutput: Data
    let standardError: String
  }

  static func find(_ program: String) -> String? {
    (ProcessInfo.processInfo.environment["PATH"] ?? "").split(separator: ":").map {
      String($0) / program
    }
    .first(where: FileManager.default.isExecutableFile)
  }

  /// Runs a program in a scratch folder, which `arguments` is told of. The streams are files there,
  /// so that no pipe can fill up.
  static func run(_ program: String, input: String = "", arguments: (_ scratch: String) -> [String])
    throws -> Output
  {
    let scratch = NSTemporaryDirectory() / "crosswire-\(UUID().uuidString)"
    defer { try? FileManager.default.removeItem(atPath: scratch) }
    for (name, text) in [("in", input), ("out", ""), ("error", "")] {
      try Files.write(text, to: scratch / name)
    }
    let process = Process()
    process.executableURL = URL(filePath: program)
    process.arguments = arguments(scratch)
    process.standardInput = FileHandle(forReadingAtPath: scratch / "in")
    process.standardOutput = FileHandle(forWritingAtPath: scratch / "out")
    process.standardError = FileHandle(forWritingAtPath: scratch / "error")
    let ended = DispatchSemaphore(value: 0)
    process.terminationHandler = { _ in ended.signal() }
    try process.run()
    ended.wait()
    return Output(
      status: process.terminationStatus, standardOutput: try Files.read(scratch / "out"),
      standardError: String(decoding: try Files.read(scratch / "error"), as: UTF8.self))
  }
}
