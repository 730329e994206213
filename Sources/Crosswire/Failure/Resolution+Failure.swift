// The wording of a failed resolve. Nothing here is on a fast path, or holds the lock on entry.
extension Resolution {
  @inline(never)
  func failure(
    _ code: ResolutionError.Code, path: [PathStep]? = nil, underlying: (any Error)? = nil
  ) -> ResolutionError {
    let path = path ?? self.path
    let request = request.pointee
    let names = path.map(\.label.description)
    let cycle = Set(names.dropLast().reversed().prefix { $0 != names.last } + names.suffix(1))
    let (summary, mend) = wording(
      code, subject: "'\(names.last ?? request.label.description)'", underlying)
    var lines = ["Crosswire: \(summary)"]
    if names.count > 1 {
      let shown =
        code == .tooDeep && names.count > 7
        ? Array(names[..<3]) + ["..."] + Array(names[(names.count - 3)...]) : names
      lines.append("path: \(shown.joined(separator: " -> "))")
    }
    lines.append("asked for at: \(request.site.text)")
    if let first = path.first, first.site.text != request.site.text {
      lines.append("starting from: \(first.site.text)")
    }
    if code == .unregistered { lines += nearMisses.map { "near miss: \($0)" } }
    lines.append("to mend: \(mend)")
    return ResolutionError(
      code: code, path: names, underlyingError: underlying,
      description: lines.joined(separator: "\n  "), failedID: request.read.id,
      cause: "\(code) \(code == .cycle ? "\(cycle.sorted())" : "\(request.read.id)")")
  }

  @inline(never)
  func failure(wrapping error: any Error) -> ResolutionError {
    error as? ResolutionError ?? failure(.factoryThrew, underlying: error)
  }

  private func wording(
    _ code: ResolutionError.Code, subject: String, _ underlying: (any Error)?
  ) -> (summary: String, mend: String) {
    switch code {
    case .unregistered:
      let isPromise = [.key, .factory].contains(request.pointee.read.id.style)
      return (
        isPromise ? "nothing keeps the promise \(subject)." : "nothing registers \(subject).",
        request.pointee.label.registrationSample
      )
    case .cycle:
      return (
        "building \(subject) needs \(subject) itself.",
        "make one of them take the next through an @Injected property, which resolves later"
      )
    case .tooDeep:
      return (
        "the chain of dependencies to \(subject) is longer than \(Build.depthLimit), or than the stack allows.",
        "end the recursion, or break the chain with an @Injected property"
      )
    case .wrongIsolation:
      let hop =
        request.pointee.read.id.style == .type ? ", or with 'try await container.resolveAsync'" : ""
      return (
        "\(subject) must be built on the main actor, and this thread is not on it.",
        "resolve it on the main actor first\(hop)"
      )
    case .notBuiltYet:
      return (
        "\(subject) has an async factory, and is not built yet.",
        "first call 'try await container.resolveAsync(\(request.pointee.valueType).self)'"
      )
    default:
      return (
        "the factory of \(subject) threw: \(underlying.map { "\($0)" } ?? "an error")",
        "handle the error in the factory, or resolve with 'tryResolve'"
      )
    }
  }

  private var nearMisses: [String] {
    let request = request.pointee
    let wanted = "\(request.valueType)"
    let registrations = EngineLock.hold { chain.flatMap(\.registrations) }
    var misses = registrations.compactMap { registration -> String? in
      let (type, place) = (registration.valueType, registration.site.text)
      if type == request.valueType {
        return switch registration.role {
        case .decorator: "'\(registration.label)' is only decorated, at \(place)"
        case .contribution: "'\(type)' is contributed at \(place), which only resolveAll sees"
        default: "'\(registration.label)' is registered at \(place)"
        }
      }
      if "\(type)" == wanted {
        return
          "'\(String(reflecting: type))' is registered at \(place), but '\(String(reflecting: request.valueType))' was asked for"
      }
      let differsByOptional = "\(type)" == "Optional<\(wanted)>" || wanted == "Optional<\(type)>"
      return differsByOptional ? "'\(registration.label)' is registered at \(place)" : nil
    }
    misses = Array(Set(misses).sorted().prefix(5))
    if let defaults = request.defaults?.pointee, request.read.id.style != .key,
      container.context == .live,
      defaults.test != nil || defaults.preview != nil
    {
      misses.append("it has a test or preview default, which a live process never uses")
    }
    return misses
  }

  var liveValueMessage: String {
    """
    Crosswire: this test reached the live value of '\(request.pointee.label)'.
      asked for at: \(request.pointee.site.text)
      to mend: declare a test default, or override it: \(request.pointee.label.registrationSample)
    """
  }
}

extension Label {
  fileprivate var registrationSample: String {
    func named(_ name: String?) -> String { name.map { ", name: \($0.debugDescription)" } ?? "" }
    func spelled(_ type: Any.Type) -> String {
      let name = "\(type)"
      return name.contains(" ") && !name.hasSuffix(">") || name.hasPrefix("any ")
        ? "(\(name))" : name
    }
    return switch self {
    case .type(let type, let name):
      "container.register(\(spelled(type)).self\(named(name))) { ... }"
    case .argument(let type, let argument, let name):
      "container.register(\(spelled(type)).self\(named(name)), argument: \(spelled(argument)).self) { container, argument in ... }"
    case .key(let key): "container.register(key: \(key).self) { ... }"
    case .factory(let property): "container.\(property).register { ... }"
    case .contribution(let type): "container.contribute(\(spelled(type)).self) { ... }"
    }
  }
}
