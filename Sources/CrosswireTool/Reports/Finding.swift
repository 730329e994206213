/// One reported fault. Its fields are those of the JSON output.
struct Finding: Codable, Hashable, Comparable {
  let rule: String
  let severity: Severity
  let module: String
  let subject: String
  var file: String
  let line: Int
  let column: Int
  let message: String
  let notes: [String]
  /// See `Violation.app`. Only the baseline has it.
  var app: String?

  private enum CodingKeys: CodingKey {
    case rule, severity, module, subject, file, line, column, message, notes
  }

  static func < (one: Finding, other: Finding) -> Bool {
    (one.file, one.line, one.column, one.rule, one.message, one.module) < (
      other.file, other.line, other.column, other.rule, other.message, other.module
    )
  }
}
