/// Finds the views that are reached without passing a provider of one type. It spreads through the graph once,
/// so the ways through that are never counted out.
final class ViewSearch {
  typealias Start = (view: View, builds: Builds)
  typealias Reached = [View: (builds: Builds, parent: View?)]

  private let graph: ViewGraph
  /// With none, it passes every provider.
  private let type: TypeRef?
  /// Only a provider of this name counts.
  private let modifier: String?
  /// It looks for a fault, and so leaves out each way that may be ruled out or may have a provider.
  private let onSureWays: Bool
  /// The builds in which each modifier's views lead to its content without a provider.
  private var passes: [[View]: Builds] = [:]

  /// The code that is also shown below a provider. A condition in it may hold only there.
  private lazy var served: (sites: Set<Site>, views: Set<TypeDecl>) = {
    let below = graph.views(below: graph.order.filter { type.map($0.mayProvide) == true })
    return (Set(below.map(\.site)), Set(below.compactMap(\.decl)))
  }()

  init(_ graph: ViewGraph, lacking type: TypeRef?, by modifier: String? = nil, onSureWays: Bool) {
    (self.graph, self.type, self.modifier, self.onSureWays) = (graph, type, modifier, onSureWays)
  }

  func isAlsoServed(_ view: TypeDecl?) -> Bool { view.map(served.views.contains) == true }

  /// Through a modifier's own views, as far as they lead to its content.
  func spread(inside call: View) -> Reached {
    spread(from: call.children.map { ($0, .all) }, isInModifier: true)
  }

  func spread(from starts: [Start], isInModifier: Bool = false) -> Reached {
    var reached: Reached = [:]
    var queue = starts.map { (view: $0.view, builds: $0.builds, parent: View?.none) }
    // A slice that is popped would be copied each time that it grows.
    for index in 0... {
      guard index < queue.count else { break }
      let (view, given, parent) = queue[index]
      var builds = given.intersection(view.builds)
      if onSureWays, let flag = view.flag {
        builds.formIntersection(graph.program.interpreter.choices.builds(thatMaySet: flag))
      }
      let known = reached[view]
      guard !builds.isSubset(of: known?.builds ?? []), !(onSureWays && mayBeRuledOut(view)),
        !provides(view)
      else { continue }
      reached[view] = (builds.union(known?.builds ?? []), known.map(\.parent) ?? parent)
      guard case .modified(let content, let hole) = view.kind else {
        if !isInModifier || graph.leadsToHole.contains(view) {
          queue += (graph.children[view] ?? []).map { ($0, builds, view) }
        }
        continue
      }
      let passing = builds.intersection(self.builds(passing: view, to: hole))
      queue += content.map { ($0, passing, view) }
      if !isInModifier || view.children.contains(where: graph.leadsToHole.contains) {
        queue += view.children.map { ($0, builds, view) }
      }
    }
    return reached
  }

  private func provides(_ view: View) -> Bool {
    guard case .provider(let provided) = view.kind, let type else { return false }
    guard !onSureWays else { return view.mayProvide(type) }
    return provided == type && type.isExact
      && (modifier == nil || modifier == view.site.node.first?.text)
  }

  /// Other apps may be why shared code has its condition.
  private func mayBeRuledOut(_ view: View) -> Bool {
    view.isDoubtful || view.isGuarded && view.site.unit.servesOtherApps
      || (view.isGuarded || view.isRoute) && served.sites.contains(view.site)
      || view.isRoute && view.children.contains { served.sites.contains($0.site) }
  }

  private func builds(passing call: View, to hole: View) -> Builds {
    if let known = passes[call.children] { return known }
    // Swift lets no modifier call itself, so such a call is of SwiftUI's namesake.
    passes[call.children] = .all
    let inner = spread(inside: call)
    // Where the content was lost sight of, it may be shown anywhere in the modifier.
    let isSeen = onSureWays || call.children.contains(where: graph.leadsToHole.contains)
    let found = isSeen ? inner[hole]?.builds ?? [] : .all
    passes[call.children] = found
    return found
  }
}

extension ViewSearch.Reached {
  /// From a start down to the view.
  func way(to view: View) -> [View] { sequence(first: view) { self[$0]?.parent }.reversed() }
}
