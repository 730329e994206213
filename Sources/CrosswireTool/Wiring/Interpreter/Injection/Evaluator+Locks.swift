// A team's container may run a factory while it holds a lock. A resolve in that factory then waits for good.
extension Evaluator {
  /// A call of the SDK's may take or drop a lock which one thread cannot take twice.
  func noteLock(_ receiver: Value?, by call: Call, _ values: [Value]) {
    let lock = receiver?.type.unwrapped.decl
    guard lock?.isExclusiveLock == true || call.name.hasPrefix("os_") else { return }
    let mayBeShared = lock?.name == "DispatchQueue" && !call.labels.contains("flags")
    switch call.role {
    case .locking: course.holdsLock = true
    case .unlocking: course.holdsLock = false
    case .synchronous where mayBeShared && scope.unit.file?.facts.mentions("concurrent") == true:
      break
    case .synchronous: for closure in values.flatMap(\.closures) { closure.runsUnderLock = true }
    default: break
    }
  }

  /// A container may run a closure that it is given at once, as one that builds at registration does.
  func noteCall(of callee: Procedure, given closure: Closure) {
    guard course.holdsLock, scope.isInContainer, let owner = scope.member?.owner,
      closure.scope.member?.owner !== owner
    else { return }
    interpreter.runUnderLock[owner, default: []].insert(callee)
  }

  /// The code calls what it has looked up, or casts the value that it has built from that.
  func noteBuilding() {
    guard course.holdsLock, scope.isInContainer else { return }
    lastNeed?.buildsUnderLock = true
  }
}
