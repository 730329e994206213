/// The defaults of a key or a factory, one for each context.
@usableFromInline
struct Defaults {
  @usableFromInline var live: Maker?
  @usableFromInline var test: Maker?
  @usableFromInline var preview: Maker?
  @usableFromInline var lifetime: Lifetime
  @usableFromInline var needsMainActor: Bool = false

  @inlinable @inline(__always)
  init(live: Maker?, test: Maker? = nil, preview: Maker? = nil, lifetime: Lifetime) {
    self.live = live
    self.test = test
    self.preview = preview
    self.lifetime = lifetime
  }

  @inlinable @inline(__always)
  var kind: DefaultKind { lifetime == .transient ? .transient : .stored }

  @inline(__always)
  func double(for context: InjectionContext) -> Maker? {
    switch context {
    case .live: nil
    case .test: test
    case .preview: preview
    }
  }

  @inline(__always)
  func maker(for context: InjectionContext) -> Maker? { double(for: context) ?? live }
}

/// One resolve, in any of the three styles. It lives on the stack of its caller.
@usableFromInline
struct Request {
  /// Which of the registrations under the id is wanted.
  enum Target {
    case outermost
    case beneath(decorator: Registration)
    case contribution(Registration, holder: Layer)
  }

  @usableFromInline let read: Read
  @usableFromInline let label: Label
  @usableFromInline let valueType: Any.Type
  @usableFromInline let site: CallSite
  @usableFromInline var defaults: UnsafePointer<Defaults>?
  @usableFromInline var argument: UnsafeRawPointer?
  /// The `@Injected` property being read.
  @usableFromInline var property: PropertyState?
  var target: Target = .outermost
  /// The container was chosen already, so an enclosing build does not redirect the resolve.
  var isExact: Bool

  @usableFromInline
  init(
    _ read: Read, _ label: Label, of valueType: Any.Type, at site: CallSite,
    for property: PropertyState? = nil
  ) {
    self.read = read
    self.label = label
    self.valueType = valueType
    self.site = site
    self.property = property
    isExact = property != nil
  }

  @inline(__always)
  var isOutermost: Bool { if case .outermost = target { true } else { false } }
}

// The typed entries to the engine. A nil container is the process's root, which is passed that way
// so that threads do not contend over its reference count.
extension Request {
  @inlinable @inline(__always)
  func value<T>(from container: Container?) throws -> T {
    try withUnsafePointer(to: self) { request in
      try receive(T.self) { try Resolution.require(request, from: container, into: $0) }
    }
  }

  @inlinable @inline(__always)
  func valueOrStop<T>(from container: Container?) -> T {
    do { return try value(from: container) } catch { stop(error, at: site) }
  }

  @inlinable
  func valueIfRegistered<T>(from container: Container?) throws -> T? {
    try withUnsafePointer(to: self) { request in
      try withUnsafeTemporaryAllocation(of: T.self, capacity: 1) { buffer in
        let output = buffer.baseAddress.unsafelyUnwrapped
        return try Resolution.produce(request, from: container, into: output)
          ? .some(output.move()) : .none
      }
    }
  }

  @inlinable @inline(__always)
  func valueOrStop<T>(from container: Container?, defaults: Defaults) -> T {
    withUnsafePointer(to: defaults) { defaults in
      var request = self
      request.defaults = defaults
      return request.valueOrStop(from: container)
    }
  }
}
