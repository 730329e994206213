/// An optional type, seen without knowing what it wraps.
protocol OptionalDependency {
  static var wrappedType: Any.Type { get }
  static func wrap(_ wrapped: Value?) -> Value
}

extension Optional: OptionalDependency {
  static var wrappedType: Any.Type { Wrapped.self }
  static func wrap(_ wrapped: Value?) -> Value { Value(wrapped.map { $0.read() as Wrapped }) }
}

func optionalType(_ type: Any.Type) -> (any OptionalDependency.Type)? {
  System.isOptional(type) ? type as? any OptionalDependency.Type : nil
}

extension Request {
  /// The registration of the optional type, else that of the wrapped type.
  @inline(never)
  func optionalStep(in container: Container) -> Step {
    var whole = copy(detour: detour)
    whole.mayBeAbsent = true
    let own = whole.step(in: container)
    guard own.isAbsent, let optional = optionalType(label.valueType) else { return own }
    let wrapped = container.step(
      optional.wrappedType, name: label.name, at: site, for: property, mayBeAbsent: true)
    if wrapped.isAbsent { return mayBeAbsent ? .absent : step(in: container) }
    return wrapped.wrapped(in: optional, at: site)
  }
}

extension Step {
  /// Runs the step, and gives its value as an optional.
  func wrapped(in optional: any OptionalDependency.Type, at site: CallSite) -> Step {
    do { return .value(optional.wrap(try erasedValue(of: optional.wrappedType))) } catch {
      // A synchronous build wraps whatever its factory throws.
      return .failure(error as! ResolutionError, site)
    }
  }

  /// Where nil is an answer for an optional that nothing registers.
  func orNil(of type: Any.Type) -> Step {
    isAbsent ? optionalType(type).map { .value($0.wrap(nil)) } ?? self : self
  }
}
