/// The one lock over all containers. No factory and no `deinit` of a user's runs under it.
///
/// Unless it says otherwise, everything in this folder is used with the lock held.
package final class Engine: @unchecked Sendable {
  package static let shared = Engine()

  // These belong to one hold of the lock.
  private var garbage: [AnyObject] = []
  private var mayBeRead = false
  /// The teardowns that have come due.
  var ending: Ending?
  /// The bootstrap or module whose registration is being filed.
  var journal: Journal?

  /// The threads that wait for a build, a gate or the main thread.
  var blockedThreads: [Int] = []
  var gates: [Gate] = []
  var mainThreadJobs: [MainThreadJob] = []
  /// The time limits of work in progress, and whether a task is telling them the time.
  var alarms: [UInt64: (_ now: Double) -> Void] = [:]
  var isWatching = false
  /// For the hints of a failure: what modules have registered.
  var modules: [DependencyID: Any.Type] = [:]
  /// The event bus's type, whose values outlast the clearing of caches, and how an included container's
  /// default bus joins its host's.
  package var bus: (type: Any.Type, join: (Value, _ host: Value) -> Void)?

  @inline(__always)
  package static func locked<Result>(_ body: () -> Result) -> Result {
    EngineMutex.lock()
    defer { shared.unlock() }
    return body()
  }

  @inline(never)
  func unlock() {
    guard !garbage.isEmpty || ending != nil else { return EngineMutex.unlock() }
    let (garbage, ending, mayBeRead) = (garbage.take(), ending.take(), mayBeRead)
    self.mayBeRead = false
    EngineMutex.unlock()
    if mayBeRead { ThreadRecord.awaitReaders() }
    withExtendedLifetime(garbage) { ending?.begin() }
  }

  /// Releases `object` only once the lock is dropped, since its `deinit` may use a container, and once no
  /// thread can be taking it from its memo. It is also for what was read from a weak reference.
  @discardableResult
  package static func keep<Object: AnyObject>(_ object: Object?) -> Object? {
    if let object { shared.garbage.append(object) }
    return object
  }

  /// Call it whenever a resolve that reaches `node` might now have another answer.
  package static func outdate(_ node: Node) { if node.forgetValues() { shared.mayBeRead = true } }

  static var requiredEnding: Ending { shared.ending.filled(with: Ending()) }

  /// Gives up the lock until `isOver`. The main thread runs its jobs meanwhile, since what it waits for
  /// may be waiting for one.
  static func block(until isOver: () -> Bool) {
    let (thread, kept) = (ThreadRecord.current.identity, shared.garbage.take())
    shared.blockedThreads.append(thread)
    if !shared.gates.isEmpty { EngineMutex.wakeAll() }
    while !isOver() { if !System.isMainThread || !MainThreadJob.runNext() { EngineMutex.wait() } }
    shared.blockedThreads.remove(at: shared.blockedThreads.firstIndex(of: thread)!)
    shared.garbage += kept
  }
}

/// Objects that the list does not keep alive. It drops the dead ones each time that it has doubled.
struct WeakList<Object: AnyObject> {
  private var references: [Weak<Object>] = []
  private var sweptCount = 0

  var isEmpty: Bool { references.isEmpty }
  var objects: [Object] { references.compactMap { Engine.keep($0.object) } }

  mutating func append(_ object: Object) {
    references.append(Weak(object: object))
    guard references.count > 2 * sweptCount + 8 else { return }
    references = objects.map(Weak.init)
    sweptCount = references.count
  }
}

struct Weak<Object: AnyObject>: @unchecked Sendable { weak var object: Object? }
