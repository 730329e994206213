import Testing

@testable import CrosswireTool

/// Each sample is proven with the first filling of its `HOLE`, and may stop with the second.
protocol ProofSamples {}

extension ProofSamples {
  func severities(_ code: String, _ filling: String) throws -> [Severity] {
    try check(["App": code.replacingOccurrences(of: "HOLE", with: filling)]).map(\.severity)
  }

  func hasError(_ code: String, _ filling: String) throws -> Bool {
    try severities(LaunchTests.head + code, filling).contains(.error)
  }

  func expectProof(of code: String, with sound: String, not faulty: String) throws {
    #expect(try severities(code, sound) == [])
    #expect(try severities(code, faulty) != [])
  }
}
