import Foundation
import Testing

@testable import CrosswireTool

/// The checker's verdicts, against what the programs do when they are run.
@Suite(.ownThreads) struct OracleTests {
  /// Each kind of program, by the numbers that it has.
  private static let kinds: [(numbers: Range<Int>, source: @Sendable (String, UInt64) -> String)] =
    [
      (0..<150, { RandomProgram(name: $0, seed: $1).source }),
      (150..<350, { RandomScopes(name: $0, seed: $1).source }),
      (350..<450, { RandomContainer(name: $0, seed: $1).source }),
    ]

  private struct Outcome {
    let stops: Bool
    /// It got an error if it stops, and was proven if it runs.
    let isDefinite: Bool
  }

  @Test func whatStopsIsNotProvenAndWhatRunsHasNoError() throws {
    let programs = Self.kinds.flatMap { kind in
      kind.numbers.map { kind.source("P\($0)", 7_000 + UInt64($0)) }
    }
    let folder = try compile(programs)
    let outcomes = try programs.indices.map { try judge(programs[$0], number: $0, in: folder) }
    for kind in Self.kinds { expectMostlyDefinite(outcomes[kind.numbers]) }
  }

  private func judge(_ program: String, number: Int, in folder: Folder) throws -> Outcome {
    let stops = try ["on", "off"].contains { flag in
      try Subprocess.run(folder.path / ".build/debug/App") { _ in ["\(number)", flag] }.status != 0
    }
    let findings = try check(["App": program + "await P\(number).main()"])
    let (hasError, isProven) = (
      findings.contains { $0.severity == .error },
      findings.allSatisfy { $0.rule == DuplicateRegistration.id }
    )
    #expect(
      stops ? !isProven : !hasError,
      "it \(stops ? "stops" : "runs"):\n\(program)\n\(text(findings))")
    return Outcome(stops: stops, isDefinite: stops ? hasError : isProven)
  }

  private func expectMostlyDefinite(_ outcomes: ArraySlice<Outcome>) {
    for side in [outcomes.filter(\.stops), outcomes.filter { !$0.stops }] {
      let definite = side.count(where: \.isDefinite)
      #expect(side.count >= outcomes.count / 4)
      #expect(definite * 100 >= side.count * 90, "\(definite) of \(side.count) are definite")
    }
  }

  /// A failed resolve exits, since a crash would take long to report.
  private func compile(_ programs: [String]) throws -> Folder {
    let folder = try Folder([
      "Package.swift": manifest(
        dependencies: ".package(name: \"Crosswire\", path: \(repository.text.quoted))",
        ".executableTarget(name: \"App\", dependencies: [\"Crosswire\"], swiftSettings: [.swiftLanguageMode(.v5)])"
      ).replacingOccurrences(of: "products:", with: "platforms: [.macOS(.v14)], products:"),
      "Sources/App/Programs.swift": programs.joined()
        + "var flag: Bool { CommandLine.arguments[2] == \"on\" }",
      "Sources/App/main.swift": """
      import Foundation
      for stop in [SIGILL, SIGTRAP] { signal(stop) { _ in _exit(1) } }
      let programs: [() async -> Void] = [\(programs.indices.map { "P\($0).main" }.joined(separator: ", "))]
      await programs[Int(CommandLine.arguments[1])!]()
      """,
    ])
    let errors = try folder.buildErrors()
    try #require(errors == [])
    return folder
  }
}
