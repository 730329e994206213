/// One resolve, in any of the three styles. It is large, so nothing copies it unawares.
struct Request: ~Copyable {
  let label: Label
  let site: CallSite
  /// The type whose registration a key or a promise follows, if that is a protocol.
  var followedType: Any.Type?
  /// A factory's defaults.
  var defaults: Defaults?
  /// Gives a key's defaults, which a root asks for only once.
  var keyDefaults: ((_ key: Any.Type) -> Defaults)?
  var argument: Value?
  /// The `@Injected` property being read.
  var property: Property?
  var detour: Detour?
  /// The container was chosen already, so an enclosing build does not redirect the resolve.
  var isExact: Bool
  /// Finding no registration is an answer, and no failure.
  var mayBeAbsent = false

  /// What sets the engine's own requests, and those of `resolveAsync`, apart from a plain one.
  final class Detour: @unchecked Sendable {
    /// The value that this decorator wraps is wanted.
    let beneath: Registration?
    /// This one element of a collection is wanted.
    let contribution: (registration: Registration, holder: Layer)?
    /// The value beneath all decorators is wanted.
    let isUndecorated: Bool
    /// The caller can wait for the main actor, and so can the factories that it runs.
    let mayHop: Bool
    /// The build that the caller has just waited for.
    let awaited: Flight?
    /// Its value will do even if no cache has it.
    let takesOutcome: Bool

    init(
      beneath: Registration? = nil, contribution: (Registration, Layer)? = nil,
      isUndecorated: Bool = false, mayHop: Bool = false, awaited: Flight? = nil,
      takesOutcome: Bool = false
    ) {
      (self.beneath, self.contribution, self.mayHop) = (beneath, contribution, mayHop)
      (self.isUndecorated, self.awaited, self.takesOutcome) = (isUndecorated, awaited, takesOutcome)
    }
  }

  @inline(__always)
  init(_ label: consuming Label, at site: CallSite, for property: Property? = nil) {
    self.label = label
    self.site = site
    self.property = property
    isExact = property != nil
  }

  func copy(detour: Detour?) -> Request {
    var copy = Request(label, at: site, for: property)
    (copy.followedType, copy.defaults, copy.keyDefaults) = (followedType, defaults, keyDefaults)
    (copy.argument, copy.detour, copy.isExact, copy.mayBeAbsent) = (
      argument, detour, isExact, mayBeAbsent
    )
    return copy
  }

  var read: Read { Read(label.id, following: followedType) }

  /// False for the resolves inside a decorator or a collection, which are parts of another.
  var isOutermost: Bool { detour == nil || startsStep && detour?.contribution == nil }

  /// A decorator and what it wraps are one step of a path.
  var startsStep: Bool { detour.map { $0.beneath == nil && !$0.isUndecorated } ?? true }

  var memoKey: MemoKey { MemoKey(label.id, defaults: defaults?.shape ?? 0, for: property) }
}

/// A request that outlives the call that made it. Nothing changes it.
final class StoredRequest: @unchecked Sendable {
  let request: Request

  init(_ request: consuming Request) { self.request = request }
}

/// Where a request was made.
struct Caller {
  /// The container that answers, which during a build may not be the one that was asked.
  let container: Container
  let thread: ThreadRecord
  /// The factory call that made the request.
  let build: Build?

  @inline(__always)
  init(of request: borrowing Request, asking written: Container) {
    self.init(asking: written, isExact: request.isExact)
  }

  @inline(__always)
  init(asking written: Container, isExact: Bool = false) {
    thread = .current
    build = Build.current(on: thread)
    container =
      if let build, !isExact, build.container !== written || written.mayHaveStandIn {
        build.redirect(written.acting)
      } else {
        written.acting
      }
  }

  var chain: Chain { Chain(from: container.layer, stage: thread.stage) }
}
