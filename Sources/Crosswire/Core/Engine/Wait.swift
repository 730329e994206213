/// One caller waiting for one build. The waits form the graph in which cycles are found.
final class Wait: @unchecked Sendable {
  let target: Build
  private let chain: Chain
  /// The builds that are held up.
  private let blocked: [Build] = Build.current.map { Array($0.enclosing) } ?? []
  /// The waiter's path, ending in what it waits for.
  private let path: [PathStep]
  /// Fires at the target's next news.
  private let news: Signal

  init(for target: Build, along chain: Chain, path: [PathStep]) {
    (self.target, self.chain, self.path, news) = (target, chain, path, target.nextNews)
  }

  /// The waits, starting with this one, that would hold each other up for good.
  func deadlock() -> [Wait]? {
    var visited: Set<UInt64> = []
    func search(_ build: Build) -> [Wait]? {
      if blocked.has(build) { return [] }
      guard !build.isCommitted, visited.insert(build.begunAt).inserted else { return nil }
      for wait in build.waits { if let rest = search(wait.target) { return [wait] + rest } }
      return build.group?.running.compactMap(search).first
    }
    return blocked.isEmpty ? nil : search(target).map { [self] + $0 }
  }

  /// The path around a deadlock, if it is a cycle for certain. A wait for another container's build is only
  /// a guess that the value will be shared, and is given up instead.
  static func cycle(in deadlock: [Wait]) -> [PathStep]? {
    guard deadlock.allSatisfy({ $0.chain.isSame(as: $0.target.chain) }) else { return nil }
    return deadlock.reduce([]) { path, wait in
      let entry = wait.path.dropLast().lastIndex { $0.label.id == path.last?.label.id } ?? -1
      return path + wait.path[(entry + 1)...]
    }
  }

  func begun() -> Wait {
    for build in blocked { build.waits.append(self) }
    return self
  }

  private func end() { for build in blocked { build.waits.removeAll { $0 === self } } }

  /// Gives up the lock until the target has news. Meanwhile, others may let go of all that `held` refers to.
  func blockThread(keeping held: some Any) {
    Engine.keep(Value(held))
    Engine.block { target.news !== news }
    end()
  }

  /// Takes the lock itself.
  func suspend(toTheEnd: Bool) async throws {
    defer { Engine.locked(end) }
    if toTheEnd { try await target.waitUntilDone() } else { try await news.waitUnlessCancelled() }
  }
}

extension Build {
  /// Whether a resolve along `other` may get its value from this build, as far as is known yet.
  func mayServe(_ other: Chain) -> Bool {
    other.isSame(as: chain) || other.sees(entry) && other.replacer(of: entry) == nil
  }

  fileprivate var nextNews: Signal { news.filled(with: Signal()) }

  /// Wakes those who wait for it, so that they look again.
  func announce() {
    guard let news = news.take() else { return }
    news.fire()
    EngineMutex.wakeAll()
  }

  /// Takes the lock itself.
  @Sendable func waitUntilDone() async throws {
    while let news = Engine.locked({ isCommitted ? nil : nextNews }) {
      try await news.waitUnlessCancelled()
    }
  }
}
