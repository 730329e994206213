enum OversizedReducer: Rule {
  static let id: String = "oversized-reducer"
  static let defaultSeverity: Severity? = nil
  static let explanation: Explanation = Explanation(
    finds: """
      A reducer of more than 300 lines, or as many as `reducerLineLimit` says.
      """,
    reason: """
      A long reducer is usually several features in one.
      """,
    faulty: """
      @Reducer struct Home { /* 800 lines */ }
      """,
    fixed: """
      @Reducer struct Home { /* scopes to Feed and Search */ }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let limit = analysis.project.configuration.reducerLineLimit ?? 300
    let files = analysis.project.modules.flatMap(\.files)
    analysis.project.readInFull(files)
    return files.flatMap { file in
      file.facts.types.filter { $0.traits.contains(.isReducer) && $0.lineCount > limit }.map {
        type in
        Violation(
          module: file.module, subject: type.path, location: file.location(type.position),
          message: "the reducer '\(type.path)' has \(type.lineCount) lines, more than \(limit)",
          notes: [
            "split a child feature off, or raise \"reducerLineLimit\" in \(Configuration.fileName)"
          ])
      }
    }
  }
}
