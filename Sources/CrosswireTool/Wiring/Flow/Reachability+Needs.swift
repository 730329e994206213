// What runs to give a need its value.
extension Reachability {
  typealias Work = (callee: Procedure, reach: Reach, builds: Builds)
  private typealias Source = (build: Need.Build, builds: Builds)

  /// Of several registrations, the first in rank is taken to win, though it may come after the need. The
  /// others may never be built.
  func work(for need: Need) -> [Work] {
    let all = rankedSources(of: need)
    let competes = need.key.kind != .collection
    let hasRival = all.contains {
      $0.build.registration.site != all[0].build.registration.site
        && !$0.builds.isDisjoint(with: all[0].builds)
    }
    let best: Reach = need.isDeferred || competes && hasRival ? .likely : .certain
    // What finishes a value of Crosswire's is its teardown, which runs later.
    let finishing: Reach = need.key.space.library?.isOurs == true ? .likely : .certain
    var (found, taken) = ([Work](), Builds())
    for (build, builds) in all {
      let isSure =
        build.match == .yes && build.registration.isSure && build.registration.reach != .doubtful
      let reach = !isSure || competes && !taken.isDisjoint(with: builds) ? .doubtful : best
      if let factory = build.factory { found.append((factory, reach, builds)) }
      found += build.finishing.map { ($0, min(reach, finishing), builds) }
      found += build.candidates.map { ($0, .doubtful, builds) }
      if isSure { taken.formUnion(builds) }
    }
    if let fallback = need.fallback?.procedure {
      found.append((fallback, all.isEmpty ? .certain : .doubtful, .all))
    }
    return found
  }

  /// The one that has run, now or before, if the program has got past the need. A team's lookup may not
  /// call what it finds.
  func sureFactory(of need: Need, in builds: Builds) -> Procedure? {
    guard need.handling ?? need.absence == .stops, need.fallback == nil,
      need.key.space.library != nil,
      need.key.kind == .type,
      need.builds.count == 1, let only = work(for: need).first
    else { return nil }
    return only.reach == .certain && only.builds.isSuperset(of: builds)
      && only.callee === need.builds[0].factory ? only.callee : nil
  }

  /// The latest first, and those of the container that is asked before all others. In Crosswire, an open
  /// scope comes before that container.
  private func rankedSources(of need: Need) -> [Source] {
    let all = need.builds.reversed().compactMap { build in
      registrations[build.registration].map { Source(build, $0) }
    }
    func isOwn(_ source: Source) -> Bool {
      source.build.registration.containers.known == need.targets[0].containers.known
    }
    return need.key.space.library?.isOurs == true
      ? all : all.filter(isOwn) + all.filter { !isOwn($0) }
  }
}
