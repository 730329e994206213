/// One reported fault. Its fields are those of the JSON output.
struct Finding: Codable, Hashable, Comparable {
  let rule: String
  let severity: Severity
  /// Empty for one that is about no module.
  let module: String
  let subject: String
  /// Relative to the project.
  let file: String
  let line: Int
  let column: Int
  let message: String
  var notes: [String]
  var app: String?
  /// See `Violation.baselineScope`.
  var baselineScope: String?
  var fix: Fix?

  private enum CodingKeys: CodingKey {
    case rule, severity, module, subject, file, line, column, message, notes, app
  }

  var wholeText: String { ([message] + notes).joined(separator: "\n") }

  static func < (one: Finding, other: Finding) -> Bool {
    (one.file, one.line, one.column, one.rule, one.message, one.module) < (
      other.file, other.line, other.column, other.rule, other.message, other.module
    )
  }
}
