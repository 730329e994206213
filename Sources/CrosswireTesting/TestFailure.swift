import Crosswire
import Testing

#if canImport(XCTest)
  import XCTest
#endif

/// Fails the running test, whichever framework runs it.
enum TestFailure: TestFailureReporter {
  static func installHook() { testFailureReporter.withLock { $0 = Self.self } }

  static func report(_ message: String, at site: CallSite) {
    record(message, fileID: site.fileID, filePath: site.fileID, line: site.line)
  }

  static func record(_ message: String, fileID: StaticString, filePath: StaticString, line: UInt) {
    let location = SourceLocation(
      fileID: "\(fileID)", filePath: "\(filePath)", line: Int(line), column: 1)
    // Outside its own task, a Swift Testing test is unknown. Each framework ignores a failure while
    // the other runs, so both are told.
    #if canImport(XCTest)
      if Test.current == nil { XCTFail(message, file: filePath, line: line) }
    #endif
    Issue.record(Comment(rawValue: message), sourceLocation: location)
  }
}
