enum CaptiveDependency: Rule {
  static let id: String = "captive-dependency"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      A singleton or a key's default that is built from a scoped value, or a wider scope's value that \
      is built from a narrower one's.
      """,
    reason: """
      A singleton would keep the value after its scope has closed, so resolving it fails. A wider \
      scope's value is built again for each narrower scope, and so loses its state. One scope is narrower \
      than another if it is only ever opened by `withScope`, and the other is opened on the app's \
      container or around it. If the other is opened on a container that the code is given, which may be \
      a child, the finding is a warning. An `@Injected` property resolves when it is read, so it keeps nothing.
      """,
    faulty: """
      container.register(Cart.self, scope: .session) { Cart() }
      container.register(Badge.self, lifetime: .singleton) { Badge(cart: $0.resolve(Cart.self)) }
      """,
    fixed: """
      container.register(Cart.self, scope: .session) { Cart() }
      container.register(Badge.self, scope: .session) { Badge(cart: $0.resolve(Cart.self)) }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app -> [Violation] in
      let built = app.buildGraph
      let scoped = built.keeping.compactMap { dependency, keeping -> (Dependency, String)? in
        if case .scope(let scope) = keeping { (dependency, scope) } else { nil }
      }.sorted { $0.0 < $1.0 }
      guard !scoped.isEmpty else { return [] }
      return built.keeping.filter { $0.value != .unspecified }.flatMap {
        keeper, keeping -> [Violation] in
        // What has a lifetime of its own answers for what it is built from.
        let open = built.edges.filter { $0.key == keeper || built.keeping[$0.key] == .unspecified }
        let predecessors = DirectedGraph(open.mapValues { $0.map(\.to) }).predecessors(from: [
          keeper
        ])
        return scoped.compactMap { captive, scope in
          guard captive != keeper, let path = DirectedGraph.path(to: captive, in: predecessors),
            let severity = severity(keeping, outliving: scope, in: app),
            let need = built.steps(along: path).first
          else { return nil }
          let kept =
            if case .scope(let own) = keeping { "lasts for the '\(own)' scope" } else {
              "is built once for the app"
            }
          return Violation(
            module: need.file.module, subject: keeper.subject, location: need.location,
            message:
              "\(keeper.quoted) \(kept), but needs \(captive.quoted), which lasts only for the '\(scope)' scope",
            notes: [
              "built through \(path.map(\.subject).asPath)",
              "register it in the '\(scope)' scope too, or take the value through an @Injected property",
            ],
            atMost: severity, app: app.app.name)
        }
      }
    }
  }

  /// How sure it is that the keeper outlives the scope. Nil if nothing says so.
  private static func severity(_ keeping: Keeping, outliving scope: String, in app: AppWiring)
    -> Severity?
  {
    guard case .scope(let own) = keeping else { return .error }
    let (inner, outer) = (app.openings(of: scope), app.openings(of: own))
    guard own != scope, !inner.isEmpty, !outer.isEmpty, inner.allSatisfy(\.isPassing) else {
      return nil
    }
    if inner.allSatisfy({ $0.outer.contains(own) }) { return .error }
    guard outer.allSatisfy(\.isLasting) else { return nil }
    return outer.allSatisfy(\.isOnShared) ? .error : .warning
  }
}
