// Which of Crosswire's containers answers, by the rules of docs/lifetimes.md.
extension Evaluator {
  private static let manyChildren = 12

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
    ambient.isPlain ? ambient : Ambient(current: tasksContainers.adding(appContainer))
  }

  /// That of a task, which inherits the current container, or else the home of the value that is being built.
  var ofTask: Ambient { ambient.build == nil ? ambient : Ambient(current: tasksContainers) }

  private var tasksContainers: Value {
    currentContainer.adding(ambient.afterBuild.current ?? appContainer)
  }

  /// The requests of one scope count as one child wherever they are opened, or each would have the whole
  /// app followed again. So do the overrides of one place, once there are too many to tell apart.
  func key(ofChild plain: Interpreter.ObjectKey, given values: [Value]) -> Interpreter.ObjectKey {
    guard let decl = plain.type.decl else { return plain }
    var key = plain
    key.arguments = [values[0].containers, currentContainer.containers]
    if let scope = values.last?.text { (key.sites, key.labels) = ([], [scope]) }
    let isKnown = interpreter.objects[key] != nil || key.arguments.allSatisfy(\.isApps)
    return isKnown || interpreter.objectCounts[decl, default: 0] < Self.manyChildren ? key : plain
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
    interpreter.appContainer != nil && isWrapped(property)
      && wrapper(of: property.node, in: property.context)?.type.decl?.unit?.library.map {
        ($0.base ?? $0).isOurs
      } == true
  }

  /// An object stays with the container that built it, or else with the one that was current.
  func noteHome(of property: Member) {
    let (field, holders) = (interpreter.field(property), ambient.build?.holders ?? .empty)
    switch ambient.build?.following ?? .children {
    case .children:
      interpreter.write(
        (ambient.build?.keeper ?? readingContainer).adding(holders), to: field.homes)
    case .requests: interpreter.write(holders, to: field.pinnedHomes)
    case .everybody: interpreter.write(appContainer, to: field.homes)
    }
  }

  /// That under which a property is read that Crosswire fills.
  func ambient(reading property: Member) -> Ambient {
    let (field, reader) = (interpreter.field(property), readingContainer)
    let (free, pinned) = (read(field.homes), read(field.pinnedHomes))
    // `@Injected(\.container)` follows a reader only if a request has made its object.
    if property.node[.attribute]?.rest.head?[.name]?.text == "container",
      !(free.isEmpty && pinned.isEmpty)
    {
      let mayFollow = free.objects.contains(where: \.isRequest)
      return Ambient(current: free.adding(pinned).adding(mayFollow ? reader : .empty))
    }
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

  /// Any read of a lazy property may be the first. A static that is first seen to be read outside of all
  /// overrides is taken to be made there.
  func noteFirstRead(of property: Member) {
    guard interpreter.appContainer != nil, !property.unit.isModel else { return }
    let readers = interpreter.field(property).firstReaders
    if !property.isStatic || !readers.value.isApps {
      interpreter.write(currentContainer, to: readers)
    }
  }

  func ambient(ofFirstValue property: Member) -> Ambient {
    guard property.isRelevant, interpreter.appContainer != nil else { return Ambient() }
    let readers = read(interpreter.field(property).firstReaders)
    return readers.isEmpty ? Ambient() : Ambient(current: readers)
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
