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
  var kind: DefaultKind {
    guard lifetime == .transient else { return .stored }
    return live != nil && test == nil && preview == nil && !needsMainActor
      ? .plainTransient : .transient
  }

  @inline(__always)
  func double(for context: InjectionContext) -> Maker? {
    switch context {
    case .live: nil
    case .test: test
    case .preview: preview
    }
  }

  @inline(__always)
  func maker(for context: InjectionContext) -> Maker? {
    // Not `??`, which as a generic function would wrap the closure in thunks.
    if let double = double(for: context) { return double }
    return live
  }
}

/// One resolve, in any of the three styles.
struct Request {
  /// Which of the registrations under the id is wanted.
  enum Target {
    case outermost
    case beneath(decorator: Registration)
    case contribution(Registration, holder: Layer)
  }

  let read: Read
  let label: Label
  let valueType: Any.Type
  let site: CallSite
  var defaults: UnsafePointer<Defaults>?
  var argument: UnsafeRawPointer?
  /// The `@Injected` property being read.
  var property: PropertyState?
  var target: Target = .outermost
  /// The container was chosen already, so an enclosing build does not redirect the resolve.
  var isExact: Bool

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
