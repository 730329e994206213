/// What a factory's property says, apart from its types.
@usableFromInline
struct FactoryDeclaration {
  var container: Container
  let property: StaticString
  let fileID: StaticString
  var defaults: Defaults

  init(_ container: Container, property: StaticString, fileID: StaticString, live: Maker?) {
    (self.container, self.property, self.fileID) = (container, property, fileID)
    defaults = Defaults(live: live)
  }

  func id(_ subject: Any.Type, _ style: DependencyID.Style) -> DependencyID {
    DependencyID(subject, style, hash: System.hash(property, seed: System.hash(fileID)))
  }

  func label(_ id: DependencyID, of type: Any.Type) -> Label {
    Label(id: id, valueType: type, otherType: Swift.type(of: container), property: property)
  }

  @inline(__always)
  func step(of type: Any.Type, at site: CallSite, for property: Property?) -> Step {
    let id = id(type, .factory)
    let key = MemoKey(id, defaults: defaults.shape, for: property)
    return container.rememberedStep(key, at: site, label: label(id, of: type), defaults: defaults) {
      step(id, of: type, at: site, for: property)
    }
  }

  @inline(never)
  func step(
    _ id: DependencyID, of type: Any.Type, at site: CallSite, argument: Value? = nil,
    for property: Property? = nil
  ) -> Step {
    var request = Request(label(id, of: type), at: site, for: property)
    if defaults.live == nil, argument == nil { request.followedType = type }
    (request.defaults, request.argument) = (defaults, argument)
    return request.step(in: container)
  }

  func registration(_ label: Label, at site: CallSite, maker: Maker) -> Registration {
    Registration(
      label, lifetime: defaults.lifetime ?? container.defaultLifetime,
      needsMainActor: defaults.needsMainActor, at: site, maker: maker
    ).applying(defaults)
  }
}
