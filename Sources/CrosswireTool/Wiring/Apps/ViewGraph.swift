/// An app's views, from each root down, with what each needs from the environment.
final class ViewGraph {
  /// The builds in which something may happen, in which only a condition may rule it out, and in which
  /// it surely does.
  struct Odds: Equatable {
    var any: Builds = []
    var likely: Builds = []
    var sure: Builds = []
    /// It may happen with no event, such as a tap.
    var whenDrawn: Bool = false

    func union(_ other: Odds?) -> Odds {
      Odds(
        any: any.union(other?.any ?? []), likely: likely.union(other?.likely ?? []),
        sure: sure.union(other?.sure ?? []), whenDrawn: whenDrawn || other?.whenDrawn == true)
    }

    func within(_ builds: Builds) -> Odds {
      Odds(
        any: any.intersection(builds), likely: likely.intersection(builds),
        sure: sure.intersection(builds), whenDrawn: whenDrawn)
    }
  }

  struct Requirement {
    let property: Member
    let type: TypeRef
    /// That the view asks for it.
    let odds: Odds
  }

  struct Start {
    let view: View
    let builds: Builds
    /// Those in which it is surely shown with nothing above it. In the others it may inherit, or be
    /// shown somewhere that was not found.
    var sureBuilds: Builds = []
    /// It is sure only if one of these is surely shown.
    var owners: [View] = []
  }

  private(set) var roots: [View] = []
  private(set) var starts: [Start] = []
  private(set) var order: [View] = []
  private(set) var children: [View: [View]] = [:]
  private(set) var requirements: [View: [Requirement]] = [:]
  /// The environment objects that are read outside a view's own callbacks, and whether that surely fails.
  private(set) var strayReads: [(property: Member, isEarly: Bool)] = []

  let program: Program
  private var inside: [[Procedure]: (reads: [Member: Odds], hosts: [View])] =
    [:]
  /// The builds in which any code reads each environment object.
  private var reads: [Member: Builds] = [:]
  private var instances: [Object: [View]] = [:]
  private var groups: [[Procedure]: View] = [:]

  init(_ program: Program) {
    self.program = program
    var (hosts, made) = (
      [(view: View, step: Step, procedure: Procedure)](),
      [(view: View, builds: Builds, procedure: Procedure)]()
    )
    var hasBlindHost = false
    for procedure in program.reach.procedures {
      for step in procedure.steps {
        let builds = step.builds.intersection(program.reach.builds(of: procedure))
        switch step.action {
        case _ where builds.isEmpty: break
        case .read(let member, let isOfNewView):
          reads[member, default: []].formUnion(builds)
          guard let owner = member.owner else { break }
          let isEarly = owner.kind == .class || isOfNewView || isPart(procedure, ofMaking: owner)
          guard isEarly || !owner.isView else { break }
          let isSure =
            !program.reach.likelyBuilds(of: step, in: procedure).isEmpty
            && member.unit.file?.facts.mentions("_" + member.name) == false
          strayReads.append((member, isEarly && isSure))
        case .blindHost:
          hasBlindHost = hasBlindHost || !isInRepresentable(procedure)
        case .view(let view, isRoot: true): hosts.append((view, step, procedure))
        case .view(let view, isRoot: false):
          made.append((view, builds, procedure))
          if case .instance(let object) = view.kind { instances[object, default: []].append(view) }
        default: break
        }
      }
    }
    for (view, step, procedure) in hosts {
      // A picture inherits nothing, and what a representable shows outside itself may not.
      let isInside = isInRepresentable(procedure) && !view.isPicture
      guard !isInside || procedure.member?.showsElsewhere == true else { continue }
      var start = Start(
        view: view, builds: step.builds.intersection(program.reach.builds(of: procedure)))
      if !isInside, !mayBeEmbedded(procedure), !procedure.handsOver(view) {
        start.sureBuilds = program.reach.likelyBuilds(of: step, in: procedure)
      }
      // An extension shows only a small part of the views that it shares with its app.
      if view.site.unit.isShared, !program.interpreter.entry.isWholeApp {
        start.owners = owners(of: procedure) ?? []
      }
      roots.append(view)
      starts.append(start)
      add(view)
    }
    // The views that are left are shown in a way that was not followed. Callers come last in the list.
    for (view, builds, procedure) in made.reversed() where children[view] == nil {
      // What an action makes is kept for some other place to show.
      if !hasBlindHost, !procedure.isAction,
        let owners = owners(of: procedure), !owners.isEmpty
      {
        let link = View(site: view.site)
        (link.children, link.builds, link.isDoubtful) = ([view], builds, true)
        for owner in owners { adopted[owner, default: []].append(link) }
        add(link)
      } else {
        starts.append(Start(view: view, builds: builds))
        add(view)
      }
    }
    children.merge(adopted) { $0 + $1 }
    let stacked = Set(holes(below: order.filter(\.isStack)))
    for view in order { addDestinations(to: view, stacked: stacked) }
  }

  /// All that these may show. For one that is inside a modifier, that is the content of each call of it.
  func views(below start: [View]) -> [View] {
    let outsideCalls = start.closed { view in
      if case .modified(let content, _) = view.kind { return content }
      return (children[view] ?? []) + (contents[view] ?? [])
    }
    return outsideCalls.closed { children[$0] ?? [] }
  }

  /// For a view inside a modifier: the content of each call of that modifier, if it shows it.
  func contents(below view: View) -> [View] { holes(below: [view]).flatMap { contents[$0] ?? [] } }

  /// The views of modifiers that have their content below them, apart from any call of that modifier.
  private(set) lazy var leadsToHole: Set<View> = {
    var parents: [View: [View]] = [:]
    for (view, below) in children {
      for child in below { parents[child, default: []].append(view) }
    }
    return Set(
      program.interpreter.holes.values.flatMap { hole in
        [hole].closed { next in
          parents[next, default: []].filter {
            if case .modified(_, hole) = $0.kind { !$0.children.contains(next) } else { true }
          }
        }
      })
  }()

  /// By the hole that stands for them.
  private lazy var contents: [View: [View]] = order.reduce(into: [:]) { all, view in
    if case .modified(let content, let hole) = view.kind { all[hole, default: []] += content }
  }

  private func holes(below start: [View]) -> [View] {
    start.closed { if case .modified(let content, _) = $0.kind { content } else { $0.children } }
      .filter { contents[$0] != nil }
  }

  /// It is the view's initializer, or a member of the view that this surely calls.
  private func isPart(_ procedure: Procedure, ofMaking view: TypeDecl) -> Bool {
    [procedure].closed {
      program.reach.callers[$0, default: []].filter { caller, edge in
        caller.member?.owner === view && edge.reach == .certain && !edge.isDeferred
      }.map(\.caller)
    }.contains { $0.initializedType === view }
  }

  /// For a stack, or the call of a modifier that puts its content into one. `stacked` are those modifiers' holes.
  private func addDestinations(to view: View, stacked: Set<View>) {
    func link(toDestinationsIn content: [View]) -> View {
      let (link, below) = (
        View(site: view.site), content.closed { $0.isStack ? [] : children[$0] ?? [] }
      )
      link.isDoubtful = true
      children[link] = below.filter { if case .destination = $0.kind { true } else { false } }
      return link
    }
    if view.isStack {
      let link = link(toDestinationsIn: view.children)
      children[view]?.append(link)
    } else if case .modified(let content, let hole) = view.kind,
      stacked.contains(hole)
    {
      view.kind = .modified(content: content + [link(toDestinationsIn: content)], hole: hole)
    }
  }

  /// Those that a view's code makes, and that are then somewhere inside it.
  private var adopted: [View: [View]] = [:]
  private var knownOwners: [Procedure: [View]?] = [:]

  /// The views whose code leads to a procedure. Nil if other code does too.
  private func owners(of start: Procedure) -> [View]? {
    if let known = knownOwners[start] { return known }
    var (found, seen, pending) = (Optional([View]()), Set([start]), [start])
    while found != nil, let next = pending.popLast() {
      if let views = next.setsUp.flatMap({ instances[$0] }) {
        found? += views
      } else if let callers = program.reach.callers[next] {
        pending += callers.map(\.caller).filter { seen.insert($0).inserted }
      } else {
        found = nil
      }
    }
    knownOwners[start] = found
    return found
  }

  /// It is a representable's code, or the initializer of a host that only such code makes.
  private func isInRepresentable(_ procedure: Procedure) -> Bool {
    let makers = procedure.makesHost ? program.reach.callers[procedure]?.map(\.caller) : nil
    return (makers ?? [procedure]).allSatisfy { $0.member?.owner?.isRepresentable == true }
  }

  /// What a representable's code leads to is inside its tree, and so are the hosts of such objects.
  private func mayBeEmbedded(_ procedure: Procedure) -> Bool {
    guard let owner = procedure.member?.owner, owner.kind == .class else { return false }
    guard owner.parent?.isRepresentable != true else { return true }
    guard embedded.contains(where: { $0.inherits(from: owner) }) else { return false }
    // Launch may make another such object, and run the same code for that one.
    let isAlsoOutside =
      outside.contains(procedure) && outside.contains { $0.setsUp?.decl === owner }
    return !isAlsoOutside
  }

  /// What launch leads to without a representable's code, a guess, or a lazy value that such code may read too.
  private lazy var outside: Set<Procedure> = Set(
    Array(program.reach.roots.prefix(1)).closed { procedure in
      program.reach.edges(of: procedure).filter {
        $0.reach > .guessed && !$0.isOnce && $0.callee.member?.owner?.isRepresentable != true
      }.map(\.callee)
    })

  private lazy var embedded: [TypeDecl] = program.reach.procedures.filter {
    $0.member?.owner?.isRepresentable == true
  }
  .closed { $0.setsUp?.decl.isView == true ? [] : program.reach.edges(of: $0).map(\.callee) }
  .compactMap { $0.setsUp?.decl ?? ($0.member?.owner?.isCell == true ? $0.member?.owner : nil) }

  private func add(_ root: View) {
    var pending = [root]
    while let view = pending.popLast() {
      guard children[view] == nil else { continue }
      // Any member may be a witness of a fetched protocol, but only a body is shown as it is.
      let shown = view.decl == nil ? [] : view.bodies.filter { $0.member?.name == "body" }
      var below = view.children + content(of: shown.isEmpty ? view.bodies : shown, at: view.site)
      if case .modified(let content, _) = view.kind { below += content }
      if case .instance(let object) = view.kind {
        let (found, hosts) = inside.value(
          for: view.bodies, or: look(inside: view.bodies, of: object.decl))
        below += object.decl.isRepresentable ? hosts : []
        requirements[view] = properties(of: object.decl).compactMap {
          requirement($0, read: found[$0], of: object.type)
        }
      }
      children[view] = below
      order.append(view)
      pending += below.reversed()
    }
  }

  /// The views that share a body share one group of its content, or a much-used wrapper would square the graph.
  private func content(of bodies: [Procedure], at site: Site) -> [View] {
    if let group = groups[bodies] { return [group] }
    let views = bodies.flatMap(\.result.value.views)
    guard views.count > 8 else { return views }
    let group = View(site: site)
    (group.children, groups[bodies]) = (views, group)
    return [group]
  }

  /// SwiftUI fills those of a view's dynamic properties too.
  private func properties(of decl: TypeDecl) -> [Member] {
    decl.storedProperties.closed { member in
      let type = program.symbols.type(
        member.node[.attribute]?.first ?? member.annotation, in: member.context)
      return type.decl?.isDynamicProperty == true ? type.decl?.storedProperties ?? [] : []
    }
  }

  /// What a view's own code reads and hosts.
  private func look(inside bodies: [Procedure], of decl: TypeDecl) -> ([Member: Odds], [View]) {
    var (found, hosts, seen) = ([Member: Odds](), [View](), [Procedure: Odds]())
    var pending = bodies.map { ($0, Odds(any: .all, likely: .all, sure: .all, whenDrawn: true)) }
    while let (procedure, given) = pending.popLast() {
      let all = given.union(seen[procedure])
      guard seen.updateValue(all, forKey: procedure) != all else { continue }
      for step in procedure.steps {
        var odds = given.within(step.builds)
        if step.isGuarded { odds.sure = [] }
        if case .closure(let closure) = procedure.context.body, closure.isAction {
          odds.whenDrawn = false
        }
        if step.reach == .doubtful { odds = Odds(any: odds.any) }
        switch step.action {
        case .read(let member, _): found[member] = odds.union(found[member])
        case .view(let view, isRoot: true): hosts.append(view)
        // Its closure may be called by the view that it is handed to.
        case .closure(let closure):
          pending += closure.procedures.map {
            ($0, closure.isConsumed ? odds : Odds(any: odds.any))
          }
        case .call(let callee), .escape(let callee, _), .once(let callee):
          if callee.makesHost
            || callee.member?.owner.map({ decl.inherits(from: $0) || $0.isDynamicProperty }) == true
          {
            pending.append((callee, odds))
          }
        default: break
        }
      }
    }
    return (found, hosts)
  }

  /// An environment object stops the app when it is read, and `@Environment(T.self)` when its view is shown.
  func requirement(_ property: Member, read: Odds?, of view: TypeRef = .unknown) -> Requirement? {
    guard
      let attribute = property.attribute("EnvironmentObject") ?? property.attribute("Environment")
    else { return nil }
    var context = property.context
    if let owner = property.owner, owner === view.decl {
      context.bindings = program.symbols.bindings(of: view, for: owner)
    }
    let declared = program.symbols.type(property.annotation, in: context)
    guard attribute.text == "Environment" else {
      let type =
        property.annotation == nil
        ? program.symbols.type(attribute.first?.first, in: context) : declared
      // Code outside the view may read it too, where its own does not.
      let isReadInside = read != nil || inside.values.contains { $0.reads[property] != nil }
      let odds = read ?? Odds(any: isReadInside ? [] : reads[property] ?? property.buildsThatNameIt)
      return Requirement(property: property, type: type, odds: odds.within(property.builds))
    }
    guard let written = attribute.rest.head, written.kind.isType else { return nil }
    let builds = declared.form == .optional ? [] : property.builds
    return Requirement(
      property: property, type: program.symbols.type(written, in: context),
      odds: Odds(any: builds, likely: builds, sure: builds, whenDrawn: true))
  }
}

extension View {
  var decl: TypeDecl? { if case .instance(let object) = kind { object.decl } else { nil } }
  fileprivate var isStack: Bool { if case .stack = kind { true } else { false } }

  var isPicture: Bool { if case .root("ImageRenderer") = kind { true } else { false } }

  func mayProvide(_ type: TypeRef) -> Bool {
    guard case .provider(let own) = kind else { return false }
    return own.mayEqual(type) || own.converts(to: type) == true || type.converts(to: own) == true
  }

  /// Nil for a node that users would not call a view.
  var title: String? {
    switch kind {
    case .instance(let object): object.decl.path
    case .root(let name): children.contains { $0.title == name } ? nil : name
    default: nil
    }
  }
}

extension Member {
  fileprivate var showsElsewhere: Bool {
    node.descendants.contains { $0.isName && $0.text.namesOtherPlaceForViews }
  }

  /// Code that was not followed may still run.
  fileprivate var buildsThatNameIt: Builds {
    let users = owner?.members.filter { member in
      member !== self
        && member.node.descendants.contains {
          ($0.kind == .name || $0.kind == .member && $0.first?.text == "self")
            && ($0.text == name || $0.text == "$" + name)
        }
    }
    return Builds(users?.map(\.builds) ?? [])
  }
}

extension Procedure {
  fileprivate var initializedType: TypeDecl? {
    guard case .member(let member) = context.body, member.name == "init" else { return nil }
    return member.owner
  }

  fileprivate var isAction: Bool {
    if case .closure(let closure) = context.body, closure.isAction { return true }
    return result.value.type == .void && initializedType == nil
  }

  /// It is a closure in a view's code that gives the host to its caller, which may be a representable.
  fileprivate func handsOver(_ host: View) -> Bool {
    guard case .closure(let closure) = context.body, member?.owner?.isView == true,
      let last = closure.node[.block]?.last
    else { return false }
    return sequence(first: last, next: \.first).contains(host.site.node)
      && host.site.node.first?.text != "ImageRenderer"
      && closure.expectedResult != .void
      && (closure.node[.parameter] != nil || !closure.expectedResult.isUnknown)
  }

  fileprivate var makesHost: Bool { initializedType?.isHost == true }
}
