// A `defer` is an effect around the rest of its block.
extension Evaluator {
  /// What to call at the end of the block, for each `defer` that the statement is or has under `#if`.
  func deferring(
    _ statement: Node, before rest: Node.Children, in builds: Builds = .all
  ) -> [() -> Void] {
    if statement.kind == .ifConfig {
      return CompileCondition.clauses(of: statement, in: scope.unit.module).flatMap {
        clause, mask in
        clause?.children.flatMap { deferring($0, before: rest, in: builds.intersection(mask)) }
          ?? []
      }
    }
    guard statement.kind == .defer, let body = statement.first else { return [] }
    var declared = course
    declared.builds.formIntersection(builds)
    let (locals, firstEffect, firstStep) = (scope.locals, effects.count, steps.count)
    func finish() {
      let (ended, interrupted) = (exchange(&course, with: declared), Array(steps[firstStep...]))
      let cleanup = cleanup(body, declaredWith: rest.contains(where: \.mayLeave) ? locals : [])
      if !cleanup.isEmpty {
        // A call that throws is no exit among the effects.
        let (thrown, _) = collecting { emit(.interrupt(interrupted)) }
        let mayThrow = rest.contains { $0.descendants.contains(where: \.mayPassOnError) }
        let early: [Effect] =
          mayThrow ? [.branch([(.all, thrown + [.exit(.throw)]), (.all, [])])] : []
        effects[firstEffect...] = [.deferring(cleanup, early + effects[firstEffect...])]
      }
      let holdsLock = course.holdsLock && ended.holdsLock
      course = ended
      course.holdsLock = holdsLock
    }
    return [finish]
  }

  /// A variable that has changed since `earlier` may have had any value when the block was left.
  private func cleanup(_ body: Node, declaredWith earlier: [Scope.Local]) -> [Effect] {
    for (index, old) in earlier.enumerated() where old != scope.locals[index] {
      scope.locals[index].value.add(old.value.adding(.unknown))
    }
    return collecting { value(body) }.0
  }
}
