// Which scope a value is, and the places that open one.
extension CrosswireDialect {
  private static let graph: String = ".graph"

  /// The `.graph` scope lasts for one resolve, and anything may keep its values.
  static func keeping(in scope: Value?, _ frame: Frame) -> Keeping {
    scope.flatMap { name(ofScope: $0, frame) }.flatMap { $0 == graph ? nil : .scope($0) }
      ?? .unspecified
  }

  func readOpening(_ call: Call) -> [Meaning]? {
    let holder = call.name == "containerScope" ? .app : call.base.flatMap(Holders(call).holder(of:))
    guard let holder, let value = call.arguments.unlabeledFirst else { return nil }
    let scope = Self.name(ofScope: value, call.frame)
    // Many things have an `open`.
    guard scope != nil || holder != .uncertain else { return nil }
    let outer = call.around.filter { $0.name == "withScope" }.compactMap { outer in
      outer.arguments.unlabeledFirst.flatMap { Self.name(ofScope: $0, outer.frame) }
    }
    let isLasting = call.name == "open" && holder == .app && !isClosedAgain(call)
    return [
      .opens(
        Opening(
          scope: scope, isLasting: isLasting,
          isOnShared: call.base.map { Self.isShared($0, call.frame) } == true,
          isPassing: call.name != "open", outer: outer, place: call.place))
    ]
  }

  /// A function that only opens and closes a scope may well run inside another.
  private func isClosedAgain(_ call: Call) -> Bool {
    guard let names = call.place.member?.fact.references else { return false }
    return NameUses.packed(names, has: "close", upTo: .inDebug)
      && !NameUses.packed(names, has: "withScope", upTo: .inDebug)
  }

  private static func isShared(_ value: Value, _ frame: Frame) -> Bool {
    ["shared", "default"].contains(value.name)
      || frame.definition(of: value).map { isShared($0.value, $0.frame) } == true
  }

  /// Scopes of one name are the same, whatever their constants are called.
  /// One whose name is computed goes by its `constant`.
  private static func name(ofScope value: Value, _ frame: Frame, constant: String? = nil) -> String?
  {
    guard !frame.isTooDeep else { return nil }
    if let (callee, arguments) = frame.parts(of: value) {
      guard ["ContainerScope", "Self", "init"].contains(callee.name) else { return nil }
      guard case .literal(let text) = frame.name(arguments.unlabeledFirst) else { return constant }
      return text
    }
    let isStatic =
      value == .implied(value.name ?? "") || ["ContainerScope", "Self"].contains(value.base?.name)
      || value.base == .own && frame.context.owner == "ContainerScope"
    guard isStatic, let property = value.name else {
      return frame.definition(of: value).flatMap {
        name(ofScope: $0.value, $0.frame, constant: value.name ?? value.text)
      }
    }
    guard property != "graph" else { return graph }
    let declared = frame.symbols.members(named: property).filter {
      $0.fact.owner.lastComponent == "ContainerScope"
    }
    guard let member = frame.symbols.nearest(declared, to: frame.file) else {
      // It is declared in source that was not read.
      return value.base?.name == "Self" ? nil : property
    }
    return member.fact.value.flatMap {
      name(ofScope: $0, frame.frame(of: member), constant: property)
    }
  }
}
