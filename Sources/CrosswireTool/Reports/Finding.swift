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

  static func < (one: Finding, other: Finding) -> Bool {
    (one.file, one.line, one.column, one.rule, one.message, one.module) < (
      other.file, other.line, other.column, other.rule, other.message, other.module
    )
  }
}
