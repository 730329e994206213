import Foundation

enum ReportFormat: String, CaseIterable {
  case text, json, sarif, github

  func render(_ findings: [Finding]) throws -> String {
    switch self {
    case .text: Self.text(findings)
    case .json: try JSON.text(Report(findings: findings)) + "\n"
    case .sarif: try Self.sarif(findings) + "\n"
    case .github: findings.map(Self.annotation).joined()
    }
  }

  private struct Report: Encodable {
    let version = 1
    let findings: [Finding]
  }

  private static func text(_ findings: [Finding]) -> String {
    var lines = findings.flatMap { finding in
      [
        "\(finding.file):\(finding.line):\(finding.column): \(finding.severity): \(finding.message) [\(finding.rule)]"
      ]
        + finding.notes.map { "note: \($0)" }
    }
    if findings.count >= 10 {
      let counts = Dictionary(grouping: findings, by: \.rule).map {
        (rule: $0.key, count: $0.value.count)
      }
      lines +=
        ["", "\(findings.count) findings:"]
        + counts.sorted { ($1.count, $0.rule) < ($0.count, $1.rule) }.map {
          "  \($0.count) \($0.rule)"
        }
    }
    return lines.map { $0.lines.joined(separator: " ") + "\n" }.joined()
  }

  /// A workflow command of GitHub Actions.
  private static func annotation(_ finding: Finding) -> String {
    func escape(_ text: String, also special: String = "") -> String {
      text.unicodeScalars.map {
        ("%\r\n" + special).unicodeScalars.contains($0)
          ? String(format: "%%%02X", $0.value) : String($0)
      }.joined()
    }
    let level = finding.severity == .note ? "notice" : finding.severity.rawValue
    let place =
      "file=\(escape(finding.file, also: ":,")),line=\(finding.line),col=\(finding.column)"
    return
      "::\(level) \(place),title=\(finding.rule)::\(escape(([finding.message] + finding.notes).joined(separator: "\n")))\n"
  }

  private static func sarif(_ findings: [Finding]) throws -> String {
    let rules: [[String: Any]] = Rules.all.map {
      [
        "id": $0.id, "shortDescription": ["text": $0.explanation.finds],
        "fullDescription": ["text": $0.explanation.reason],
      ]
    }
    let results: [[String: Any]] = findings.map { finding in
      let uri =
        finding.file.addingPercentEncoding(withAllowedCharacters: .urlPathAllowed) ?? finding.file
      let place: [String: Any] = [
        "artifactLocation": ["uri": uri],
        "region": ["startLine": finding.line, "startColumn": finding.column],
      ]
      return [
        "ruleId": finding.rule, "level": finding.severity.rawValue,
        "locations": [["physicalLocation": place]],
        "message": ["text": ([finding.message] + finding.notes).joined(separator: "\n")],
      ]
    }
    let log: [String: Any] = [
      "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
      "runs": [
        ["tool": ["driver": ["name": "swift-crosswire", "rules": rules]], "results": results]
      ],
    ]
    let data = try JSONSerialization.data(
      withJSONObject: log, options: [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes])
    return String(decoding: data, as: UTF8.self)
  }
}
