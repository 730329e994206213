enum FileNaming: Rule {
  static let id: String = "file-naming"
  static let defaultSeverity: Severity? = nil
  static let explanation: Explanation = Explanation(
    finds: """
      A departure from `<Feature>Reducer.swift`, `<Feature>View.swift` (which may hold a small \
      reducer too), `<Domain>Client.swift`, `<Domain>Client+Live.swift`, \
      `<Domain>Client+Mock.swift`, `<Domain>Database.swift` or `<Module>Bundle.swift`.
      """,
    reason: """
      With one scheme, anyone can find a file from what it holds.
      """,
    faulty: """
      // Home.swift
      @Reducer struct HomeReducer {}
      """,
    fixed: """
      // HomeReducer.swift
      @Reducer struct HomeReducer {}
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let files = analysis.project.modules.filter { !$0.isTest }.flatMap(\.files)
    analysis.project.readInFull(files)
    return files.flatMap { file in
      expectations(of: file).filter { !$0.names.contains(file.path.name) }.map { expected in
        Violation(
          module: file.module, subject: expected.subject,
          location: file.location(expected.position),
          message: "'\(expected.subject)' belongs in \(expected.names[0])",
          notes: ["rename the file, or move the declaration"])
      }
    }
  }

  private static let smallReducerLines = 100

  private static func expectations(of file: SourceFile) -> [(
    subject: String, position: Position, names: [String]
  )] {
    let feature = file.module.name.dropping("Feature")
    let types = file.facts.types.filter {
      $0.owner.isEmpty && $0.kind != .extension && !$0.traits.contains(.isPrivate)
    }.compactMap { type in
      let stem = type.path.dropping("Reducer").dropping("Feature")
      let names: [String]? =
        if type.traits.contains(.isReducer) {
          [stem, stem + "Feature"].flatMap {
            ["\($0)Reducer.swift"]
              + (type.lineCount <= smallReducerLines ? ["\($0)View.swift"] : [])
          }
        } else if [feature, file.module.name].contains(where: { type.path == $0 + "View" })
          || type.path == file.module.name + "Bundle"
        {
          [type.path + ".swift"]
        } else if type.path.hasSuffix("Client") && type.kind == .struct
          || type.path.hasSuffix("Database") && type.kind == .actor
        {
          [type.path + ".swift"]
        } else {
          nil
        }
      return names.map { (type.path, type.position, $0) }
    }
    let endings = ["liveValue": "Live", "testValue": "Mock", "previewValue": "Mock"]
    let values = file.facts.members.filter { $0.owner.hasSuffix("Client") }.compactMap { member in
      endings[member.name].map {
        ("\(member.owner).\(member.name)", member.position, ["\(member.owner)+\($0).swift"])
      }
    }
    return types + values
  }
}
