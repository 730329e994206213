/// The wiring of one app, with all the modules that it links.
final class AppWiring {
  /// What apps that compile the same code in the same way have in common.
  ///
  /// One thread at a time uses it: the one that calls `follow`, and then the rules'.
  final class Findings: @unchecked Sendable {
    let program: Program
    let unread: UnreadDoubt

    init(_ program: Program, in project: Project) {
      self.program = program
      unread = UnreadDoubt(program, in: project)
    }

    /// All that does not read the project, so that several apps can do it at once.
    func follow() {
      program.follow { Environment($0).readersOfDefaults() }
      _ = environmentJudgements
    }

    private(set) lazy var judgements: [Judgement] = Judge(program, unread: unread).judgements()
    private(set) lazy var environment: Environment = Environment(program)
    private(set) lazy var environmentJudgements: [EnvironmentJudgement] = environment.judgements()
    private(set) lazy var buildGraph: BuildGraph = BuildGraph(program)

    /// Those of dependencies, at places in the app's own source, whether they run or not.
    private(set) lazy var registrations: [Registration] = {
      let all = program.interpreter.registrations.filter {
        $0.key.isDependency && $0.key.space.isTrusted && !$0.site.unit.isModel
      }
      let live = all.filter(program.reach.runs)
      let sites = Set(live.map(\.site))
      return live
        + all.filter { !sites.contains($0.site) }.uniqued { [$0.site, $0.key] as [AnyHashable] }
    }()

    /// The pairs of registrations of one dependency in one container that both run whenever one does.
    private(set) lazy var duplicates: [(first: Registration, again: Registration)] = {
      let certain = Set(
        program.reach.roots.prefix(1).flatMap { program.reach.runAtOnce(by: $0, least: .certain) })
      let plain = registrations.filter { registration in
        let key = registration.key
        return program.reach.runs(registration) && registration.isSure && !registration.replaces
          && !registration.isTemporary
          && registration.reach == .certain && key.kind != .collection && key.isExact
          && registration.containers.all.count == 1
          && !(registration.isInstance && registration.factory.isGiven)
      }
      let groups = Dictionary(grouping: plain) {
        [$0.key, $0.containers.all, $0.builds, certain.contains($0.procedure) ? nil : $0.procedure]
          as [AnyHashable]
      }
      return groups.values.map { $0.uniqued(by: \.site) }.flatMap { group in
        group.dropFirst().map { (group[0], $0) }
      }
    }()

    /// How many places ask for a dependency, how many of them are proven, and how many only by a default.
    private(set) lazy var counts: (needs: Int, proven: Int, defaulted: Int) = {
      let places = Dictionary(grouping: judgements, by: \.site).values
      let proven = places.filter { $0.allSatisfy(\.isProven) }
      let defaulted = proven.count {
        $0.contains { if case .defaulted = $0.verdict { true } else { false } }
      }
      return (places.count, proven.count, defaulted)
    }()

    /// The places and the properties that are neither proven nor refuted.
    private(set) lazy var unprovenCount: Int =
      Set(judgements.filter { if case .unproven = $0.verdict { true } else { false } }.map(\.site))
      .count
      + environmentJudgements.count { if case .unproven = $0.verdict { true } else { false } }
  }

  let app: Module
  let project: Project
  let findings: Findings
  /// The project's other code, which is followed only if a message asks for it.
  var neighbours: () -> [Findings] = { [] }

  init(_ app: Module, _ findings: Findings, in project: Project) {
    self.app = app
    self.findings = findings
    self.project = project
  }

  var program: Program { findings.program }
  var judgements: [Judgement] { findings.judgements }
  private(set) lazy var liveRegistrations: [Registration] = findings.registrations.filter(
    findings.program.reach.runs)
  private lazy var predecessors: [Module: Module] = project.linked.predecessors(from: [app])

  /// The program may be that of another app with the same code.
  func module(of unit: Unit?) -> Module {
    unit?.module.flatMap { $0 === program.app ? nil : $0 } ?? app
  }
  func text(of site: Site) -> String { project.text(of: site.location) }

  /// For example `Shop -> Orders -> Checkout.ledger`.
  func path(to site: Site) -> String {
    let modules = DirectedGraph.path(to: module(of: site.unit), in: predecessors) ?? []
    return (modules.map(\.name) + (site.member.map { [$0.title] } ?? [])).asPath
  }
}
