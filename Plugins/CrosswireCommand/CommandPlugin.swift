import Foundation
import PackagePlugin

/// `swift package crosswire …`, which passes its arguments to `swift-crosswire`.
@main
struct CrosswireCommand: CommandPlugin {
  func performCommand(context: PluginContext, arguments: [String]) throws {
    let builder = try ToolBuilder(context)
    let process = Process()
    process.executableURL = try builder.build()
    let cache = ["--cache-path", builder.workFolder.appending(path: "cache").path]
    let isCommand = arguments.first.map { !$0.hasPrefix("-") } ?? false
    process.arguments = isCommand ? arguments.prefix(1) + cache + arguments.dropFirst() : arguments
    process.currentDirectoryURL = context.package.directoryURL
    let path =
      builder.compiler.deletingLastPathComponent().path + ":"
      + (ProcessInfo.processInfo.environment["PATH"] ?? "")
    process.environment = ProcessInfo.processInfo.environment.merging(
      ["CROSSWIRE_IN_PLUGIN": "1", "PATH": path]) { $1 }
    try process.run()
    process.waitUntilExit()
    if process.terminationStatus != 0 {
      Diagnostics.error("swift-crosswire ended with status \(process.terminationStatus)")
    }
  }
}
