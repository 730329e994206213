/// Swinject, with SwinjectAutoregistration and SwinjectStoryboard. A key is a type, a name and a count
/// of arguments, and a resolve gives nil where there is none.
struct SwinjectDialect: Dialect {
  private static let container = "Swinject.Container"
  private static let resolver = "Swinject.Resolver"

  let library: Library = Library(
    name: "Swinject", modules: ["Swinject", "SwinjectAutoregistration", "SwinjectStoryboard"],
    marker: "ServiceEntry",
    types: ["Container": container, "Resolver": resolver],
    members: [
      "Assembler.resolver": resolver, "\(container).synchronize": resolver,
      "SwinjectStoryboard.defaultContainer": container,
    ],
    vocabulary: Vocabulary(
      names: [
        "resolve", "implements", "forward", "initCompleted", "storyboardInitCompleted",
        "autoregister", "~>",
      ], builders: ["register"]),
    moduleProtocols: ["Assembly"], plainSupertypes: [container],
    entryPoints: ["SwinjectStoryboard.setup"],
    advice: Library.Advice(
      loading: "give %() to the app's Assembler",
      breakingCycle: "set one of them as a property in '.initCompleted', which runs later",
      tellingApart: "give one a 'name:'"))

  func read(_ call: Call) -> [Meaning]? {
    guard call.fact.form == .call else { return nil }
    switch call.name {
    case "register", "autoregister": return readRegistration(call)
    case "implements":
      return readForwarding(call, to: call.root(named: ["register", "autoregister"]))
    case "forward":
      guard let entry = call.arguments[label: "to"], receiver(of: call) != nil else { return nil }
      return readForwarding(
        call, to: call.frame.root(of: entry, named: ["register", "autoregister"]))
    case "resolve", "~>": return readResolve(call)
    default: return nil
    }
  }

  func type(ofParameter index: Int, of call: Call) -> String? {
    switch (call.name, index) {
    case ("register", 0): call.metatype != nil && receiver(of: call) != nil ? Self.resolver : nil
    case ("initCompleted", 0), ("storyboardInitCompleted", 0): Self.resolver
    case ("initCompleted", 1): call.root(named: ["register", "autoregister"])?.metatype
    case ("storyboardInitCompleted", 1): call.metatype
    default: nil
    }
  }

  func registration(of dependency: Dependency, slot: Slot?, value: String) -> String {
    let parameters = ["_"] + (0..<(dependency.argumentCount ?? 0)).map { "argument\($0 + 1)" }
    let name = dependency.name.source.map { ", name: \($0)" } ?? ""
    return
      "container.register(\(dependency.metatype)\(name)) { \(parameters.joined(separator: ", ")) in \(value) }"
  }

  private func receiver(of call: Call) -> Call.Receiver? {
    call.receiver(among: [Self.container, Self.resolver])
  }

  private func dependency(_ type: String, of call: Call, argumentCount: Int?) -> Dependency {
    Dependency(
      kind: .type, id: type, library: library.name,
      name: call.frame.name(call.arguments[label: "name"]), argumentCount: argumentCount)
  }

  private func readRegistration(_ call: Call) -> [Meaning]? {
    guard let type = call.namedType, let base = call.base,
      call.has(only: ["_", "name", "factory", "initializer", "argument", "arguments"]),
      let factory = call.function("factory", "initializer")
    else { return nil }
    // A fetched package may wrap a container in a type of its own.
    let isForeign =
      base != .own && !call.frame.likelyType(of: base).contains(":") && call.metatype != nil
      && call.arguments.trailingClosure != nil
    guard let receiver = receiver(of: call) ?? (isForeign ? .doubtful : nil) else { return nil }
    let isAutomatic = call.name == "autoregister"
    let count =
      isAutomatic
      ? call.passedArguments.count : call.frame.parameterCount(of: factory).map { max($0 - 1, 0) }
    var provider = call.provider(
      dependency(type, of: call, argumentCount: count), self, factory: factory, receiver: receiver)
    provider.container = call.container
    guard isAutomatic else { return [.provides(provider)] }
    // An argument takes the place of each parameter that it can be cast to.
    let given = call.passedArguments.map { call.frame.metatype($0) ?? TypeSpelling.unknown }
    let wanted = (call.frame.parameterTypes(of: factory, owner: type) ?? []).filter { parameter in
      !given.contains {
        $0.isUncertain || $0.unwrapped == parameter.unwrapped
          || call.frame.symbols.supertypes(of: $0).contains(parameter.unwrapped)
      }
    }
    return [.provides(provider)]
      + wanted.map { type in
        var need = call.need(
          Dependency(kind: .type, id: Self.unwrapping(type, call), library: library.name), self,
          receiver: receiver)
        (need.place.builder, need.isEager) = (
          provider.builder, need.dependency.id == type && type.wrappedType == nil
        )
        if type.wrappedType != nil { need.absence = .isHandled }
        return .needs(need)
      }
  }

  /// The other types go to the same factory, with the same arguments.
  private func readForwarding(_ call: Call, to entry: Call?) -> [Meaning]? {
    let types = call.arguments.filter { $0.label == "_" }.compactMap {
      call.frame.metatype($0.value)
    }
    var original: Provider?
    if let entry {
      guard case .provides(let found) = readRegistration(entry)?.first else { return nil }
      original = found
    } else if call.frame.dialects.first?.library.name != library.name {
      return nil
    }
    return types.map { type in
      // After a team's own helper, the arguments are not known, and are most often none.
      var provider = call.provider(
        dependency(type, of: call, argumentCount: original.map(\.dependency.argumentCount) ?? 0),
        self, factory: nil)
      provider.forward(to: original)
      return .provides(provider)
    }
  }

  private func readResolve(_ call: Call) -> [Meaning]? {
    let isOperator = call.name == "~>"
    guard call.has(only: ["_", "service", "name", "argument", "arguments"]),
      call.arguments.trailingClosure == nil,
      let receiver = receiver(of: call),
      let type = call.arguments.first.map({ call.frame.metatype($0.value) })
        ?? (isOperator ? call.expectedType : nil)
    else { return nil }
    // A team's own resolver hands each call on, and its callers are read as Swinject's.
    let symbols = call.frame.symbols
    if type.isOpen, call.place.member?.fact.name == "resolve",
      symbols.supertypes(of: call.frame.ownType).contains(Self.resolver)
    {
      return []
    }
    var count = call.passedArguments.count
    if isOperator, count == 1, case .list(let tuple) = call.arguments[label: "arguments"] {
      count = tuple.count
    }
    let dependency = dependency(Self.unwrapping(type, call), of: call, argumentCount: count)
    var need = call.need(dependency, self, receiver: receiver)
    need.absence =
      type.wrappedType != nil ? .isHandled : need.isForced || isOperator ? .stops : .isSilent
    need.isEager = need.isEager && need.absence == .stops && dependency.id == type
    return [.needs(need)]
  }

  /// `Lazy<T>` and `Provider<T>` are made from the registration of `T`.
  private static func unwrapping(_ type: String, _ call: Call) -> String {
    ["Lazy", "Provider"].contains(type.withoutGenericArguments)
      ? type.genericArguments.first ?? TypeSpelling.unknown : type
  }
}

extension Call {
  /// Those from `argument:` or `arguments:` on.
  fileprivate var passedArguments: [Value] {
    arguments.drop { !$0.label.hasPrefix("argument") }.prefix {
      $0.label == "_" || $0.label.hasPrefix("argument")
    }.map(\.value)
  }
}
