// The procedures that no code of the app calls.
extension Evaluator {
  func launch() {
    let entry = interpreter.entry
    for member in symbols.members where member.isRelevant && member.isCalledByCompiler {
      scope = Scope(names: member.context, member: member)
      emit(.escape(callback(member, on: anyReceiver(of: member))), reach: .doubtful)
    }
    for script in entry.scripts {
      scope = Scope(names: Symbols.Context(unit: script))
      fork([script.builds, Builds.all.subtracting(script.sureBuilds)], at: script.root) {
        $0 == 0 ? run(block: script.root, expected: .unknown, isTopLevel: true) : .empty
      }
    }
    runOne(of: entry.mains, start)
    for group in entry.delegates { runOne(of: group, finishLaunching) }
  }

  private func runOne(of decls: [TypeDecl], _ body: (TypeDecl, Node) -> Void) {
    guard let place = decls.first?.node else { return }
    let masks = decls.map(\.builds)
    fork(masks + [Builds.all.subtracting(Builds(masks))], at: place) { index in
      guard index < decls.count, let unit = decls[index].unit, let node = decls[index].node else {
        return .empty
      }
      scope = Scope(names: Symbols.Context(unit: unit, owner: decls[index]))
      body(decls[index], node)
      return .empty
    }
  }

  /// Its own `main`, or else the one that a protocol of the SDK's gives it.
  func start(_ main: TypeDecl, at node: Node) {
    var call = Call(node, name: "main")
    guard members(named: "main", of: Value(metatype: main.type), fitting: []).isEmpty else {
      _ = self.call(&call, on: Value(metatype: main.type))
      return
    }
    host(construct(main.type, &call), named: main.name, at: node)
  }

  private func finishLaunching(_ delegate: TypeDecl, at node: Node) {
    if delegate.isWindowSceneDelegate { emit(.connectScene) }
    var call = Call(node, name: "init")
    let this =
      interpreter.entry.madeByCode.contains(delegate)
      ? Value(delegate.type) : construct(delegate.type, &call)
    if interpreter.entry.delegates.last?.contains(delegate) == true {
      showFirstScreen(loadingViews: delegate.inherits(fromAnyOf: ["NSApplicationDelegate"]))
    }
    let early = interpreter.callbacks.of(delegate).filter { $0.isRelevant && $0.mayPrecedeLaunch }
    for member in EntryPoints.launchCallbacks(of: delegate) {
      for other in early where member.hasInSelector("didfinish") {
        emit(.escape(callback(other, on: this)), reach: .likely)
      }
      let scene = member.name == "scene" ? windowScene(at: node) : nil
      _ = run([(member, this)], at: node) { invokeFromOutside($0, on: $1, first: scene, at: node) }
    }
  }

  /// The system makes the first screen before it calls the delegate, and on a Mac it also loads its views.
  private func showFirstScreen(loadingViews: Bool) {
    let outer = scope
    defer { scope = outer }
    let apps = interpreter.entry.mains.filter { loadingViews && $0.inherits(fromAnyOf: ["App"]) }
    let made = interpreter.objects.values.filter { apps.contains($0.decl) }
    for (_, body) in made.flatMap(callbacks) { emit(.escape(body), reach: .doubtful) }

    let delegates = interpreter.entry.delegates.joined()
    for decl in interpreter.entry.firstClasses where !delegates.contains(decl) {
      for member in decl.lineage.filter({ !$0.isModel }).flatMap(\.members) where member.isRelevant
      {
        scope = Scope(names: member.context, member: member)
        let isEager = member.isStored && !member.isStatic && !member.traits.contains(.isLazy)
        if isEager, hasFirstValue(member) {
          emit(.escape(firstProcedure(of: member, on: nil)), reach: .doubtful)
        } else if member.unarchives || loadingViews && member.loadsView {
          emit(.escape(callback(member, on: Value(decl.type))), reach: .doubtful)
        }
      }
    }
  }

  /// What a window scene's delegate is given, and often casts before it does anything.
  private func windowScene(at node: Node) -> Value {
    let decl = symbols.foreignType("UIWindowScene")
    let scene = made(at: node) { Object(decl, type: decl.type) }
    scene.isDistinct = true
    return scene.value
  }

  /// A storyboard, a property list or Objective-C may name any class of the system's kind. One that
  /// other targets compile too may be there for them alone, unless they start with the same code.
  func makeWhatTheSystemMay() {
    mayMake(bySystem: interpreter.madeBySystem.filter(\.needsNoWindow))
    emit(.connectScene)
    mayMake(bySystem: interpreter.madeBySystem.filter { !$0.needsNoWindow })
  }

  /// A storyboard or a nib that code loads makes one of its controllers or views at once.
  func makeAnyScreen() {
    for decl in interpreter.madeBySystem
    where !decl.seemsMadeByCode && (decl.isController || decl.members.contains(where: \.unarchives))
    {
      emit(.escape(interpreter.procedure(.madeOutside(decl))), reach: .doubtful)
    }
  }

  private func mayMake(bySystem decls: [TypeDecl]) {
    for decl in decls {
      guard let node = decl.node ?? decl.clauses.first?.node,
        let unit = decl.unit ?? decl.clauses.first?.unit
      else { continue }
      scope = Scope(names: Symbols.Context(unit: unit))
      let isReusable =
        !unit.isModel && unit.module?.isApp != true
        || unit.isShared && interpreter.entry.mains.first?.unit?.isShared != true
      let lacksStoryboard =
        (decl.isController || decl.awakes) && interpreter.entry.lacksStoryboard(for: decl)
      let isDoubtful = isReusable || lacksStoryboard || decl.seemsMadeByCode
      maybe(
        reach: isDoubtful && !interpreter.entry.firstClasses.contains(decl) ? .doubtful : .likely,
        at: node
      ) {
        course.builds.formIntersection(Builds(decl.clauses.map(\.builds)))
        if decl.isConcrete, !decl.isModel {
          emit(.later(interpreter.procedure(.madeOutside(decl))))
        }
        for member in decl.isConcrete && !decl.isModel
          ? [] : interpreter.callbacks.ofExtensions(of: decl).filter(\.isRelevant)
        {
          emit(.later(callback(member, on: .unknown)))
        }
        return .empty
      }
    }
  }

  /// Follows a member as if something used it, to find what it would need and register.
  func use(_ member: Member) {
    scope = Scope(names: member.context, member: member)
    course.builds = member.builds
    let receiver = member.owner == nil ? nil : anyReceiver(of: member)
    guard member.isFunction else {
      if member.isStored,
        hasFirstValue(member)
      {
        emit(.call(firstProcedure(of: member, on: nil)))
      }
      if member.owner?.isBag != true {
        _ = read([member], on: receiver, at: member.node, isVirtual: false)
      }
      return
    }
    invokeFromOutside(member, on: receiver, at: member.node)
  }
}

extension TypeDecl {
  private var isPlainObject: Bool { lineage.filter(\.isForeign).map(\.name) == ["NSObject"] }

  /// It is a plain object that is written to be a part of a storyboard.
  fileprivate var awakes: Bool { isPlainObject && !members(named: "awakeFromNib").isEmpty }

  /// It is a plain object, or refuses to come from a storyboard. An extension's principal class may
  /// refuse that too, and then has an initializer that takes nothing.
  fileprivate var seemsMadeByCode: Bool {
    let all = members(named: "init")
    let coder = all.first { $0.labels.first == "coder" }
    return isConcrete && isPlainObject && !awakes
      || coder?.body?.last?.isTrap == true
        && !(unit?.module?.target.kind != .app && all.contains(where: \.parameters.isEmpty))
  }
}
