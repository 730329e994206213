/// What the objects made during one cached build belong to. Which container will cache the value is
/// known only when the build ends, and is filled in then.
@usableFromInline
final class Home: @unchecked Sendable {
  enum Destination {
    /// The same as an object with this binding.
    case bound(Binding?)
    case cached(in: Container)
  }

  private enum State {
    case building(Container)
    case bound(Binding?)
    /// In `owner`, which is weak because it holds the value and so would never be freed.
    case cached(Layer)
  }

  /// Non-nil once `state` is final, and can be read without the engine lock.
  private var settledMark: UnsafeMutableRawPointer?
  private var bindingWord: UInt = 0
  @exclusivity(unchecked) private var state: State
  @exclusivity(unchecked) private weak var owner: Container?
  /// Stands in for a container that is gone. The engine lock guards it.
  private var revived: Container?
  /// A singleton's properties never follow the reader.
  private let isSingletons: Bool

  init(building container: Container, isPinned: Bool) {
    state = .building(container)
    isSingletons = isPinned
  }

  deinit { bindingMark.releaseBindingTarget() }

  var bindingMark: AtomicField { AtomicField(of: self, index: 1) }

  func settle(_ destination: Destination) {
    // The flight still holds the building container, so nothing is freed under the lock.
    EngineLock.hold {
      switch destination {
      case .bound(let binding): state = .bound(binding)
      case .cached(let container) where container === Container.processRoot:
        state = .bound(.container(container))
      case .cached(let container):
        owner = container
        state = .cached(container.layer)
      }
      AtomicField(of: self).store(Unmanaged.passUnretained(self).toOpaque())
    }
  }

  @inline(__always)
  private var isSettled: Bool { AtomicField(of: self).load() != nil }

  private var currentState: State { isSettled ? state : EngineLock.hold { state } }

  @inline(__always)
  var isSettledAsUnbound: Bool {
    if isSettled, case .bound(nil) = state { true } else { false }
  }

  var isPinned: Bool {
    if case .bound(let binding?) = currentState, binding.isPinned { return true }
    return isSingletons
  }

  /// Nil if its objects follow whoever reads them.
  var container: Container? {
    switch currentState {
    case .building(let container): container
    case .bound(let binding): binding?.home
    case .cached(let layer): owner ?? revive(layer)
    }
  }

  private func revive(_ layer: Layer) -> Container {
    EngineLock.hold {
      let container = revived ?? Container(over: layer)
      revived = container
      return container
    }
  }
}

extension Binding {
  /// Nil if its objects follow whoever reads them.
  @inline(__always)
  var home: Container? {
    switch self {
    case .container(let container): container
    case .home(let home): home.container
    }
  }

  @inline(__always)
  var isPinned: Bool { if case .home(let home) = self { home.isPinned } else { false } }
}
