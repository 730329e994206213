/// One factory call in progress, linked to the call that made it. The call keeps alive all that its
/// frame points at.
struct Frame {
  /// Where to find the call's name and place, should a message need them.
  enum Step {
    /// The frame only tracks reads.
    case none
    case request(UnsafePointer<Request>)
    case registration(Unmanaged<Registration>, CallSite)
    case factory(UnsafePointer<FactoryDeclaration>, CallSite)
  }

  let parent: UnsafeMutablePointer<Frame>?
  /// Nil if the frame only tracks reads.
  let id: DependencyID?
  /// Tells apart the decorators and contributions that share an id.
  let source: ObjectIdentifier?
  let step: Step
  var build: Build

  var pathStep: PathStep? {
    guard let id else { return nil }
    return switch step {
    case .none: nil
    case .request(let request): request.pointee.startsStep ? PathStep(request.pointee) : nil
    case .registration(let registration, let site):
      PathStep(id: id, label: registration.peek { $0.label }, site: site)
    case .factory(let factory, let site):
      PathStep(id: id, label: .factory(factory.pointee.property), site: site)
    }
  }
}

extension UnsafeMutablePointer<Frame> {
  /// Whether this frame or an outer one is the same call, which would be a cycle.
  @inline(__always)
  func isBuilding(
    _ id: DependencyID, _ source: ObjectIdentifier?, in container: Unmanaged<Container>
  ) -> Bool {
    var next: Self? = self
    while let frame = next {
      if frame.pointee.source == source, frame.pointee.id == id,
        frame.pointee.build.containerReference.toOpaque() == container.toOpaque()
      {
        return true
      }
      next = frame.pointee.parent
    }
    return false
  }
}

struct PathStep {
  let id: DependencyID
  let label: Label
  let site: CallSite
}

extension PathStep {
  init(_ request: Request) {
    self.init(id: request.read.id, label: request.label, site: request.site)
  }
}
