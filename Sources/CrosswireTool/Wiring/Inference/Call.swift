/// A use, with what is needed to work out its parts. This is what a dialect reads.
struct Call {
  /// How sure it is that a call's receiver is one of a library's containers.
  enum Receiver {
    case container
    /// Its type is not known, and the project has a function of its own that the call would fit.
    case doubtful
  }

  static let unclearReceiver: String = "it is not clear that the receiver there is a container"

  let fact: UseFact
  let frame: Frame

  var name: String { fact.name }
  var base: Value? { fact.callee.base }
  var arguments: [Value.Argument] { fact.arguments }

  /// `T`, if the first argument is `T.self`.
  var metatype: String? { arguments.unlabeledFirst.flatMap(frame.metatype) }

  /// As `metatype`, where the argument can be nothing else.
  var namedType: String? {
    arguments.unlabeledFirst.map { frame.metatype($0) ?? TypeSpelling.unknown }
  }

  /// The type that is asked of its result.
  var expectedType: String { fact.expected.map(frame.type) ?? TypeSpelling.unknown }

  var resultType: String {
    guard fact.form != .attribute else { return fact.expected == nil ? keyPathType : expectedType }
    let found = frame.result(of: fact.callee, arguments)
    guard found.isUncertain, let meanings = frame.dialects.lazy.compactMap({ $0.read(self) }).first,
      meanings.count == 1, case .needs(let need) = meanings[0]
    else { return found }
    return need.dependency.type ?? TypeSpelling.unknown
  }

  /// The type that `\.name` stands for, as a property of a bag of values or as a factory.
  private var keyPathType: String {
    guard case .keyPath(_, let name, false) = arguments.unlabeledFirst else {
      return TypeSpelling.unknown
    }
    let bags = frame.symbols.libraries.vocabulary.bags
    return Frame.agreed(
      frame.symbols.members(named: name).filter { frame.symbols.file(frame.file, sees: $0) }
        .compactMap { member in
          (bags.contains(member.fact.owner.lastComponent)
            ? member.fact.type : member.fact.type?.factoryValueType).map(
              frame.frame(of: member).type)
        })
  }

  func has(only labels: Set<String>) -> Bool {
    arguments.allSatisfy { $0.label == Value.Argument.trailing || labels.contains($0.label) }
  }

  /// The trailing closure, or the argument with one of these labels.
  func function(_ labels: String...) -> Value? {
    arguments.trailingClosure ?? arguments.first { labels.contains($0.label) }?.value
  }

  /// Whether it is an attribute or an initializer of a library's type with one of these names, and not
  /// of the project's own or another library's.
  func isWrapper(_ names: Set<String>, of library: Library) -> Bool {
    guard case .type(let spelled) = fact.callee, names.contains(name) else { return false }
    let path = spelled.withoutGenericArguments
    guard path == name else { return library.modules.contains(String(path.prefix { $0 != "." })) }
    return frame.symbols.lookUp(name, in: frame.context) == nil
      && frame.symbols.libraries.file(frame.file, sees: library)
  }

  /// The type in `Wrapper<T>`, or else that of the property.
  var wrappedType: String {
    guard case .type(let spelled) = fact.callee else { return TypeSpelling.unknown }
    return spelled.genericArguments.first.map(frame.type)
      ?? (fact.form == .attribute
        ? expectedType : expectedType.genericArguments.first ?? TypeSpelling.unknown)
  }

  /// Nil if it is known to be none of these types. One whose type is unknown counts as a container,
  /// since the call's shape is the library's.
  func receiver(among types: Set<String>) -> Receiver? {
    guard let base else { return nil }
    let (symbols, type) = (frame.symbols, frame.likelyType(of: base))
    func isContainer(_ id: String) -> Bool {
      id.splitOutsideBrackets(at: "&").contains {
        types.contains($0) || !types.isDisjoint(with: symbols.supertypes(of: $0))
      }
        || symbols.isProtocol(id) && types.contains { symbols.supertypes(of: $0).contains(id) }
    }
    if isContainer(type) { return .container }
    guard fact.callee != .free(name), !type.isEmpty, type.withoutGenericArguments.isUncertain else {
      return nil
    }
    return namesakes.contains { !isContainer(symbols.owner(of: $0)) } ? .doubtful : .container
  }

  /// The project's methods that it would fit, whatever its receiver is.
  var namesakes: [Symbols.Member] {
    frame.symbols.members(named: name).filter {
      $0.fact.kind == .function && !$0.fact.owner.isEmpty
        && frame.symbols.file(frame.file, sees: $0)
        && Signature($0, in: frame.frame(of: $0)).indices(for: arguments.labels) != nil
    }
  }

  /// The call that a chain such as `register(…).scope(…).implements(…)` starts with.
  func root(named names: Set<String>) -> Call? { base.flatMap { frame.root(of: $0, named: names) } }

  /// The uses that take the closures around it, innermost first.
  var around: [Call] { (fact.around ?? []).compactMap(frame.call) }

  // MARK: Through helpers

  /// It, and then each call of a helper that leads to it.
  var chain: [Call] { Array(sequence(first: self) { $0.frame.caller?.call }) }

  var place: Place {
    let (all, outer) = (chain, chain[chain.count - 1])
    var site = outer.fact.site
    for inner in all.dropLast() {
      site.platforms.formIntersection(inner.fact.site.platforms)
      site.isDebugOnly = site.isDebugOnly || inner.fact.site.isDebugOnly
      // Each way through the helper is a branch of its own.
      site.branches += inner.fact.site.branches
    }
    return Place(
      file: outer.frame.file, site: site, helpers: all.dropLast().map(\.frame.file.module),
      builder: outer.fact.builder,
      callees: outer.fact.callees ?? [])
  }

  /// Whether the program stops if its result is nil.
  var isForced: Bool {
    switch fact.handling {
    case .forced: return true
    case .returned:
      let member = fact.site.member.map { frame.file.facts.members[$0] }
      return member?.traits.contains(.isUnwrapped) == true || frame.caller?.call.isForced == true
    case .checkedLater where frame.caller != nil && givesGenericValue: return true
    case .plain, .checkedLater:
      guard case .assigned(let target) = fact.expected else { return false }
      var found = frame.properties(target)
      if found.isEmpty, let base = target.base, frame.receiverType(of: base).isUncertain {
        found = frame.symbols.members(named: target.name ?? "").filter {
          $0.fact.kind == .property && frame.symbols.file(frame.file, sees: $0)
            && $0.fact.type.map(frame.frame(of: $0).type)?.unwrapped == metatype
        }
      }
      return !found.isEmpty && found.allSatisfy { $0.fact.traits.contains(.isUnwrapped) }
    }
  }

  /// The member around it gives a `T`, and not a `T?`.
  private var givesGenericValue: Bool {
    let type = fact.site.member.flatMap { frame.file.facts.members[$0].type }
    return type.map {
      frame.symbols.type($0, in: Symbols.Context(file: frame.file, owner: fact.site.owner))
    } == TypeSpelling.generic
  }

  // MARK: Meanings

  func need(_ dependency: Dependency, _ dialect: any Dialect, receiver: Receiver = .container)
    -> Need
  {
    let all = chain
    let doubt =
      receiver == .doubtful ? Self.unclearReceiver : nil
    return Need(
      dependency: dependency, place: place, dialect: dialect,
      isEager: all.allSatisfy { $0.fact.isEager && $0.frame.caller?.isType != true },
      isForced: isForced,
      isPropertyWrapper: fact.callee.base == nil,
      isOffMainActor: all.contains(where: \.fact.isOffMainActor),
      doubt: doubt ?? all.lazy.compactMap(\.frame.caller?.doubt).first)
  }

  /// `factory` is the closure, the function or the value that it registers.
  func provider(
    _ dependency: Dependency, _ dialect: any Dialect, factory: Value?,
    receiver: Receiver = .container
  ) -> Provider {
    let all = chain
    let isSure = receiver == .container && all.allSatisfy { $0.frame.caller?.doubt == nil }
    return Provider(
      dependency: dependency, holder: isSure ? .app : .uncertain, place: place, dialect: dialect,
      builder: all[all.count - 1].fact.id, implementation: factory.flatMap(frame.implementation),
      replaces: factory?.isGiven == true)
  }

  /// Two registrations surely go to one container only if one function makes both on one receiver.
  var container: String {
    let outer = chain[chain.count - 1]
    return
      "\(outer.frame.file.path) \(outer.fact.site.member ?? -1) \(outer.fact.around ?? []) \(outer.base.map { "\($0)" } ?? "")"
  }
}
