/// What a key or a factory declares: its default for each context, and how long that is kept.
@usableFromInline
struct Defaults {
  struct Options {
    var test: Maker?
    var preview: Maker?
    var scope: ContainerScope?
    var argumentKey: ArgumentKey?
  }

  /// Apart, since few factories have options and a factory is copied on every read.
  private final class Box {
    let options: Options
    init(_ options: Options) { self.options = options }
  }

  var live: Maker?
  /// Nil leaves it to the root's `defaultLifetime`.
  var lifetime: Lifetime?
  var needsMainActor = false
  private var box: Box?

  init(live: Maker?, lifetime: Lifetime? = nil) { (self.live, self.lifetime) = (live, lifetime) }

  var hasOptions: Bool { box != nil }

  var options: Options {
    get { box?.options ?? Options() }
    set { box = Box(newValue) }
  }

  /// The later of a lifetime and a scope wins.
  @inline(__always)
  mutating func setLifetime(_ lifetime: Lifetime) {
    self.lifetime = lifetime
    if hasOptions { setScope(nil) }
  }

  @inline(never)
  mutating func setScope(_ scope: ContainerScope?) {
    options.scope = scope
    if let scope { lifetime = scope.lifetime }
  }

  func double(for context: InjectionContext) -> Maker? {
    switch context {
    case .live: nil
    case .test: box?.options.test
    case .preview: box?.options.preview
    }
  }

  func maker(for context: InjectionContext) -> Maker? { double(for: context) ?? live }

  /// Equal for two declarations of one factory that the rules treat alike.
  @inline(__always)
  var shape: UInt64 {
    var bits: UInt64 =
      (live == nil ? 0 : 1) | (lifetime == nil ? 0 : lifetime == .transient ? 2 : 4)
    if needsMainActor { bits |= 8 }
    guard let box else { return bits }
    return bits | (box.options.test == nil ? 0 : 16) | (box.options.preview == nil ? 0 : 32)
      | (box.options.scope == nil ? 0 : 64)
  }
}
