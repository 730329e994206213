// SwiftUI: each view is a value that leads to the views inside it, and a modifier that provides an
// object is a node around its receiver's.
extension Evaluator {
  func view(of object: Object, at node: Node) -> View {
    let view = made(at: node) { View(site: here(node)) }
    (view.kind, view.bodies) = (.instance(object), callbacks(of: object).map(\.procedure))
    // It has the bodies of all its namesakes, or the content of all the uses that are not told apart.
    view.isDoubtful = object.decl.isAmbiguous || object.isOverflow
    emit(.view(view, isRoot: false))
    return view
  }

  /// A value of an enum that is a view shows its body, wherever it comes from.
  func asView(_ value: Value, at node: Node) -> Value {
    guard let decl = value.type.decl, decl.kind == .enum, decl.isView, value.views.isEmpty else {
      return value
    }
    let object = object(
      of: decl.type, given: [], Call(node, name: decl.name))
    return value.adding(Value(decl.type, [.view(view(of: object, at: node))]))
  }

  /// The value, with its views put under one node.
  func grouping(_ value: Value, at node: Node, _ describe: (View) -> Void) -> Value {
    guard value.things.contains(where: \.isView) else { return value }
    let group = made(at: node) { View(site: here(node)) }
    group.children = value.things.compactMap { if case .view(let view) = $0 { view } else { nil } }
    (group.kind, group.bodies, group.builds, group.flag) = (.group, [], .all, nil)
    (group.isDoubtful, group.isGuarded, group.isRoute) = (false, false, false)
    describe(group)
    return value.replacingViews(with: group)
  }

  /// The value, whose views may well not be shown here.
  func doubting(_ value: Value, at node: Node) -> Value {
    grouping(value, at: node) { $0.isDoubtful = true }
  }

  /// The views that one of SwiftUI's calls is given, with what that call does to their environment.
  func placing(_ views: [View], asArgument index: Int, of call: Call) -> Value {
    var shown = Value(.unknown, views.map(Thing.view))
    if call.mayLoseEnvironment(at: index) {
      host(shown, named: call.name, isDoubtful: true, at: call.node)
      if call.role == .forwarding { return .unknown }
    }
    if let flag = call.node.presentedFlag {
      shown = grouping(shown, at: call.node) { $0.flag = flag }
    }
    guard call.showsDestination(at: index) else { return shown }
    return grouping(shown, at: call.node) { $0.kind = .destination }
  }

  /// Whether a closure provides something to a view that it is called with, which is not followed.
  func mayWrapItsArgument(_ function: Value, giving views: [View]) -> Bool {
    function.closures.contains { $0.node[.parameter] != nil }
      && views.closed(under: \.children).contains {
        if case .provider = $0.kind { $0.children.isEmpty } else { false }
      }
  }

  /// `apply` is given what stands for the content, and returns the modifier's own views.
  func modifying(_ content: Value, by modifier: Member, at node: Node, _ apply: (Value) -> Value)
    -> Value
  {
    let hole = interpreter.holes.value(
      for: modifier,
      or: View(site: modifier.site))
    var result = apply(Value(.unknown).adding(Value(.unknown, [.view(hole)])))
    let view = made(at: node) { View(site: here(node)) }
    (view.kind, view.children) = (.modified(content: content.views, hole: hole), result.views)
    result.things = [.view(view)]
    return attached(result, at: node)
  }

  /// A modifier that is written right after a new view stays around it, even where that is lost sight of.
  private func attached(_ modified: Value, at node: Node) -> Value {
    guard let start = sequence(first: node, next: \.first).first(where: { $0.kind == .name }),
      start.text.isCapitalized
    else { return modified }
    for view in modified.views { emit(.view(view, isRoot: false)) }
    return modified
  }

  private func modifierBodies(of value: Value) -> [(object: Object, body: Member)] {
    value.objects.compactMap { object in
      object.decl.members(named: "body").first { $0.isFunction && $0.body != nil }.map {
        (object, $0)
      }
    }
  }

  /// Nil unless the call provides an object or applies a modifier of the app's own.
  func callOnView(_ receiver: Value, _ call: Call, _ values: [Value]) -> Value? {
    var content = Value.unknown
    content.things = receiver.views.map(Thing.view)
    if call.name == "modifier", values.count == 1 {
      let bodies = modifierBodies(of: values[0])
      guard !bodies.isEmpty else {
        guard values[0].type.decl == nil else { return nil }
        // It may be one of the app's own, and provide anything.
        return grouping(content, at: call.node) { $0.kind = .provider(.unknown) }
      }
      let all = bodies.map { object, body in
        modifying(content, by: body, at: call.node) { hole in
          let callee = procedure(
            .member(body), of: body, this: object.value, [hole],
            bindings(of: body, on: object.value), at: call.node)
          emit(.later(callee))
          return read(callee.result)
        }
      }
      return all.reduce(values[0].keeping(\.isView).typed(.foreign)) { $0.adding($1) }
    }
    guard call.role == .provider, let first = values.first
    else { return nil }
    // Only `environment` takes an optional, and for nil it takes away what is provided above.
    var provided = call.name == "environment" && first.mayBeNil ? first.type : first.type.unwrapped
    var mayRemove = provided.form == .optional
    if case .keyPath(_, ["self"]) = first.constant {
      // `.environment(\.self, values)` passes on a whole environment.
      (provided, mayRemove) = (.unknown, call.name == "environment")
    } else if case .keyPath(_, let names) = first.constant {
      if let part = names.dropFirst().last, values.count == 2 {
        write(named: part, on: .unknown, at: call.node) { _ in values[1] }
      }
      guard call.name == "environment", names.count == 1, values.count == 2,
        let key = provide(values[1], forKey: names[0])
      else { return nil }
      (provided, mayRemove) = (key, false)
    }
    // One whose content was lost sight of may be around a view that other code hands it.
    if content.things.isEmpty, receiver.type.form == .unknown {
      let provider = made(at: call.node) { View(site: here(call.node)) }
      provider.kind = .provider(provided)
      return content.adding(Value(.unknown, [.view(provider)]))
    }
    let provider = grouping(content, at: call.node) {
      ($0.kind, $0.mayRemove) = (.provider(provided), mayRemove)
    }
    return attached(provider, at: call.node)
  }

  /// A hosting controller or a renderer starts a tree of its own. A scene is a part of its app's.
  func asRoot(_ result: Value, ifMadeBy call: Call) -> Value {
    let role = call.role
    if role == .stack || role == .scene {
      return grouping(result, at: call.node) {
        $0.kind = role == .stack ? .stack : .root(call.name)
      }
    }
    guard call.labels.contains("rootView") || role == .renderer else { return result }
    if result.things.isEmpty, let content = call.values?.first,
      content.type.isUnknown || content.type.decl?.name == "AnyView"
    {
      emit(.blindHost)
    }
    host(result, named: call.name, at: call.node)
    return Value(result.type)
  }

  func host(_ value: Value, ifAssignedTo target: Node) -> Value {
    guard target.text == "rootView", !value.views.isEmpty else { return value }
    host(value, named: "rootView", at: target)
    return Value(value.type)
  }

  func host(_ content: Value, named name: String, isDoubtful: Bool = false, at node: Node) {
    let root = grouping(content, at: node) { ($0.kind, $0.isDoubtful) = (.root(name), isDoubtful) }
    for view in root.views { emit(.view(view, isRoot: true)) }
  }

  /// The type of a property that one of SwiftUI's wrappers fills, where none is written for it.
  func suppliedType(of member: Member) -> TypeRef? {
    guard let attribute = member.node[.attribute] else { return nil }
    if let written = attribute.first?.first, attribute.first?.kind == .typeName {
      return symbols.type(written, in: member.context)
    }
    guard let first = attribute.rest.head else { return nil }
    if first.kind.isType { return symbols.type(first, in: member.context) }
    return ownKey(readBy: member).map { signature(of: $0).result }
  }
}

extension Member {
  /// It is in an extension of `View` or the like, and gives another view.
  var isViewModifier: Bool {
    owner?.isViewProtocol == true && annotation?.kind == .typeOpaque && !unit.isModel
  }

  var givesView: Bool {
    annotation?.descendants.contains { $0.text == "View" || $0.text == "AnyView" } == true
  }

  var mentionsEnvironment: Bool {
    node.descendants.contains { $0.text.hasPrefix("environment") || $0.text == "EnvironmentObject" }
  }

  /// An initializer may give it another object, and then its own first one is never made.
  var isReplacedStateObject: Bool {
    (hasAttribute("StateObject") || hasAttribute("InjectedObject"))
      && unit.file?.facts.mentions("_" + name) == true
  }

  var isEnvironmentObject: Bool { hasAttribute("EnvironmentObject") }

  /// It is an `@Environment(T.self)` that is not optional.
  var isEnvironmentType: Bool {
    attribute("Environment")?.readsEnvironmentType == true && annotation?.text != "Optional"
  }
  /// For a property that the environment fills.
  var providingModifier: String { isEnvironmentObject ? "environmentObject" : "environment" }

  /// An object's variable, which whoever hands over the object does not fix. An optional may stay nil.
  var isChangingState: Bool {
    owner?.kind == .class && isStored && !traits.contains(.isConstant)
      && annotation?.text != "Optional"
  }

  /// Its value comes from whoever makes the view, and not from its own state or from the system.
  var isGivenToView: Bool {
    guard !isStatic, initial == nil || !traits.contains(.isPrivate) && !traits.contains(.isConstant)
    else { return false }
    guard let wrapper = node[.attribute]?.text else { return true }
    return wrapper == "Binding"
      || initial == nil
        && (["Bindable", "ObservedObject"].contains(wrapper)
          || ["State", "StateObject"].contains(wrapper) && annotation?.text != "Optional")
  }
}
