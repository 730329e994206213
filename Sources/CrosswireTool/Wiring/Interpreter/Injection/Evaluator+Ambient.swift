// Which of Crosswire's containers answers, by the rules of docs/lifetimes.md.
extension Evaluator {
  func under<Result>(_ inner: Ambient, _ body: () -> Result) -> Result {
    let outer = exchange(&ambient, with: inner)
    defer { ambient = outer }
    return body()
  }

  /// `Container.shared`.
  var currentContainer: Value { ambient.current?.typed(appContainer.type) ?? appContainer }

  /// The one that is building, or else the current one.
  var readingContainer: Value { ambient.build?.asked.typed(appContainer.type) ?? currentContainer }

  /// That of a closure which code that was not read may call now, or later outside of any override.
  var nowOrLater: Ambient {
    ambient.isPlain ? ambient : Ambient(current: currentContainer.adding(appContainer))
  }

  /// The containers that answer when this one is named, and the ambient of the factories that they run.
  func answering(_ named: Value, in space: Space) -> (Containers, Ambient) {
    guard space.library?.isOurs == true else { return (Containers(named, in: space), ambient) }
    var asked = named
    if let build = ambient.build, case let isCovered = lies(build.asked, below: named),
      isCovered != false
    {
      var answer = Containers(build.keeper ?? build.asked, in: space)
      answer.seesScopes = build.keeper == nil
      if isCovered == true { return (answer, ambient) }
      asked.add(build.keeper ?? build.asked)
    }
    // Through an included container, the reader still sees its own overrides.
    if !readingContainer.isApps,
      named.objects.contains(where: { lies(readingContainer, below: read($0.hosts)) != false })
    {
      asked.add(readingContainer)
    }
    return (Containers(asked, in: space), ambient.building(in: asked))
  }

  /// The containers at the top of those that the value may be.
  func roots(of container: Value) -> Value {
    var roots = container.containers
    roots.things = ancestors(of: container.objects).filter { read($0.parents).isEmpty }.map(
      Thing.object)
    return roots
  }

  func isFilledByCrosswire(_ property: Member) -> Bool {
    isWrapped(property)
      && wrapper(of: property.node, in: property.context)?.type.decl?.unit?.library.map {
        ($0.base ?? $0).isOurs
      } == true
  }

  /// An object stays with the container that built it, or else with the one that was current.
  func noteHome(of property: Member) {
    let (field, holders) = (interpreter.field(property), ambient.build?.holders ?? .empty)
    guard ambient.build?.isPinned != true else {
      return interpreter.write(holders, to: field.pinnedHomes)
    }
    interpreter.write((ambient.build?.keeper ?? readingContainer).adding(holders), to: field.homes)
  }

  /// That under which a property is read that Crosswire fills.
  func ambient(reading property: Member) -> Ambient {
    let (field, reader) = (interpreter.field(property), readingContainer)
    let (free, pinned) = (read(field.homes), read(field.pinnedHomes))
    var asked = Value.empty
    var followsReader = free.isEmpty && pinned.isEmpty
    for home in free.objects {
      let isInside = home.isApps ? true : lies(reader, below: home.value)
      if isInside != true { asked.add(home.value) }
      // A request may have ended.
      followsReader = followsReader || isInside != false || home.isRequest
    }
    // No override reaches a singleton, but it serves each request as that one's own.
    let way = ancestors(of: reader.objects)
    for home in pinned.objects {
      if reader.isOpen || !way.allSatisfy({ $0.isRequest || $0 === home }) { asked.add(home.value) }
      followsReader = followsReader || way.contains(where: \.isRequest)
    }
    asked.isOpen = free.isOpen || pinned.isOpen
    guard !asked.isEmpty else { return ambient }
    return Ambient(current: followsReader ? asked.adding(ambient.build?.keeper ?? reader) : asked)
  }

  /// Any read of a static or a lazy property may be the first.
  func noteFirstRead(of property: Member) {
    guard let current = ambient.current, !property.unit.isModel else { return }
    interpreter.write(current, to: interpreter.field(property).firstReaders)
  }

  func ambient(ofFirstValue property: Member) -> Ambient {
    guard property.isRelevant, interpreter.appContainer != nil else { return Ambient() }
    let others = read(interpreter.field(property).firstReaders)
    return others.isEmpty ? Ambient() : Ambient(current: others.adding(appContainer))
  }

  private var appContainer: Value {
    interpreter.appContainer.map { contents(of: $0, on: nil) } ?? .unknown
  }

  private func ancestors(of containers: [Object]) -> [Object] {
    containers.closed { read($0.parents).objects }
  }

  /// Whether the one container is the other or a descendant of it. Nil if it may be.
  private func lies(_ inner: Value, below outer: Value) -> Bool? {
    guard !outer.isEmpty else { return false }
    let way = ancestors(of: inner.objects)
    guard !inner.isOpen, !outer.isOpen, !way.contains(where: { read($0.parents).isOpen }) else {
      return nil
    }
    guard way.contains(where: outer.objects.contains) else { return false }
    // Of several containers, the same value stands for the same one.
    let beside = inner.objects.closed {
      outer.objects.contains($0) ? [] : read($0.parents).objects
    }.filter { !outer.objects.contains($0) }
    return (outer.objects.count == 1 || inner.objects == outer.objects)
      && !beside.contains { read($0.parents).isEmpty } ? true : nil
  }
}
