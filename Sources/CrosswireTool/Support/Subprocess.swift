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

  /// Runs a program in a scratch folder, which `arguments` is told of. The streams are files there,
  /// so that no pipe can fill up.
  static func run(
    _ program: Path, input: String = "", environment: [String: String] = [:],
    arguments: (_ scratch: Path) -> [String]
  ) throws -> Output {
    let scratch = Path(NSTemporaryDirectory()) / "crosswire-\(UUID().uuidString)"
    defer { try? FileManager.default.removeItem(atPath: scratch.text) }
    for (name, text) in [("in", input), ("out", ""), ("error", "")] {
      try Files.write(text, to: scratch / name)
    }
    let process = Process()
    process.executableURL = program.url
    process.arguments = arguments(scratch)
    process.environment = hostEnvironment(ProcessInfo.processInfo.environment).merging(environment)
    { $1 }
    process.standardInput = FileHandle(forReadingAtPath: (scratch / "in").text)
    process.standardOutput = FileHandle(forWritingAtPath: (scratch / "out").text)
    process.standardError = FileHandle(forWritingAtPath: (scratch / "error").text)
    let ended = DispatchSemaphore(value: 0)
    process.terminationHandler = { _ in ended.signal() }
    try process.run()
    ended.wait()
    return Output(
      status: process.terminationStatus, standardOutput: try Files.read(scratch / "out"),
      standardError: String(decoding: try Files.read(scratch / "error"), as: UTF8.self))
  }
}
