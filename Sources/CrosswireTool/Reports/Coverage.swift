/// What a check rests on. Its fields are those of the JSON output.
struct Coverage: Codable, Equatable {
  struct App: Codable, Equatable {
    let name: String
    /// The places in its source that ask for a dependency.
    let needs: Int
    let proven: Int
  }

  struct Unread: Codable, Equatable {
    let path: String
    let files: Int
  }

  let modules: Int
  let filesFound: Int
  let filesRead: Int
  let apps: [App]
  /// Where the Swift files are that were not read, the most first.
  let unread: [Unread]

  init(_ analysis: Analysis) {
    let project = analysis.project
    apps = analysis.judgedApps.map { module in
      let counts = analysis.apps.first { $0.app === module }?.needCounts
      return App(name: module.name, needs: counts?.all ?? 0, proven: counts?.proven ?? 0)
    }
    modules = project.modules.count
    unread = project.unreadFolders.map {
      Unread(path: $0.path.relative(to: project.root), files: $0.files)
    }
    filesRead = project.filesRead.count
    filesFound = unread.map(\.files).reduce(filesRead, +)
  }

  /// The last lines of the text output.
  var closingLines: [String] {
    (unread.isEmpty ? [] : ["Not read: \(unread.map(\.path).sample(3))."]) + [summary]
  }

  private var summary: String {
    let (needs, proven) = (apps.map(\.needs).reduce(0, +), apps.map(\.proven).reduce(0, +))
    let files = (unread.isEmpty ? "" : "\(filesRead) of ") + filesFound.counted("Swift file")
    let wiring =
      apps.isEmpty
      ? "with no app, no wiring was checked"
      : needs == 0
        ? "no use of dependency injection was found"
        : "\(proven) of \(needs.counted("need")) proven"
    return
      "Checked \(apps.count.counted("app")), \(modules.counted("module")) and \(files); \(wiring)."
  }
}
