// The end of a build: where its value goes.
extension Build {
  /// Takes the lock. Returns another value if that one was kept first.
  @discardableResult
  func finish(with result: Result<Value, any Error>) -> Value? {
    let value = try? result.get()
    let weak = lifetime == .weak ? value.flatMap(WeakValue.init) : nil
    let mustNotBeNil = property != nil || label.id.style == .custom
    let isNil = mustNotBeNil && value.flatMap { optionalType($0.type)?.isNil($0) } == true
    if !Counter.tracers.isZero { Trace.end(self, value == nil ? .failed : .built) }
    return Engine.locked {
      guard outcome == nil else { return nil }
      (outcome, word, entry.serial, entry.weak) = (result, 1, nextSerial(), weak)
      if lifetime != .weak, lifetime != .transient, !isNil { entry.strong = value }
      if isInGraph, parent != nil { outermost.graph.append(self) }
      return if let group { group.finish(self) } else { commit() }
    }
  }

  /// `isSpoiled` keeps the value from being kept.
  fileprivate func commit(isSpoiled: Bool = false) -> Value? {
    isCommitted = true
    place(in: nil)
    announce()
    let isKept = entry.strong != nil || entry.weak != nil
    let rival = isKept ? findRival() : nil
    if case .missing(let floor) = rival, floor.rank > entry.rank {
      (entry.owner, entry.rank) = (floor, floor.rank)
    }
    if teardown != nil && isKept || !subscriptions.isEmpty {
      entry.cleanup = Cleanup(
        label: label, teardown: teardown, subscriptions: subscriptions,
        anchor: Anchor(inside: stores))
    }
    settleAnchor()
    var (used, first) = (entry, nil as Value?)
    if case .found(let other, let value) = rival { (used, first) = (other, value) }
    if isKept, first == nil, !isSpoiled {
      keep()
    } else if lifetime != .transient {
      entry.dispose()
    }
    if isKept, registration != nil {
      parent?.record(Input(entry: used), along: chain)
    } else if lifetime != .singleton {
      // What a transient read counts as its caller's, and so does what a failed factory read:
      // its caller may catch the error and go on.
      for input in entry.inputs { parent?.record(input, along: chain) }
    }
    for store in chain { store.letGo() }
    if early != nil || !graph.isEmpty { Engine.keep(Value((early.take(), graph.take()))) }
    return first
  }

  /// What has come to be in its place meanwhile, if anything has.
  private func findRival() -> Cached? {
    if let property { return property.held(label.id, along: chain) }
    guard let owner = entry.owner else { return nil }
    guard chain.count > 1 || owner.entries[entry.key] != nil else { return nil }
    return chain.cached(entry.key, wrapping: entry.wrapped.serial, upTo: owner)
  }

  private func keep() {
    property?.hold(entry)
    if chain.count > 1 {
      entry.key.variant = stores.dropFirst().first(where: \.isAttached)?.rank ?? 0
    }
    guard chain.contains(where: \.isEnded),
      let ended = stores.filter(\.isEnded).sorted(on: \.word).first
    else {
      return isOutdated ? entry.dispose() : entry.owner!.insert(entry, along: chain)
    }
    // It is torn down at once, unless an ending waits for it, or has built it and may be using it.
    let endings = chain.root.node.endings.values.filter {
      $0.builds.has(self) || $0 === Engine.keep(Ending.current) && $0.ended.has(ended)
    }
    endings.min { $0.serial < $1.serial }?.add(entry)
    ended.keepEnded(entry)
  }

  /// Whether something that it read has changed since.
  private var isOutdated: Bool {
    guard registration?.isRetired != true else { return true }
    guard entry.isFragile else { return false }
    let changed = chain.filter { $0.changedAt > begunAt }
    // A load leaves an async value that is being built, as it leaves one that is kept.
    let isByLoad = !changed.isEmpty && changed.allSatisfy { $0.changedOutsideLoadsAt < begunAt }
    guard !(isAsync && isByLoad) else { return false }
    return entry.inputs.contains { input in
      guard input.entry?.state != .evicted else { return true }
      guard !changed.isEmpty else { return false }
      if let read = input.read, chain.input(for: read).signature != input.signature { return true }
      return changed.contains {
        $0.rank > input.entry?.rank ?? .max && $0.replaces(anyOf: [Input(entry: input.entry)])
      }
    }
  }

  /// The stores that it was built from, its owner first.
  var stores: [Store] { chain.filter { $0.rank == entry.rank || entry.sources.contains($0.rank) } }

  private func settleAnchor() {
    // Most factories keep nothing of their anchor.
    let isUnused = isKnownUniquelyReferenced(&ownAnchor)
    guard let anchor = ownAnchor.take(), !isUnused else { return }
    (anchor.entry, entry.anchor) = (entry, Engine.keep(anchor))
    guard lifetime == .transient else { return anchor.settle(inside: stores, base: nil) }
    anchor.settle(inside: stores.filter(\.isAttached), base: container.asHome)
  }
}

/// Builds that hold each other's values through `afterBuilding`. They are committed together when the last
/// has returned, each as built from all that any of them read, or none is kept.
final class BuildGroup {
  private var members: [Build] = []

  var running: [Build] { members.filter { $0.outcome == nil } }

  static func join(_ one: Build, _ other: Build?) {
    guard let other, one !== other, !one.isCommitted, !other.isCommitted else { return }
    let group = one.group ?? BuildGroup()
    for build in [one] + (other.group?.members ?? [other]) where build.group !== group {
      build.group = group
      group.members.append(build)
    }
  }

  fileprivate func finish(_ build: Build) -> Value? {
    guard running.isEmpty else {
      Engine.keep(exchange(&build.early, with: build.value))
      if build.parent?.outcome == nil { Self.join(build, build.parent) }
      build.announce()
      return nil
    }
    let members = members.take().sorted(on: \.entry.serial)
    let shared = members.map {
      ($0.chain, $0.entry.rank, $0.lifetime == .singleton ? [] : $0.entry.inputs)
    }
    let hasFailed = members.contains { $0.value == nil }
    return members.map { member in
      let outcome = Engine.keep(member)!.outcome.take()
      var isSpoiled = hasFailed
      for (chain, rank, inputs) in shared where chain.family === member.chain.family {
        for input in inputs + [Input(rank: rank)] { member.record(input, along: chain) }
        // A singleton must not keep a child's value, or a scope's.
        if member.chain.store(ranked: rank) == nil { isSpoiled = true }
      }
      (member.outcome, member.group) = (outcome, nil)
      return member.commit(isSpoiled: isSpoiled)
    }.last!
  }
}
