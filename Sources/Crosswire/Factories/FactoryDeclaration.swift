/// What a factory's property says, apart from its types.
@usableFromInline
package struct FactoryDeclaration {
  package var container: Container
  package let property: StaticString
  private let number: UInt64
  private(set) var defaults: Defaults

  init(_ container: Container, property: StaticString, fileID: StaticString, live: Maker?) {
    (self.container, self.property, defaults) = (container, property, Defaults(live: live))
    number = Literals.number(of: property, fileID)
  }

  mutating func change(_ body: (Defaults) -> Void) {
    if !isKnownUniquelyReferenced(&defaults) { defaults = defaults.copy() }
    body(defaults)
  }

  /// `subject` is the type of the value, or of a function from the argument to that.
  func label(_ subject: Any.Type, of type: Any.Type) -> Label {
    let id = DependencyID(subject, subject == type ? .factory : .argument, number: number)
    return Label(id, type, of: container.declaringType, property: property)
  }

  @inline(never)
  func step(
    _ subject: Any.Type, of type: Any.Type, at site: CallSite, argument: Value? = nil,
    for reader: Property? = nil
  ) -> Step {
    let id = DependencyID(subject, .factory, number: number)
    let isKept = defaults.policy.effectiveLifetime != .transient
    if isKept || reader != nil, let value = container.remembered(id, for: reader) {
      return .value(value)
    }
    var request = Request(label(subject, of: type), at: site, for: reader)
    if isKept { checkName(at: site) }
    if defaults.policy.teardown != nil { defaults.policy.check(for: request.label, at: site) }
    if defaults.live == nil, argument == nil { request.followedType = type }
    (request.defaults, request.argument) = (defaults, argument)
    return request.step(in: container)
  }

  func register<T>(
    _ label: Label, _ maker: Maker, _ teardown: Teardown<T>?, _ fileID: StaticString, _ line: UInt
  ) {
    checkName(at: CallSite(fileID: fileID, line: line))
    var policy = defaults.policy
    if let teardown { policy.teardown = { try await teardown($0.read()) } }
    container.add(label, policy, maker.with(defaults.isolation), fileID, line)
  }

  /// Stops the program if the factory was made by a function with parameters, and so could be mistaken
  /// for another one of that function's.
  func checkName(at site: CallSite) {
    guard property.description.utf8.suffix(2).elementsEqual(":)".utf8) else { return }
    let fix = "give it a parameter 'property: StaticString = #function', and pass that on"
    refuse("the factories that '\(property)' makes cannot be told apart.", fix: fix, at: site)
  }
}
