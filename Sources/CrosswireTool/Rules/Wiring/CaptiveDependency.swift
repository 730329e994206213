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
      container or around it. If the other is opened on another root, the finding is a \
      warning. An `@Injected` property resolves when it is read, so it keeps nothing.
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
      guard
        app.program.interpreter.registrations.contains(where: {
          $0.key.space.library?.isOurs == true
        })
          || !app.program.interpreter.declaredSlots.isEmpty
      else { return [] }
      let (built, sources) = (app.findings.buildGraph, app.findings.buildGraph.sources)
      let scoped = sources.indices.compactMap { index -> (Int, String)? in
        if case .scope(let scope?) = sources[index].keeping { (index, scope) } else { nil }
      }
      func isPlain(_ index: Int) -> Bool {
        [.unspecified, .transient].contains(sources[index].keeping)
      }
      return sources.indices.filter { !scoped.isEmpty && !isPlain($0) }.flatMap {
        keeper -> [Violation] in
        // What has a lifetime of its own answers for what it is built from.
        let predecessors = built.graph { $0 == keeper || isPlain($0) }.predecessors(from: [keeper])
        let (key, keeping) = (sources[keeper].key, sources[keeper].keeping)
        return scoped.compactMap { captive, scope in
          guard captive != keeper, let path = DirectedGraph.path(to: captive, in: predecessors),
            let severity = severity(keeping, outliving: scope, in: app.program),
            let need = built.steps(along: path).first
          else { return nil }
          let kept =
            if case .scope(let own) = keeping { "lasts for the '\(own ?? "...")' scope" } else {
              "is built once for the app"
            }
          return app.violation(
            at: need.site, about: key.subject,
            "\(key.quoted) \(kept), but needs \(sources[captive].key.quoted), which lasts only for the '\(scope)' scope",
            notes: [
              "built through \(built.names(path))",
              "register it in the '\(scope)' scope too, or take the value through an @Injected property",
            ], atMost: severity)
        }
      }
    }
  }

  /// How sure it is that the keeper outlives the scope. Nil if nothing says so.
  private static func severity(_ keeping: Keeping, outliving scope: String, in program: Program)
    -> Severity?
  {
    guard case .scope(let name) = keeping else { return .error }
    func openings(of scope: String) -> [Registration] {
      program.interpreter.registrations.filter {
        $0.key.kind == .scope && $0.key.name.mayEqual(.literal(scope))
          && program.reach.runs($0)
      }
    }
    guard let own = name, own != scope else { return nil }
    let (inner, outer) = (openings(of: scope), openings(of: own))
    guard !inner.isEmpty, !outer.isEmpty, inner.allSatisfy(\.isTemporary) else { return nil }
    let isNested = inner.allSatisfy { opening in
      let around = opening.containers.all.closed { $0.parents.value.objects }
      return outer.contains { $0.isTemporary && $0.containers.all.contains(where: around.contains) }
    }
    if isNested { return .error }
    // A function that opens a scope and closes it again may well run inside another.
    let isLasting = outer.allSatisfy { opening in
      !opening.isTemporary
        && opening.procedure.steps.count { if case .remove = $0.action { true } else { false } } < 2
    }
    guard isLasting else { return nil }
    let isOnApp = outer.allSatisfy { opening in
      program.linker.containers(behind: opening.containers).contains(where: \.isApps)
    }
    return isOnApp ? .error : .warning
  }
}
