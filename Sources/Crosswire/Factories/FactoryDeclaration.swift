/// What a factory's property says, apart from its types.
@usableFromInline
struct FactoryDeclaration {
  /// Nil for the process's root.
  @usableFromInline let source: Container?
  @usableFromInline let property: StaticString
  @usableFromInline let fileID: StaticString
  @usableFromInline var defaults: Defaults

  @inlinable @inline(__always)
  init(_ container: Container, property: StaticString, fileID: StaticString, live: Maker?) {
    source = container.unlessProcessRoot
    self.property = property
    self.fileID = fileID
    defaults = Defaults(live: live, lifetime: .transient)
  }

  @inlinable @inline(__always)
  var isPromise: Bool { defaults.live == nil }

  @inlinable @inline(__always)
  func cacheHit(_ read: Read, for property: PropertyState?) -> CacheHit? {
    CacheHit.find(read, default: defaults.kind, in: source, for: property)
  }

  @inlinable @inline(__always)
  func job(_ read: Read, of type: Any.Type, at site: CallSite, for reader: PropertyState?) -> Job {
    Job(read, .factory(property), of: type, at: site, from: source, for: reader).with(defaults)
  }

  @inlinable @inline(__always)
  func shortcut(_ read: Read) -> Shortcut {
    Shortcut.find(read, default: defaults.kind, in: source, for: nil, mayBuild: true)
  }

  var container: Container { source ?? Container.processRoot }

  func registration(
    _ id: DependencyID, of type: Any.Type, at site: CallSite, maker: @escaping Maker
  ) -> Registration {
    Registration(
      id, .factory(property), of: type, lifetime: defaults.lifetime,
      needsMainActor: defaults.needsMainActor, at: site, maker: maker)
  }

  func reset(_ id: DependencyID) {
    container.prepareRoot()
    container.changeLayers { layer, trash in
      layer.remove(id, &trash) { _ in true }
      if let fallback = layer.root.registration(id.default), layer.cachedValue(of: fallback) != nil
      {
        layer.cache(nil, of: fallback, &trash)
        layer.invalidate(id, &trash)
      }
    }
  }
}
