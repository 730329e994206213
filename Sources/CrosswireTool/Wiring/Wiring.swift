/// Every registration and need in the project, with names resolved across files.
final class Wiring {
  let symbols: Symbols
  private(set) var providers: [Provider] = []
  private(set) var needs: [Need] = []
  private(set) var slots: [Dependency: Slot] = [:]
  /// The roots whose registrations each module copies into the app.
  private(set) var included: [Module: [Holder]] = [:]

  private(set) lazy var providersByShortName: [String: [Provider]] = Dictionary(
    grouping: providers, by: \.dependency.shortName)

  init(_ project: Project) {
    symbols = Symbols(project)
    for file in project.allModules.filter(symbols.wiredModules.contains).flatMap(\.files)
    where file.module.package?.isCrosswire != true && !file.isTestAmongAppSources {
      for index in file.facts.members.indices
      where file.facts.members[index].factoryValueType != nil {
        _ = factory(Symbols.Member(file: file, index: index))
      }
      for member in file.facts.members where member.key != nil {
        _ = value(member.name, in: Symbols.Context(file: file, owner: member.owner))
      }
      for fact in file.facts.registrations {
        let context = Symbols.Context(file: file, owner: fact.site.owner)
        guard let target = target(fact.site.receiver, in: context, isRegistering: true) else {
          continue
        }
        providers += dependencies(fact.target, on: target, in: context).map {
          Provider(dependency: $0.dependency, target: target, file: file, fact: fact)
        }
        providers += subclasses(meantBy: fact.target, in: context).map {
          Provider(dependency: $0, target: .uncertain, file: file, fact: fact)
        }
      }
      for fact in file.facts.needs
      where !fact.isPropertyWrapper || fact.isQualified || isOurInjected(in: file) {
        let context = Symbols.Context(file: file, owner: fact.site.owner)
        guard isWorthResolving(fact.target), let target = target(fact.site.receiver, in: context),
          target != .uncertain, subclasses(meantBy: fact.target, in: context).isEmpty
        else { continue }
        for (dependency, isLenient) in dependencies(fact.target, on: target, in: context)
        where !dependency.isUncertain && !mayBeGenericParameter(dependency, in: context) {
          // An optional context asks for the wrapped type, unless the optional itself is registered.
          let isOptional =
            fact.isOptional
            || (isLenient || fact.isPropertyWrapper)
              && dependency.typeAndName?.type.wrappedType != nil
          needs.append(
            Need(
              dependency: dependency, target: target, file: file, fact: fact, isOptional: isOptional
            ))
        }
      }
      included[file.module, default: []] += file.facts.included.compactMap {
        target($0, in: Symbols.Context(file: file, owner: ""))
      }
    }
  }

  private func isWorthResolving(_ reference: Reference) -> Bool {
    guard case .factory(let name) = reference else { return true }
    return !symbols.factories(named: name).isEmpty
  }

  /// In a class, `Self` may be any of these.
  private func subclasses(meantBy reference: Reference, in context: Symbols.Context) -> [Dependency]
  {
    guard case .type("Self", let name) = reference else { return [] }
    return symbols.conformers(to: symbols.type("Self", in: context)).map {
      .type($0.id, name: .init(name))
    }
  }

  /// The parameters of a type from elsewhere are not known, so any unknown name may be one.
  private func mayBeGenericParameter(_ dependency: Dependency, in context: Symbols.Context) -> Bool
  {
    guard let type = dependency.typeAndName?.type, !context.owner.isEmpty,
      symbols.lookUp(context.owner, in: context) == nil,
      target(ofType: context.owner, in: context) == nil
    else { return false }
    return (type.genericArguments + [type]).contains { !$0.contains(":") && !$0.isWellKnownType }
  }

  private func isOurInjected(in file: SourceFile) -> Bool {
    let peers: Set = ["Factory", "FactoryKit", "Resolver", "WeaveDI"]
    return symbols.file(file, sees: "Crosswire")
      && symbols.lookUp("Injected", in: Symbols.Context(file: file, owner: "")) == nil
      && !file.facts.imports.contains { peers.contains($0.module) }
  }

  // MARK: Dependencies

  /// `isLenient`: an optional one may be absent.
  private func dependencies(_ reference: Reference, on target: Holder, in context: Symbols.Context)
    -> [(
      dependency: Dependency, isLenient: Bool
    )]
  {
    func one(_ dependency: Dependency?) -> [(Dependency, Bool)] {
      dependency.map { [($0, false)] } ?? []
    }
    switch reference {
    case .type(let type, let name):
      return one(.type(symbols.type(type, in: context), name: .init(name)))
    case .parameterized(let type, let name):
      return one(.parameterized(symbols.type(type, in: context), name: .init(name)))
    case .collection(let type): return one(.collection(symbols.type(type, in: context)))
    case .key(let key): return one(self.key(symbols.type(key, in: context)))
    case .value(let name): return one(value(name, in: context))
    case .factory(let name): return one(factory(name, on: target, in: context))
    case .keyPath(let name):
      return one(
        accessor(name, in: context) == nil
          ? factory(name, on: target, in: context) : value(name, in: context))
    case .property(let property, let name):
      let member = symbols.members(named: property, of: symbols.type(context.owner, in: context))
        .first { $0.fact.kind == .property }
      return one(
        member.flatMap { member in
          member.fact.type.map { .type(symbols.type($0, in: member.context), name: .init(name)) }
        })
    case .parameter(let callee, let labels, let index, let name):
      let types = parameterTypes(of: callee, labels: labels, in: context)
      guard let index else { return types.map { (.type($0, name: .none), true) } }
      return one(index < types.count ? .type(types[index], name: .init(name)) : nil)
    }
  }

  /// The types that these labels stand for, if only one declaration fits.
  private func parameterTypes(of callee: String, labels: [String]?, in context: Symbols.Context)
    -> [String]
  {
    let name = callee.lastComponent
    let owner =
      callee.contains(".") ? symbols.type(String(callee.dropLast(name.count + 1)), in: context) : ""
    // A bare name means a method before a free function, and a class may inherit its initializers.
    let start =
      owner.isEmpty && !context.owner.isEmpty ? symbols.type(context.owner, in: context) : owner
    let owners =
      [start]
      + symbols.supertypes(of: start).sorted().filter {
        name != "init" || symbols.declaration($0)?.fact.kind == .class
      } + [owner]
    let functions =
      owners.lazy.map {
        self.symbols.members(named: name, of: $0).filter { $0.fact.kind != .property }
      }
      .first { !$0.isEmpty } ?? []
    var signatures = functions.map { member in
      (member.fact.parameters ?? []).map { ($0.label, symbols.type($0.type, in: member.context)) }
    }
    if name == "init", let type = symbols.declaration(owner), type.fact.kind == .struct,
      functions.allSatisfy({ $0.fact.traits.contains(.isInExtension) })
    {
      let stored = type.file.facts.members.filter {
        $0.owner == type.fact.path && $0.traits.contains(.isMemberwise)
      }
      let inside = Symbols.Context(file: type.file, owner: type.fact.path)
      signatures.append(
        stored.map { ($0.name, symbols.type($0.type ?? TypeSpelling.unknown, in: inside)) })
    }
    let fitting = signatures.compactMap { signature -> [String]? in
      guard let labels else { return signature.map(\.1) }
      var rest = signature[...]
      let types = labels.compactMap { label in
        rest = rest.drop { $0.0 != label }
        return rest.popFirst()?.1
      }
      return types.count == labels.count ? types : nil
    }
    return Set(fitting).count == 1 ? fitting[0] : []
  }

  private func nearest(_ members: [Symbols.Member], to file: SourceFile) -> Symbols.Member? {
    let shared = members.filter { !$0.fact.traits.contains(.isPrivate) }
    return members.first { $0.file === file } ?? shared.first { $0.file.module === file.module }
      ?? shared.first {
        $0.fact.traits.contains(.isPublic) && symbols.modules(seenBy: file).contains($0.file.module)
      }
      ?? shared.first {
        symbols.project.uses.reachable(from: [file.module]).contains($0.file.module)
      }
  }

  private func accessor(_ name: String, in context: Symbols.Context) -> Symbols.Member? {
    nearest(
      symbols.members(named: name).filter { $0.fact.owner.lastComponent == "InjectedValues" },
      to: context.file)
  }

  private func value(_ name: String, in context: Symbols.Context) -> Dependency? {
    guard let member = accessor(name, in: context), let key = member.fact.key else { return nil }
    return self.key(
      symbols.type(key, in: member.context),
      valueType: member.fact.type.map { symbols.type($0, in: member.context) })
  }

  private func key(_ id: String, valueType known: String? = nil) -> Dependency {
    let dependency = Dependency.key(id)
    guard slots[dependency]?.valueType.isUncertain ?? true,
      let declaration = symbols.declaration(id)
    else { return dependency }
    let inside = Symbols.Context(file: declaration.file, owner: declaration.fact.path)
    let defaults = ["liveValue", "testValue", "previewValue"].flatMap {
      symbols.members(named: $0, of: id)
    }
    let written = symbols.lookUp(declaration.fact.path + ".Value", in: inside).map { _ in
      symbols.type("Value", in: inside)
    }
    let valueType =
      written ?? known.flatMap { $0.isUncertain ? nil : $0 }
      ?? defaults.lazy.compactMap { member in
        member.fact.type.map { self.symbols.type($0, in: member.context) }
      }.first
    let protocols = symbols.supertypes(of: id)
    let isPromise = protocols.contains("PromisedKey") && !protocols.contains("InjectedKey")
    slots[dependency] = Slot(
      dependency: dependency, valueType: valueType ?? TypeSpelling.unknown,
      location: declaration.location, module: declaration.file.module,
      isPromise: isPromise, isOptionalPromise: false,
      defaultSource: defaults.first { $0.fact.name == "liveValue" },
      followed: valueType.flatMap(followed))
    return dependency
  }

  private func factory(_ name: String, on target: Holder, in context: Symbols.Context)
    -> Dependency?
  {
    let some = Dependency.factory(context.file.module, TypeSpelling.unknown)
    guard name != TypeSpelling.unknown else { return some }
    let named = symbols.factories(named: name)
    let own = named.filter { self.target(ofType: $0.fact.owner, in: $0.context) == target }
    guard let member = nearest(own, to: context.file) ?? nearest(named, to: context.file) else {
      return nil
    }
    // Elsewhere than in a container, the property holds a factory that was declared in one.
    return factory(member) ?? (symbols.file(member.file, sees: "Crosswire") ? some : nil)
  }

  private func factory(_ member: Symbols.Member) -> Dependency? {
    guard let text = member.fact.factoryValueType,
      let container = target(ofType: member.fact.owner, in: member.context), container != .uncertain
    else { return nil }
    let dependency = Dependency.factory(
      member.file.module,
      container == .app ? member.fact.name : "\(member.fact.owner).\(member.fact.name)")
    guard slots[dependency] == nil else { return dependency }
    let type = symbols.type(text, in: member.context)
    let isPromised = member.fact.traits.contains(.isPromise)
    let isPromise = isPromised && type.wrappedType == nil
    slots[dependency] = Slot(
      dependency: dependency, valueType: type, location: member.location,
      module: member.file.module, isPromise: isPromise,
      isOptionalPromise: !isPromise && (isPromised || member.fact.traits.contains(.defaultsToNil)),
      defaultSource: member,
      followed: isPromise && member.fact.type?.contains("ParameterFactory<") != true
        ? followed(type) : nil)
    return dependency
  }

  /// A type from outside the project may be a protocol, so it counts as one unless it is well known.
  private func followed(_ type: String) -> Dependency? {
    let isForeign = symbols.declaration(type) == nil && !type.isWellKnownType && !type.isUncertain
    return symbols.isProtocol(type) || isForeign ? .type(type, name: .none) : nil
  }
}

extension String {
  fileprivate var isWellKnownType: Bool {
    [
      "String", "Int", "Double", "Bool", "URL", "Date", "Data", "UUID", "Array", "Dictionary",
      "Set", "Optional",
    ].contains(withoutGenericArguments)
  }
}

extension SourceFile {
  /// The folder of an Xcode app often holds its tests too.
  fileprivate var isTestAmongAppSources: Bool {
    module.target.kind == .app
      && facts.imports.contains { ["XCTest", "Testing"].contains($0.module) }
  }
}
