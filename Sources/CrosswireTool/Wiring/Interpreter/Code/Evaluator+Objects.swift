// The objects that stand for values, and what the system calls on them.
extension Evaluator {
  /// How many objects of one type are told apart by mere literals, and by anything else.
  private static let fewObjects = 4
  private static let manyObjects = 400

  /// The object that a call makes, with its properties set up.
  func object(
    of written: TypeRef, given values: [Value], replacing replaced: [Member] = [], _ call: Call
  ) -> Object {
    let decl = written.decl ?? symbols.foreignType("Any")
    let type =
      written.arguments.isEmpty || interpreter.relevance.wires(decl)
        || decl.isView && decl.members.contains(where: \.mentionsEnvironment) ? written : decl.type
    var key = Interpreter.ObjectKey(type: type)
    let stores = decl.stores.filter { !$0.isStatic }
    let isContainer = decl.holdsRegistrations || !stores.isEmpty
    let isWrapper = decl.traits.contains(.isPropertyWrapper) && interpreter.relevance.wires(decl)
    // A generic box, such as a lock, would otherwise mix a container up with all else that it holds.
    let isShown =
      decl.isView || decl.kind == .struct && values.contains { $0.things.contains(where: \.isView) }
    let isBox =
      !decl.generics.isEmpty && !decl.isView && values.count == 1
      && values[0].objects.contains(where: \.isContainer)
    let isEntry = !isContainer && isEntry(decl, given: values)
    // A generic type that registers the closure which it is given.
    let isRecipe =
      !decl.generics.isEmpty && !decl.isView && !decl.isModel && interpreter.relevance.wires(decl)
      && values.contains { !$0.closures.isEmpty }
    // It passes a call on to a list of those that register.
    let isComposite =
      !decl.isView && !decl.isModel
      && values.contains {
        $0.listParts != nil && $0.element.objects.contains { interpreter.registers($0.decl) }
      }
    if isContainer || isWrapper || isBox || isEntry || isRecipe || isComposite
      || decl.isModel && decl.kind == .class
    {
      key.sites = [site(at: call.node), here(call.node)]
      if decl.isTemporary { key = self.key(ofChild: key, given: values) }
    } else if decl.isModel {
      key.arguments = values
    } else if isShown {
      let count = interpreter.objectCounts[decl, default: 0]
      key.labels = call.labels
      for detail in [Interpreter.Detail.literals, .structure] where key.arguments.isEmpty {
        key.arguments = values.map { value in
          var kept = interpreter.trimmed(value, to: detail, keepsText: false).keeping { thing in
            if case .closure(let closure) = thing { closure.expectedResult != .void } else { true }
          }
          kept.type = .unknown
          return kept
        }
        if count >= (detail == .literals ? Self.fewObjects : Self.manyObjects),
          interpreter.objects[key] == nil
        {
          key.arguments = []
        }
      }
    }
    let site = decl.isTemporary ? site(at: call.node) : key.sites.first
    let object = interpreter.objects[key] ?? Object(decl, type: type)
    if interpreter.objects.updateValue(object, forKey: key) == nil {
      (object.site, object.isContainer, object.isEntry) = (site, isContainer, isEntry)
      // What unread code makes has no labels to go by.
      object.isDistinct = site != nil || decl.isModel || isShown && key.labels != ["?"]
      object.isCopied = decl.isTemporary && key.arguments.isEmpty
      if object.isDistinct { object.replaced = replaced }
      object.isOverflow = isShown && key.arguments.count < values.count
      object.holdsViews = object.isOverflow || isShown && !key.arguments.allSatisfy(\.isInert)
      if isShown { object.handOvers = key.arguments.handOvers }
      object.serial = interpreter.objects.count
      interpreter.objectCounts[decl, default: 0] += 1
      for space in isContainer ? spaces(of: decl, stores) : [] { space.containers.append(object) }
      note(object)
    }
    if isContainer { emit(.make(object)) }
    callSetUp(of: object, replacing: replaced)
    return object
  }

  func callSetUp(of object: Object, replacing replaced: [Member] = []) {
    guard !object.decl.isModel else { return }
    let skipped = object.isDistinct ? [] : replaced.filter { $0.initial != nil }
    let context = Procedure.Context(
      body: .setUp(object), arguments: skipped.map { Value(.unknown, [.text($0.name)]) },
      ambient: ambient)
    emit(.call(interpreter.procedure(context)))
  }

  /// A container that a fetched package keeps for all code, as in `Container.shared`.
  func fetchedContainer(named name: String, of type: TypeRef) -> Value {
    guard let decl = type.decl else { return .unknown }
    let key = Interpreter.ObjectKey(type: type, labels: [name])
    if let known = interpreter.objects[key] { return known.value }
    let object = Object(decl, type: type)
    (object.isContainer, object.isDistinct, object.isHandedOut) = (true, true, true)
    interpreter.objects[key] = object
    for space in spaces(of: decl, []) { space.containers.append(object) }
    return object.value
  }

  private func spaces(of decl: TypeDecl, _ stores: [Member]) -> [Space] {
    let library = decl.lineage.lazy.compactMap {
      $0.isModel && $0.holdsRegistrations ? $0.unit?.library : nil
    }.first
    return stores.map(interpreter.space(of:)) + (library.map { [interpreter.space(of: $0)] } ?? [])
  }

  /// A call on any value of its type may now be a call on it. For that, one view stands for its like.
  private func note(_ object: Object) {
    guard
      object.site != nil && !object.isContainer || interpreter.objectCounts[object.decl] == 1
        || !object.type.arguments.isEmpty && !object.isDistinct
    else { return }
    let any =
      object.isDistinct && (object.site == nil || object.isContainer || object.isEntry)
      ? Value(object.type, [.type(object.type)]) : object.value
    for decl in object.decl.lineage where !decl.isForeign {
      interpreter.write(any, to: interpreter.instances(of: decl))
    }
  }

  /// Gives its properties their first values, and lets the system call it.
  func setUp(_ object: Object) {
    let skipped = object.replaced.map(\.name) + procedure.context.arguments.compactMap(\.text)
    for property in object.decl.lineage.flatMap(\.storedProperties)
    where !property.traits.contains(.isLazy) && !skipped.contains(property.name) {
      guard property.isRelevant,
        hasFirstValue(property)
      else { continue }
      scope = Scope(names: property.context, member: property)
      let isPutOff = property.hasAttribute("StateObject")
      let first = firstProcedure(
        of: property, on: object.value, under: isPutOff ? Ambient() : ambient)
      if isFilledByCrosswire(property) { noteHome(of: property) }
      if !ambient.isPlain, case let value = read(first.result), value.type.isContainer {
        interpreter.write(value, to: interpreter.field(property).firstContainers)
      }
      _ = run([(property, nil)], at: property.node) { _, _ in
        // SwiftUI makes a state object when the view is first shown.
        emit(
          isPutOff ? .later(first) : .call(first),
          reach: property.isReplacedStateObject ? .doubtful : .certain)
        return .empty
      }
    }
    // A controller gets its own events only in a window, and those of a delegate at any time.
    let all = callbacks(of: object)
    let isInWindow = { (member: Member) in
      object.decl.isController && (member.traits.contains(.isOverride) || member.isExposed)
    }
    offer(all.filter { !isInWindow($0.member) })
    if object.decl.isController { emit(.connectScene) }
    offer(all.filter { isInWindow($0.member) })
    if object.decl.hasMacro { makeWhatMacrosMay(of: object) }
  }

  private func offer(_ callbacks: [(member: Member, procedure: Procedure)]) {
    for (member, callback) in callbacks {
      _ = run([(member, nil)], at: member.node) { _, _ in
        // A described library is taken to ask for its registrations when their owner is made.
        let isOverride = member.traits.contains(.isOverride)
        let result =
          isOverride || signature(of: member).result.mayBeModules ? read(callback.result) : .empty
        emit(isOverride && result.hasDescribedRegistration ? .call(callback) : .later(callback))
        mayLoad(result)
        if member.name == "body", member.owner?.isHost == true {
          host(result, named: member.owner?.name ?? "", at: member.node)
        }
        if let reach = member.earlyReach { emit(.escape(callback), reach: reach) }
        return .empty
      }
    }
  }

  /// A macro may make what is nested in the type that it is attached to, the enums of reducers that it
  /// names, and what its cases hold.
  private func makeWhatMacrosMay(of object: Object) {
    for nested in object.decl.nested.values.sorted(by: { $0.name < $1.name }) where nested.hasMacro
    { mayMake(nested) }
    for name in object.decl.node?.descendants.filter({ $0.kind == .typeName }) ?? [] {
      let named = object.decl.unit.flatMap {
        symbols.type(named: name.text, in: Symbols.Context(unit: $0)).decl
      }
      if let named, named.kind == .enum, named.traits.contains(.isReducer) { mayMake(named) }
    }
    for member in object.decl.members where member.node.kind == .enumCase {
      for decl in signature(of: member).parameters.compactMap(\.decl) { mayMake(decl) }
    }
  }

  func callbacks(of object: Object) -> [(member: Member, procedure: Procedure)] {
    interpreter.callbacks.of(object.decl).filter { $0.isRelevant || object.decl.isView }.map {
      ($0, callback($0, on: $0.isStatic ? Value(metatype: object.type) : object.value))
    }
  }

  /// The procedure for a member that the system calls.
  func callback(_ member: Member, on this: Value) -> Procedure {
    under(Ambient()) {
      procedure(
        member.isOverridingObserver ? .setter(member) : .member(member), of: member, this: this,
        member.parameters.map { _ in .unknown },
        bindings(of: member, on: this), mayWait: this.type.decl?.isView == true, at: member.node)
    }
  }

  /// Code that was not read has been told of the type, and may make a value of it.
  func mayMake(_ decl: TypeDecl, isAtOnce: Bool = false) {
    guard decl.isConcrete, !decl.isModel, !decl.holdsRegistrations,
      interpreter.relevance.has(decl) || decl.hasMacro,
      decl.lineage.contains(where: \.isForeign) || decl.hasMacro || decl.moduleProtocol != nil
    else { return }
    let making = interpreter.procedure(.madeOutside(decl))
    // A decoder makes its value at once, as a storyboard does.
    emit(
      isAtOnce || decl.isDecodable ? .escape(making) : .later(making), reach: .likely)
  }

  func makeFromOutside(_ decl: TypeDecl) {
    guard let unit = decl.unit, let node = decl.node else { return }
    scope = Scope(names: Symbols.Context(unit: unit, owner: decl))
    let object = object(
      of: decl.type, given: [.unknown], Call(node, name: "init", labels: ["?"], values: []))
    mayLoad(object.value)
    // Its coding keys, or its own initializer, may leave a property out.
    for part in decl.isDecodable
      ? decl.storedProperties.flatMap({ signature(of: $0).result.decoded }) : []
    {
      maybe(reach: .doubtful, at: node) { mayMake(part) }
    }
    let known = decl.members(named: "init").filter { member in
      member.body != nil && member.owner?.isForeign == false
        && (member.parameters.allSatisfy { !$0.isRequired }
          || !member.traits.isDisjoint(with: [.isOverride, .isDynamic])
          || ["coder", "from"].contains(member.labels.first))
    }
    guard !known.isEmpty else { return }
    _ = run(nearest(known).map { ($0, object.value) }, at: node) {
      invokeFromOutside($0, on: $1, at: node)
    }
  }

}

extension TypeDecl {
  /// It has an attribute that is no wrapper and no known one.
  var hasMacro: Bool {
    !isModel
      && node?.children.contains {
        $0.kind == .attribute && !["Observable", "Model"].contains($0.text)
      } == true
  }
}

extension TypeRef {
  /// The app's types that a decoder makes for a value of it.
  var decoded: [TypeDecl] { declaredParts.filter(\.isDecodable) }
}
