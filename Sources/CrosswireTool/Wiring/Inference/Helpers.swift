/// Follows a team's own generic functions and property wrappers to their calls.
final class Helpers {
  private static let depthLimit = 4
  /// Overloads may all seem to call each other. Past this many helpers around one call, it stays open.
  private static let wayLimit = 40

  private let symbols: Symbols
  private var vocabulary: Vocabulary
  private var ways = 0
  private var librarysCalls: [[AnyHashable]: Bool] = [:]
  private var callsByName: [String: [Call]] = [:]

  init(_ symbols: Symbols) {
    self.symbols = symbols
    vocabulary = symbols.libraries.vocabulary
  }

  /// The meanings of a call: one set for each way in which the helpers around it are called.
  func meanings(of call: Call, read: (Call) -> [Meaning]?) -> [Meaning] {
    ways = 0
    return meanings(along: [call], read: read)
  }

  /// Where a call's error ends up: caught on every way, passed on where it cannot be followed, or not caught.
  func failure(of call: Call, depth: Int = 0) -> UseFact.Failure {
    guard call.fact.failure == .thrown else { return call.fact.failure }
    if let outer = call.frame.caller?.call { return failure(of: outer, depth: depth) }
    guard let member = Self.member(around: call), !member.fact.traits.contains(.isStored) else {
      return .escapes
    }
    guard member.fact.kind != .property, depth < Self.depthLimit else { return .passedOn }
    let callers =
      member.fact.kind == .function
      ? calls(named: member.fact.name).filter { match($0, to: member) != nil }
      : calls(named: member.fact.owner.lastComponent).filter {
        $0.frame.typeMade(by: $0.fact.callee) == symbols.owner(of: member)
      }
    let ends = callers.map {
      $0.fact.form == .reference ? .passedOn : failure(of: $0, depth: depth + 1)
    }
    return ends.isEmpty || ends.contains(.escapes)
      ? .escapes : ends.contains(.passedOn) ? .passedOn : .caught
  }

  /// `path` has the library's call first, and then the call of each helper around the one before.
  private func meanings(along path: [Call], read: (Call) -> [Meaning]?) -> [Meaning] {
    let outermost = path[path.count - 1]
    let bound = path.dropLast().reversed().reduce(Optional(outermost)) { outer, inner in
      outer.flatMap { frame(of: inner, calledBy: $0) }.map { Call(fact: inner.fact, frame: $0) }
    }
    let found = bound.flatMap(read) ?? []
    guard found.contains(where: \.isOpen), path.count <= Self.depthLimit, ways < Self.wayLimit,
      let member = Self.member(around: outermost)
    else { return found }
    ways += 1
    let isFunction = Self.isGeneric(member)
    let sites =
      isFunction && member.fact.kind == .function
      ? calls(named: member.fact.name)
      : calls(named: member.fact.owner.lastComponent) + subclasses(of: member)
    let followed = sites.filter { site in
      !path.contains {
        $0.frame.file === site.frame.file && $0.fact.site.member == site.fact.site.member
          && site.fact.site.member != nil
      }
        && !isLibrarys(site, read: read) && frame(of: outermost, calledBy: site) != nil
    }
    // A type may be specialized, and an override called, in ways that are not followed.
    let isAllSeen =
      isFunction
      ? !member.fact.traits.contains(.isCalledIndirectly) && member.fact.name != "callAsFunction"
      : isWrapper(member)
    let rest = found.filter { meaning in
      if case .needs = meaning {
        !meaning.isOpen || !isAllSeen && followed.isEmpty
      } else {
        !meaning.isOpen || !isAllSeen
      }
    }
    return rest + followed.flatMap { meanings(along: path + [$0], read: read) }
  }

  /// A call that fits both the library and a team's overload is read once, as the library's. Only a need
  /// that the overload may force is read both ways.
  private func isLibrarys(_ site: Call, read: (Call) -> [Meaning]?) -> Bool {
    let key: [AnyHashable] = [site.frame.file, site.fact.id]
    let found = librarysCalls[key] ?? Self.isSettled(read(site)?.first)
    librarysCalls[key] = found
    return found
  }

  private static func isSettled(_ meaning: Meaning?) -> Bool {
    switch meaning {
    case .provides(let provider): provider.holder != .uncertain
    case .needs(let need):
      need.doubt == nil && (need.absence == .stops || need.dependency.id.isOpen)
    default: false
    }
  }

  private static func member(around call: Call) -> Symbols.Member? {
    call.fact.site.member.map { Symbols.Member(file: call.frame.file, index: $0) }
  }

  /// It has generic parameters of its own, or is a protocol's and names `Self`.
  private static func isGeneric(_ member: Symbols.Member) -> Bool {
    ((member.fact.parameters ?? []).map(\.type) + [member.fact.type ?? ""]).contains {
      $0.isOpen || $0.unwrapped == "Self"
    }
  }

  private func isWrapper(_ member: Symbols.Member) -> Bool {
    symbols.declaration(symbols.owner(of: member))?.fact.traits.contains(.isPropertyWrapper) == true
  }

  // MARK: Finding calls

  private func calls(named name: String) -> [Call] {
    if let known = callsByName[name] { return known }
    let files = symbols.libraries.files
    if !vocabulary.hasFunction(name) {
      vocabulary.names.insert(name)
      symbols.project.readInFull(files.filter { $0.facts.refers(to: name) }, noting: vocabulary)
    }
    let found = files.filter { !$0.isTestAmongAppSources }.flatMap { file in
      file.facts.uses.filter {
        $0.name == name || $0.name == "init" && $0.callee.base?.name == name
      }.map { Call($0, in: file, symbols) }
    }
    callsByName[name] = found
    return found
  }

  /// `class A: Base<B>` sets the generic parameters as a call of `Base<B>` would.
  private func subclasses(of member: Symbols.Member) -> [Call] {
    symbols.conformers(to: symbols.owner(of: member)).flatMap { type in
      type.fact.inherited.prefix(1).filter { !$0.genericArguments.isEmpty }.map {
        let site = Site(
          position: type.fact.position, owner: type.fact.path,
          platforms: type.fact.platforms ?? .all)
        return Call(
          UseFact(id: -1, form: .reference, callee: .type($0), arguments: [], site: site),
          in: type.file, symbols)
      }
    }
  }

  /// Nil if it is no call of this function. Otherwise, why it may still not be one.
  private func match(_ call: Call, to member: Symbols.Member) -> String?? {
    let (frame, owner) = (call.frame, symbols.owner(of: member))
    guard
      call.fact.form == .reference
        || Signature(member, in: frame.frame(of: member)).indices(for: call.arguments.labels) != nil
    else { return nil }
    let meant = frame.members(call.fact.callee)
    let isDispatched = meant.contains {
      symbols.supertypes(of: owner).contains(symbols.owner(of: $0))
    }
    if meant.contains(member) || isDispatched { return .some(nil) }
    guard meant.isEmpty, !owner.isEmpty, call.fact.callee != .free(call.name),
      symbols.file(frame.file, sees: member)
    else { return nil }
    let type = call.base.map(frame.likelyType) ?? call.expectedType
    if type == owner || symbols.supertypes(of: type).contains(owner)
      || symbols.supertypes(of: owner).contains(type)
    {
      return .some(nil)
    }
    // A library's types have supertypes that the project does not show.
    let libraryTypes = Set(symbols.libraries.dialects.flatMap(\.library.types.values))
    if libraryTypes.isSuperset(of: [type, owner]) { return .some(nil) }
    guard type.withoutGenericArguments.isUncertain else { return nil }
    let isOnlyOne = call.namesakes.allSatisfy {
      symbols.owner(of: $0) == owner
        || symbols.supertypes(of: owner).contains(symbols.owner(of: $0))
    }
    let isLibrarysToo = symbols.libraries.vocabulary.isKnown(call.name) && !call.isForced
    return isOnlyOne && !isLibrarysToo
      ? .some(nil) : "it is not clear that this calls '\(member.fact.owner).\(member.fact.name)'"
  }

  // MARK: Binding

  /// The frame of a call inside a helper, when `site` calls that helper. Nil if it calls something else.
  private func frame(of inner: Call, calledBy site: Call) -> Frame? {
    guard let member = Self.member(around: inner) else { return nil }
    let isType = !Self.isGeneric(member) || member.fact.kind != .function
    guard
      let (found, doubt) = isType ? bindType(of: member, to: site) : bindFunction(member, to: site)
    else { return nil }
    let indices = found.indices(for: site.arguments.labels) ?? []
    let passed = found.parameters.enumerated().map { index, parameter in
      (
        parameter.label,
        indices.firstIndex(of: index).map { site.arguments[$0].value } ?? parameter.fallback
          ?? .unknown
      )
    }
    var context = inner.frame.context
    // What the call leaves open is unknown, and no longer a parameter.
    context.bindings = found.frame.context.bindings
    context.isBound = true
    return Frame(
      symbols, context,
      caller: Frame.Caller(call: site, passed: passed, isType: isType, doubt: doubt))
  }

  private func bindFunction(_ member: Symbols.Member, to site: Call) -> (Signature, String?)? {
    guard let doubt = match(site, to: member) else { return nil }
    var signature = Signature(member, in: Frame(symbols, member.context))
    let receiver = site.base.map(site.frame.receiverType) ?? site.expectedType
    signature.frame.context.bindings = symbols.bindings(of: receiver)
    if symbols.isProtocol(symbols.owner(of: member)), !symbols.isProtocol(receiver) {
      signature.frame.context.bindings["Self"] = receiver
    }
    signature.bind(
      site.arguments, expected: site.fact.expected.map(site.frame.type), in: site.frame)
    return (signature, doubt)
  }

  private func bindType(of member: Symbols.Member, to site: Call) -> (Signature, String?)? {
    let owner = symbols.owner(of: member)
    guard let made = site.frame.typeMade(by: site.fact.callee),
      made.withoutGenericArguments == owner
    else { return nil }
    let fitting = site.frame.initializers(of: made).filter {
      $0.indices(for: site.arguments.labels) != nil
    }
    var signature = fitting.first ?? Signature([], in: Frame(symbols, member.context))
    signature.frame.context.bindings.merge(symbols.bindings(of: made)) { own, _ in own }
    if Self.isGeneric(member),
      signature.parameters.map(\.label) != member.fact.parameters?.map(\.label)
    {
      return nil
    }
    let wrapped = symbols.members(named: "wrappedValue", of: owner).first?.fact.type
    let shape = symbols.declaration(owner)?.fact.genericParameters.map {
      "_<\($0.joined(separator: ","))>"
    }
    signature = Signature(
      signature.parameters, result: site.fact.form == .attribute ? wrapped : shape,
      in: signature.frame)
    signature.bind(
      site.arguments, expected: site.fact.expected.map(site.frame.type), in: site.frame)
    for pair in symbols.extensions(of: owner).flatMap({ $0.fact.equalities ?? [] }) {
      signature.frame.unify(
        pair[0], with: signature.frame.context.bindings[pair[1]] ?? TypeSpelling.unknown)
      signature.frame.unify(
        pair[1], with: signature.frame.context.bindings[pair[0]] ?? TypeSpelling.unknown)
    }
    let isSure = isWrapper(member) || member.fact.kind != .function
    return (
      signature,
      isSure
        ? nil
        : "it is not clear that '\(member.fact.owner).\(member.fact.name)' is called for this type"
    )
  }
}

extension Call {
  init(_ fact: UseFact, in file: SourceFile, _ symbols: Symbols) {
    self.init(
      fact: fact, frame: Frame(symbols, Symbols.Context(file: file, owner: fact.site.owner)))
  }
}

extension Meaning {
  /// Its dependency is a generic parameter.
  fileprivate var isOpen: Bool {
    switch self {
    case .provides(let provider): provider.dependency.id.isOpen
    case .needs(let need): need.dependency.id.isOpen
    default: false
    }
  }
}

extension SourceFile {
  /// The folder of an Xcode app often holds its tests too.
  var isTestAmongAppSources: Bool {
    module.target.kind == .app
      && facts.imports.contains { ["XCTest", "Testing"].contains($0.module) }
  }
}
