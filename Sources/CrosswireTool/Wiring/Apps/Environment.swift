/// The verdict on one property that SwiftUI's environment fills.
struct EnvironmentJudgement {
  enum Verdict {
    case proven
    /// With the place at which the way may be ruled out, if that is the reason.
    case unproven(String, at: Site? = nil)
    /// The way from a root to the view, on which nothing provides it, and the builds that have that way.
    case refuted([View], Builds)
    /// It is read where SwiftUI has not filled it: in a class, an initializer or a view that is not shown.
    case misplaced
  }

  let property: Member
  var type: TypeRef
  var verdict: Verdict = .proven

  var site: Site {
    Site(unit: property.unit, node: property.node[.attribute] ?? property.node, member: property)
  }
  var isProven: Bool { if case .proven = verdict { true } else { false } }
}

/// Judges what an app's views need, by searching their graph for each type.
final class Environment {
  let graph: ViewGraph
  private let program: Program

  init(_ program: Program) {
    self.program = program
    graph = ViewGraph(program)
  }

  func providers(of type: TypeRef) -> [View] {
    graph.order.filter { if case .provider(type) = $0.kind { true } else { false } }
  }

  /// What a modifier of the app's own provides on every way to its content.
  func providedToContent(of call: View) -> [TypeRef] {
    guard case .modified(_, let hole) = call.kind else { return [] }
    func reach(lacking type: TypeRef?) -> ViewSearch.Reached {
      ViewSearch(graph, lacking: type, onSureWays: false).spread(inside: call)
    }
    let types = reach(lacking: nil).keys.compactMap {
      if case .provider(let type) = $0.kind { type } else { nil }
    }
    return Set(types).filter { reach(lacking: $0)[hole] == nil }
  }

  /// A shortest one, whatever is provided on it.
  func way(toViewWith property: Member) -> [View] {
    let all = unprovided(nil)
    let users = graph.order.filter {
      all[$0] != nil && graph.requirements[$0]?.contains { $0.property === property } == true
    }
    return users.map { all.way(to: $0) }.min { $0.count < $1.count } ?? []
  }

  /// The properties that read a container's key where nothing may have provided it.
  func readersOfDefaults() -> [Member] {
    let readers = program.interpreter.environment.readers
    let (shown, stray) = (Set(graph.order.compactMap(\.decl)), graph.strayReads.map(\.property))
    var open: [TypeRef: Set<TypeDecl>] = [:]
    return program.symbols.members.filter { property in
      guard let key = readers[property]?.key, let view = property.owner else { return false }
      let lacking = open.value(
        for: key, or: Set(unprovided(key).keys.compactMap(\.decl)))
      return stray.contains(property) || !shown.contains(view) || lacking.contains(view)
    }
  }

  // MARK: Verdicts

  func judgements() -> [EnvironmentJudgement] {
    // With no view found at all, the way in which the app starts was not understood.
    guard !graph.requirements.isEmpty || !program.interpreter.entry.isWholeApp else {
      return program.symbols.members.filter { !$0.unit.isShared && $0.owner?.isView == true }
        .compactMap { graph.requirement($0, read: nil) }.map {
          EnvironmentJudgement(
            property: $0.property, type: $0.type,
            verdict: .unproven("nothing seems to show any view"))
        }
    }
    var (found, properties) = ([Member: EnvironmentJudgement](), [Member]())
    var users: [TypeRef: [(view: View, requirement: ViewGraph.Requirement)]] = [:]
    for view in graph.order {
      for requirement in graph.requirements[view] ?? [] {
        users[requirement.type, default: []].append((view, requirement))
        guard found[requirement.property] == nil else { continue }
        found[requirement.property] = EnvironmentJudgement(
          property: requirement.property, type: requirement.type)
        properties.append(requirement.property)
      }
    }
    let likely = Builds(program.app?.target.deployment.platforms ?? .all)
    for (type, users) in users {
      // A type may be observable in both ways, and then only one modifier is sure to serve each wrapper.
      let modifiers = Set(users.map(\.requirement.property.providingModifier))
      let open = unprovided(type, by: modifiers.count == 1 ? modifiers.first : nil)
      guard users.contains(where: { open[$0.view] != nil }) else { continue }
      let search = ViewSearch(graph, lacking: type, onSureWays: true)
      // A fetched package may provide a type of its own.
      let isOwn = type.isExact && type.decl?.isForeign == false
      let sure = isOwn ? search.spread(from: starts(sureStarts, lacking: type)) : [:]
      for (view, requirement) in users {
        if case .refuted = found[requirement.property]?.verdict { continue }
        let isGuarded =
          requirement.property.unit.servesOtherApps || search.isAlsoServed(view.decl)
        let odds = requirement.odds.within(likely).within(sure[view]?.builds ?? [])
        let failing = isGuarded ? odds.sure : odds.likely
        // Nothing can be tapped in a picture.
        if !failing.isEmpty, odds.whenDrawn || !sure.way(to: view)[0].isPicture {
          found[requirement.property]?.verdict = .refuted(sure.way(to: view), failing)
        } else if !requirement.odds.any.isDisjoint(with: open[view]?.builds ?? []) {
          found[requirement.property]?.verdict = doubt(
            on: open.way(to: view), for: type, besides: sure)
        } else {
          continue
        }
        found[requirement.property]?.type = type
      }
    }

    for (property, isEarly) in graph.strayReads where isEarly || found[property] == nil {
      guard let type = graph.requirement(property, read: nil)?.type else { continue }
      let verdict: EnvironmentJudgement.Verdict =
        isEarly ? .misplaced : .unproven("it is not clear which views hold it")
      let judgement = EnvironmentJudgement(property: property, type: type, verdict: verdict)
      if found.updateValue(judgement, forKey: property) == nil { properties.append(property) }
    }
    return properties.compactMap { found[$0] } + unshown { found[$0] == nil }
  }

  /// The needs of the views that were not seen to be made, though code that runs may lead to them.
  private func unshown(where isUnjudged: (Member) -> Bool) -> [EnvironmentJudgement] {
    guard program.interpreter.entry.isWholeApp else { return [] }
    lazy var mentions = Mentions(program)
    return program.symbols.members.filter { $0.owner?.isView == true && isUnjudged($0) }.compactMap
    {
      guard let requirement = graph.requirement($0, read: nil),
        !requirement.odds.any.isDisjoint(with: program.builds),
        let place = mentions.place(thatMayCall: $0)
      else { return nil }
      return EnvironmentJudgement(
        property: $0, type: requirement.type,
        verdict: .unproven("the view may be shown in a way that is not followed", at: place))
    }
  }

  /// Those that are sure to be shown with nothing above them.
  private lazy var sureStarts: [ViewSearch.Start] = {
    let free = graph.starts.filter(\.owners.isEmpty).map { ($0.view, $0.sureBuilds) }
    guard free.count < graph.starts.count else { return free }
    let shown = ViewSearch(graph, lacking: nil, onSureWays: true).spread(from: free)
    return free
      + graph.starts.filter { $0.owners.contains { shown[$0] != nil } }.map {
        ($0.view, $0.sureBuilds)
      }
  }()

  /// The views that some way reaches without passing a provider of the type.
  private func unprovided(_ type: TypeRef?, by modifier: String? = nil) -> ViewSearch.Reached {
    let removers = graph.order.filter { $0.mayRemove && type.map($0.mayProvide) == true }
    let emptied = removers.flatMap { [$0] + graph.contents(below: $0) }.map { ($0, Builds.all) }
    return ViewSearch(graph, lacking: type, by: modifier, onSureWays: false).spread(
      from: starts(graph.starts.map { ($0.view, $0.builds) }, lacking: type) + emptied)
  }

  /// SwiftUI itself provides an `App`'s delegates to its scenes.
  private func starts(_ all: [ViewSearch.Start], lacking type: TypeRef?) -> [ViewSearch.Start] {
    guard program.interpreter.entry.inEnvironment.contains(where: { $0.type == type }) else {
      return all
    }
    return all.filter {
      !$0.view.children.contains { $0.decl?.inherits(fromAnyOf: ["App"]) == true }
    }
  }

  private func doubt(on way: [View], for type: TypeRef, besides sure: ViewSearch.Reached)
    -> EnvironmentJudgement.Verdict
  {
    let remover = way.first { $0.mayRemove && $0.mayProvide(type.optional) }
    let place = remover ?? way.first { sure[$0] == nil && type.decl?.isForeign == false }
    return .unproven(reason(on: way, for: type, remover: remover), at: place?.site)
  }

  private func reason(on way: [View], for type: TypeRef, remover: View?) -> String {
    guard !type.isUnknown else {
      return "its type cannot be worked out, as when it is generic or a fetched package's alias"
    }
    let names = way.compactMap(\.title).asPath
    if case .provider(let given) = remover?.kind {
      let change = given.isUnknown ? "a whole environment" : "a value that may be nil"
      return "'environment' is given \(change), on the way \(names)"
    }
    guard case .root = way[0].kind else {
      let first = way.compactMap(\.title).first ?? ""
      return "it is not clear where '\(first)' is shown, on the way \(names)"
    }
    if way[0].isDoubtful { return "the first view may not pass it on, on the way \(names)" }
    let isUnknown = way.contains {
      if case .provider(let type) = $0.kind { !type.isExact } else { false }
    }
    let doubt =
      type.decl?.isForeign == true
      ? "the package that declares it may" : "it is not clear that the app takes that way"
    return isUnknown
      ? "on the way \(names), the type of a provider cannot be worked out"
      : "nothing provides it on the way \(names), but \(doubt)"
  }
}
