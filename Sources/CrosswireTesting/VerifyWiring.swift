import Crosswire

/// Builds every registration, and fails the test once for each missing dependency, unkept promise
/// and cycle, with its path.
///
/// ```swift
/// @Test(.freshContainer) func theAppIsWired() async {
///   AppWiring.register(in: .shared)
///   await verifyWiring(.shared) { _ = RootScreen() }
/// }
/// ```
///
/// Factories really run, in a throw-away child that is shut down afterwards, so `container` gains no
/// cached value. The `@Injected` properties of what they build are read too. A factory ends at its
/// first fault, so mending that may show another. Factories that take an argument are not run.
/// Main-actor factories run on another thread while the main actor waits.
///
/// - Parameters:
///   - container: The container whose registrations, with its ancestors', are built.
///   - fileID: The file where failures are reported.
///   - filePath: The path of that file.
///   - line: The line where failures are reported.
///   - entryPoints: Makes objects that nothing registers, so that their properties are checked too.
/// - Returns: The messages that were reported, sorted.
@discardableResult @MainActor
public func verifyWiring(
  _ container: Container, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
  line: UInt = #line, entryPoints: @escaping () -> Void = {}
) async -> [String] {
  TestFailure.installHook()
  let check = WiringCheck(of: container)
  let messages = await check.run(entryPoints: entryPoints)
  for message in messages {
    TestFailure.record(message, fileID: fileID, filePath: filePath, line: line)
  }
  return messages
}
