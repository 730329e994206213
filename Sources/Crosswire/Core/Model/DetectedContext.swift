// The context that a new root starts with.
extension InjectionContext {
  typealias Variables = (_ name: String) -> String?

  static var executable: String { CommandLine.arguments.first ?? "" }

  /// Nil if `CROSSWIRE_CONTEXT` names no context.
  static func detect(executable: String = executable, environment: Variables) -> Self? {
    if let name = environment("CROSSWIRE_CONTEXT"), !name.isEmpty {
      return [.live, .test, .preview].first { String(describing: $0) == name.lowercased() }
    }
    let previewVariables = ["XCODE_RUNNING_FOR_PREVIEWS", "XCODE_RUNNING_FOR_PLAYGROUNDS"]
    if previewVariables.contains(where: { environment($0) == "1" }) { return .preview }
    let ofXcode = ["ConfigurationFilePath", "BundlePath", "BundleInjectPath", "SessionIdentifier"]
    let isTest = isTestRunner(executable) || ofXcode.contains { environment("XCTest" + $0) != nil }
    return isTest ? .test : .live
  }

  /// Xcode has launched an app for its tests to run in. It starts up before the first of them.
  static func isTestHost(executable: String = executable, environment: Variables) -> Bool {
    detect(executable: executable, environment: environment) == .test && !isTestRunner(executable)
      && environment("CROSSWIRE_CONTEXT") == nil
  }

  private static func isTestRunner(_ executable: String) -> Bool {
    let program = executable.split(separator: "/").last ?? ""
    return program == "xctest" || program == "swiftpm-testing-helper"
      || program.hasSuffix(".xctest") || program.hasSuffix("Tests-test-runner")
  }
}
