import Foundation
import Testing

@testable import CrosswireTool

#if os(Linux)
  @Suite(.ownThreads) struct SubprocessTests {
    /// A repository may have more manifests than a process may have open files.
    @Test func aRunLeavesNoFileOpen() throws {
      var folder = ""
      let output = try Subprocess.run(Path("/bin/cat"), input: "text") { scratch in
        folder = scratch.name
        return []
      }
      let open = Files.entries(of: Path("/proc/self/fd")).compactMap {
        try? FileManager.default.destinationOfSymbolicLink(atPath: $0.text)
      }
      #expect(output.standardOutput == Data("text".utf8))
      #expect(!open.isEmpty && !open.contains { $0.contains(folder) })
    }
  }
#endif
