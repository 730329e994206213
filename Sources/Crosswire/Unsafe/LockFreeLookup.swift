// Invariant: everything here runs inside a read section, takes no lock, counts no references and
// touches only atomic fields and constants. When in doubt it answers `undecided`, and the lookup
// under the lock (`Lookup`) decides.

/// Which default a dependency has when nothing is registered.
@usableFromInline
enum DefaultKind {
  case none, transient, stored
  /// Transient, and the same on every thread and in every context.
  case plainTransient
}

enum Glance {
  case value(UnsafeRawPointer)
  case transient(Unmanaged<Registration>)
  /// A cached registration of the container itself, with no value yet.
  case unbuilt(Unmanaged<Registration>)
  case unregistered
  case undecided
}

extension Unmanaged where Instance == Layer {
  @inline(__always)
  func glance(at read: Read, default kind: DefaultKind) -> Glance {
    var layer = self
    while true {
      guard let table = layer.peek({ $0.publishedTable }) else { return .undecided }
      let parent = layer.peek { $0.parentReference }
      var entry = table[read.id]
      if entry == nil, let followed = read.followed {
        entry = table[followed]
        // What it decorates may lie above a registration of the key itself.
        if let entry, parent != nil, registration(entry).peek({ $0.role == .decorator }) {
          return .undecided
        }
      }
      if let entry {
        if kind != .none, registration(entry).peek({ $0.isAutomatic || $0.role == .decorator }),
          layer.peek({ $0.rootContext != .live })
        {
          return .undecided
        }
        return glance(at: registration(entry), heldBy: layer)
      }
      guard let parent else {
        guard kind == .stored else { return .unregistered }
        guard let entry = table[read.id.default] else { return .undecided }
        return glance(at: registration(entry), heldBy: layer)
      }
      layer = parent
    }
  }

  @inline(__always)
  private func registration(_ entry: UnsafeMutableRawPointer) -> Unmanaged<Registration> {
    .fromOpaque(entry)
  }

  @inline(__always)
  private func glance(at registration: Unmanaged<Registration>, heldBy holder: Self) -> Glance {
    if let given = registration.peek({ $0.givenValue }) { return .value(given) }
    if registration.peek({ $0.lifetime == .transient && $0.role == .provider }) {
      return .transient(registration)
    }
    let built =
      toOpaque() == holder.toOpaque()
      ? registration.peek { $0.builtReference } : inherited(registration, from: holder)
    if let value = built?.peek({ $0.strongValue }) { return .value(value) }
    let isPlain = registration.peek {
      $0.lifetime == .cached && $0.role == .provider && $0.maker != nil
    }
    return isPlain && toOpaque() == holder.toOpaque() ? .unbuilt(registration) : .undecided
  }

  /// The nearest cached value, if nothing below its owner replaces what it was built from.
  @inline(never)
  private func inherited(
    _ registration: Unmanaged<Registration>, from holder: Self
  ) -> Unmanaged<Built>? {
    let slot = DependencyID(builtFrom: registration)
    var owner = self
    var found: Unmanaged<Built>?
    while found == nil {
      if owner.toOpaque() == holder.toOpaque() {
        found = registration.peek { $0.builtReference }
        break
      }
      guard let table = owner.peek({ $0.publishedTable }) else { return nil }
      found = table[slot].map { .fromOpaque($0) }
      if found == nil { owner = owner.peek { $0.parentReference.unsafelyUnwrapped } }
    }
    guard let found, found.peek({ $0.followsOverrides }) else { return found }
    var layer = self
    while layer.toOpaque() != owner.toOpaque() {
      guard let table = layer.peek({ $0.publishedTable }),
        !found.peek({ $0.reads.contains(where: table.replaces) })
      else { return nil }
      layer = layer.peek { $0.parentReference.unsafelyUnwrapped }
    }
    return found
  }
}

extension Table {
  @inline(__always)
  func replaces(_ read: Read) -> Bool {
    self[read.id] != nil || read.followed.map { self[$0] != nil } ?? false
  }
}

/// A cached value, borrowed until `take` copies it and ends the read section. The container
/// must be kept until then: its `deinit` would wait for this very section.
@usableFromInline
struct CacheHit {
  @usableFromInline let value: UnsafeRawPointer
  @usableFromInline let thread: ThreadState

  @inlinable @inline(__always)
  func take<T>(keeping owner: some Any) -> T {
    let copy: T = value.read()
    thread.endRead()
    withExtendedLifetime(owner) {}
    return copy
  }

}

/// What the path of every resolve found.
@usableFromInline
enum Shortcut {
  case cached(CacheHit)
  /// Only if `mayBuild` is set.
  case call(DirectCall)
  case none

  /// `container` is nil for the process's root.
  @usableFromInline
  static func find(
    _ read: Read, default kind: DefaultKind, in container: Container?, for property: PropertyState?,
    mayBuild: Bool
  ) -> Shortcut {
    let thread = ThreadState.current
    guard !thread.isStaging else { return .none }
    var container = container.map(Unmanaged.passUnretained) ?? Container.processRootReference
    if let frame = thread.frame {
      guard frame.pointee.build.flightReference == nil, property == nil else { return .none }
      container = frame.pointee.build.redirect(container)
    } else if Flight.ambient != nil {
      return .none
    }
    let layer = container.peek { $0.layerReference }
    thread.beginRead()
    if let held = property?.heldReference {
      guard held.peek({ $0.isHeld(read.id, at: layer.peek { $0.birth }) }) else {
        thread.endRead()
        return .none
      }
      return .cached(CacheHit(value: held.peek { $0.value }, thread: thread))
    }
    var call: DirectCall?
    switch layer.glance(at: read, default: kind) {
    case .value(let value):
      return .cached(CacheHit(value: value, thread: thread))
    case .transient(let registration) where mayBuild:
      call = DirectCall(read.id, registration, in: container, on: thread)
    case .unregistered where mayBuild && kind == .plainTransient:
      call = DirectCall(read.id, nil, in: container, on: thread)
    case .unbuilt(let registration) where mayBuild && thread.frame == nil && !Binding.mayExist:
      call = DirectCall(read.id, registration, in: container, on: thread)
      thread.endRead()
      return call?.startingFlight().map(Shortcut.call) ?? .none
    default: break
    }
    thread.endRead()
    return call.map(Shortcut.call) ?? .none
  }
}

extension CacheHit {
  @inlinable @inline(__always)
  static func find(
    _ read: Read, default kind: DefaultKind, in container: Container?, for property: PropertyState?
  ) -> CacheHit? {
    if case .cached(let hit) = Shortcut.find(
      read, default: kind, in: container, for: property, mayBuild: false)
    {
      hit
    } else {
      nil
    }
  }
}
