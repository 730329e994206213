/// The registrations and cached values of one container.
///
/// It is an object apart from its `Container` so that a cached value can refer to it without
/// keeping the container, and so itself, alive. The engine lock guards its variables.
@usableFromInline
final class Layer: @unchecked Sendable {
  enum Preparation: Equatable {
    case done, pending
    case running(thread: UnsafeMutableRawPointer)
  }

  /// What a plain override never needs, kept apart so that entering one stays cheap.
  final class Extras {
    /// Every id that a value cached here depends on; a change to any other evicts nothing.
    var watched: Set<DependencyID> = []
    /// The descendants that cache values, which a change here may evict.
    var cachingChildren: [ObjectIdentifier: Layer] = [:]
    var modules: ModuleRegistry?
    /// Run by a reset or a shutdown.
    var cleanups: [@Sendable () -> Void] = []
    var runsAutoRegister = false
    var isResetWhilePreparing = false
    /// Set where reaching a live value fails the test: those reported already.
    var reportedLiveValues: Set<DependencyID>?
    /// Builds every value anew and keeps it, singletons too, leaving its ancestors untouched.
    var isSandbox = false
    /// Lets the test kit run a sandbox's async factories where it can catch their failures.
    var launchTask: TaskLauncher?
  }

  private var publishedPointer: UnsafeMutableRawPointer?
  private var contextWord: UInt = 0
  private var bindingWord: UInt = 0
  @exclusivity(unchecked) private(set) var table: Table = .empty
  let parentContainer: Container?
  /// Kept alive by `parentContainer`.
  let parentReference: Unmanaged<Layer>?
  @exclusivity(unchecked) private var rootReference: Unmanaged<Layer>?
  /// Unique, and greater than that of every ancestor.
  let birth: UInt64 = Serial.next()
  @exclusivity(unchecked) var extras: Extras?
  @exclusivity(unchecked) private(set) var preparation = Preparation.done
  @exclusivity(unchecked) private var isOpen = true
  @exclusivity(unchecked) var cachesValues = false
  /// Holds a bootstrap's registrations until they are committed to its parent.
  let isStage: Bool

  @inline(__always)
  init(parent: Container?, stagedOn staged: Layer? = nil) {
    let above = staged ?? parent?.layer
    parentContainer = parent
    parentReference = above.map(Unmanaged.passUnretained)
    isStage = staged != nil
    publishedPointer = table.memory
    rootReference = above?.rootReference ?? .passUnretained(self)
    if above == nil { contextWord = InjectionContext.detected.word }
  }

  deinit {
    bindingMark.releaseBindingTarget()
    table.visit { id, entry in
      guard !id.isBuilt else { return Unmanaged<Built>.fromOpaque(entry).release() }
      // One by one, since releasing a long list of contributions recursively could overflow.
      var next: Registration? = Unmanaged.fromOpaque(entry).takeRetainedValue()
      while let registration = next.take() { swap(&next, &registration.below) }
    }
    table.deallocate()
  }

  @inline(__always)
  var bindingMark: AtomicField { AtomicField(of: self, index: 2) }

  var parent: Layer? { parentReference?.takeUnretainedValue() }
  var root: Layer { rootReference.unsafelyUnwrapped.takeUnretainedValue() }

  var requiredExtras: Extras {
    if extras == nil { extras = Extras() }
    return extras.unsafelyUnwrapped
  }

  /// Meaningful on a root only.
  @inline(__always)
  var context: InjectionContext {
    get { InjectionContext(word: UInt(bitPattern: AtomicField(of: self, index: 1).load())) }
    set {
      AtomicField(of: self, index: 1).store(UnsafeMutableRawPointer(bitPattern: newValue.word))
    }
  }

  @inline(__always)
  var rootContext: InjectionContext { rootReference.unsafelyUnwrapped.peek { $0.context } }

  /// Whether this is `other` or lies below it.
  func descends(from other: Layer) -> Bool {
    var layer = Unmanaged.passUnretained(self)
    while layer.peek({ $0.birth }) > other.birth, let parent = layer.peek({ $0.parentReference }) {
      layer = parent
    }
    return layer.peek { $0 === other }
  }

  // MARK: The table

  /// Nil while readers must take the lock.
  @inline(__always)
  var publishedTable: Table? { AtomicField(of: self).load().map(Table.init) }

  /// Sends readers to the lock, so that they see several changes as one.
  func closeToReaders() {
    isOpen = false
    AtomicField(of: self).store(nil)
    // One that has the table already would see it change in place.
    ThreadState.awaitReaders()
  }

  func reopenToReaders() {
    isOpen = preparation == .done && extras?.reportedLiveValues == nil && extras?.isSandbox != true
    AtomicField(of: self).store(isOpen ? table.memory : nil)
  }

  func setPreparation(_ new: Preparation) {
    preparation = new
    reopenToReaders()
  }

  /// The newest registration under `id`.
  @inline(__always)
  func registration(_ id: DependencyID) -> Registration? {
    table[id].map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  @inline(__always)
  func built(_ slot: DependencyID) -> Built? {
    table[slot].map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  /// Files a `Registration`, or a `Built` if the id says so.
  @inline(__always)
  func set<Entry: AnyObject>(_ entry: Entry?, for id: DependencyID, _ trash: inout Trash) {
    guard entry != nil || table[id] != nil else { return }
    let field = table.field(for: id) ?? growTable(for: id, &trash)
    trash.add(field.exchange(entry))
  }

  private func growTable(for id: DependencyID, _ trash: inout Trash) -> AtomicField {
    trash.add(table)
    table = table.grown()
    if isOpen { AtomicField(of: self).store(table.memory) }
    return table.field(for: id).unsafelyUnwrapped
  }

  /// All that users registered here, older ones first within an id.
  var registrations: [Registration] { entries.filter { $0.role != .fallback } }

  var entries: [Registration] {
    var all: [Registration] = []
    table.visit { id, entry in
      guard !id.isBuilt else { return }
      all += Unmanaged<Registration>.fromOpaque(entry).takeUnretainedValue().stack.reversed()
    }
    return all
  }

  /// The registration that provides `id` here, beneath any decorators.
  func provider(_ id: DependencyID) -> Registration? {
    var registration = registration(id)
    while let decorator = registration, decorator.role == .decorator {
      registration = decorator.below
    }
    return registration?.role == .provider ? registration : nil
  }

  /// Whether a lookup that reaches this layer goes no further.
  func ends(_ read: Read) -> Bool {
    provider(read.id) != nil || read.followed.flatMap(provider) != nil
  }
}
