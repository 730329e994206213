enum LateBootstrap: Rule {
  static let id: String = "late-bootstrap"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      An entry point that starts a bootstrap in a `Task` and does not wait for it.
      """,
    reason: """
      The task races the first resolve, so the app works or stops by chance. `bootstrap` needs \
      no `await`.
      """,
    faulty: """
      init() {
        Task { await Container.bootstrap { Wiring.register(in: $0) } }
      }
      """,
    fixed: """
      init() {
        Container.bootstrap { Wiring.register(in: $0) }
      }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let bootstrapping = analysis.apps.filter { app in
      app.files.contains { file in
        file.facts.members.contains { $0.traits.contains(.callsBootstrap) }
          || file.facts.unawaitedTasks.contains(where: \.callsBootstrap)
      }
    }
    return bootstrapping.flatMap { app in
      app.app.files.flatMap { file in
        file.facts.unawaitedTasks.filter { task in
          runsAtLaunch(task.member.map { file.facts.members[$0] }, in: file)
            && (task.callsBootstrap
              || app.reachability.leads(
                from: task.references, to: { $0.traits.contains(.callsBootstrap) }, among: app.files
              ))
        }.map { task in
          Violation(
            module: app.app, subject: app.app.name, location: file.location(task.position),
            message:
              "the app '\(app.app.name)' bootstraps in a task that it does not wait for, which races the first resolve",
            notes: ["call 'Container.bootstrap' directly; it needs no 'await'"], app: app.app.name)
        }
      }
    }
  }

  /// It is an entry point, or a method that one of its type's calls.
  private static func runsAtLaunch(_ member: MemberFact?, in file: SourceFile) -> Bool {
    guard let member, !isEntryPoint(member, in: file) else { return isEntryPoint(member, in: file) }
    return member.kind == .function
      && file.facts.members.contains { caller in
        caller.owner == member.owner && isEntryPoint(caller, in: file)
          && NameUses.unpack(caller.references).contains {
            String($0.name).lastComponent == member.name
          }
      }
  }

  private static func isEntryPoint(_ member: MemberFact?, in file: SourceFile) -> Bool {
    guard let member else {
      return file.path.name == "main.swift" || file.module.files.count == 1
    }
    let labels = member.parameters?.map(\.label) ?? []
    if labels.contains(where: { $0.hasSuffix("FinishLaunchingWithOptions") })
      || member.name.hasSuffix("FinishLaunching")
    {
      return true
    }
    let isMain = file.module.files.contains {
      $0.facts.types.contains { $0.path == member.owner && $0.traits.contains(.isMain) }
    }
    return isMain && (member.kind == .initializer || member.name == "main")
  }
}
