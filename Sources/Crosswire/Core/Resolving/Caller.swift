/// Who answers a resolve, and along which stores. The engine lock is held.
package struct Caller {
  /// The container that answers, which during a build may not be the one that was named.
  private(set) var container: Container
  package var chain: Chain = []
  /// The factory call that made the request.
  private(set) var build = Build.current
  /// The build that must know of it. That may be one on another thread, whose anchor was asked.
  private(set) var recorder: Build?
  /// It is answered along the stores of `build`.
  private(set) var sharesChain = false

  /// Returns once no other thread is in the middle of changing those stores.
  /// `reader` stands for the current container, where an object names a module's by its class.
  init(_ named: Container, id: DependencyID?, reader: Container? = nil, isPinned: Bool = false) {
    (container, recorder) = (named, build)
    if container.kind != .anchor, !container.node.hosts.isEmpty {
      container = host(for: id, reader ?? build?.container ?? Engine.keep(.current)!) ?? container
    }
    choose(isPinned: isPinned)
    guard let closed = chain.first(where: { $0.node.gate?.admitsCaller == false }) else { return }
    closed.node.passGate()
    self = Caller(named, id: id, reader: reader, isPinned: isPinned)
  }

  /// A container that is named is the one asked, unless it is the building one or an ancestor of that.
  private mutating func choose(isPinned: Bool) {
    if let build, build.interruptions == 0, build.covers(container, isPinned: isPinned) {
      (container, chain, sharesChain) = (build.container, build.chain, true)
    } else if let pending = container.anchor?.build {
      (container, chain, recorder) = (pending.container, pending.chain, build ?? pending)
    } else if let ended = Engine.keep(Ending.current)?.ended.first(where: {
      $0.node.container === container
    }) {
      // A teardown reads the store that is ending, and not its successor.
      (container, chain) = (Anchor(inside: [ended]), ended.visibleChain)
    } else {
      chain = container.chain
    }
  }

  /// Through an included container, the reader still sees its own overrides and scopes. That container
  /// answers for itself only where another included one has replaced its registration.
  private func host(for id: DependencyID?, _ reader: Container) -> Container? {
    let hosts = container.store.outermostHosts()
    let own = reader.chain.first(where: hosts.has)
    guard let host = own ?? hosts.first else { return nil }
    if let id, let mine = container.store.providers[id],
      let theirs = host.providers[id]?.linkedSerial, theirs != mine.origin
    {
      return nil
    }
    return own == nil ? Engine.keep(host.node.container) : reader
  }

  /// The root whose `autoRegister()` must run first.
  var unprepared: Container? {
    chain.root.node.isAutoRegisterDue && !chain.root.isEnded
      ? Engine.keep(chain.root.node.container) : nil
  }

  /// Counts a lookup, and the value that it got, as use by the build in progress.
  package func record(_ read: Read) { recorder?.record(chain.input(for: read), along: chain) }

  /// The singleton that would keep what the caller gets.
  var singleton: Build? {
    guard sharesChain else { return nil }
    let other = build?.enclosing.first { $0.lifetime == .singleton || !$0.sharesChain }
    return other?.lifetime == .singleton ? other : nil
  }
}

extension Build {
  /// Whether a resolve on `named` belongs to this build.
  fileprivate func covers(_ named: Container, isPinned: Bool) -> Bool {
    if named === container || named === ownAnchor { return true }
    guard let anchor = named.anchor else {
      return !isPinned
        && (container.descends(from: named) || chain.contains { $0.node === named.node })
    }
    if let other = anchor.build, enclosing.has(other) { return true }
    guard let twin = Engine.keep(anchor.twin) else { return false }
    return twin === container || !isPinned && container.descends(from: twin)
  }
}

extension Container {
  /// Runs `body` with the stores that a resolve would see. It takes the lock.
  package final func withCaller<Result>(_ body: (Caller) -> Result) -> Result {
    let named = inCurrentTest
    let (result, unprepared): (Result?, Container?) = Engine.locked {
      let caller = Caller(named, id: nil)
      return caller.unprepared.map { (nil, $0) } ?? (.some(body(caller)), nil)
    }
    unprepared?.runAutoRegister()
    return result ?? withCaller(body)
  }

  /// Inside a factory, asking counts as use. It takes the lock.
  final func isRegistered(_ read: Read) -> Bool {
    withCaller { caller in
      caller.record(read)
      return caller.chain.contains { $0.provider(for: read) != nil }
    }
  }
}
