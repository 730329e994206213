import Foundation
import PackagePlugin

/// `swift package crosswire …`, which passes its arguments to `swift-crosswire`.
@main
struct CrosswireCommand: CommandPlugin {
  func performCommand(context: PluginContext, arguments: [String]) throws {
    try run(
      arguments, in: context.package.directoryURL,
      with: ToolBuilder(
        workFolder: context.pluginWorkDirectoryURL, compiler: context.tool(named: "swiftc").url))
  }

  func run(_ given: [String], in folder: URL, with builder: ToolBuilder) throws {
    var arguments = given
    if arguments.first?.hasPrefix("-") == false {
      arguments.insert(contentsOf: builder.cacheArguments, at: 1)
    }
    let process = Process()
    process.executableURL = try builder.build(isCheckOnly: false)
    process.arguments = arguments
    process.currentDirectoryURL = folder
    process.environment = ProcessInfo.processInfo.environment.merging(builder.toolEnvironment) {
      $1
    }
    try process.run()
    process.waitUntilExit()
    if process.terminationStatus != 0 {
      Diagnostics.error("swift-crosswire ended with status \(process.terminationStatus)")
    }
  }
}

#if canImport(XcodeProjectPlugin)
  import XcodeProjectPlugin

  extension CrosswireCommand: XcodeCommandPlugin {
    func performCommand(context: XcodePluginContext, arguments: [String]) throws {
      try run(
        XcodeLayout.toolArguments(from: arguments),
        in: XcodeLayout(projectFolder: context.xcodeProject.directoryURL).root,
        with: ToolBuilder(workFolder: context.pluginWorkDirectoryURL, compiler: nil))
    }
  }
#endif
