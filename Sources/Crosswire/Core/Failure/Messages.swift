/// One resolve on the way to a failure.
struct PathStep {
  let label: Label
  let site: CallSite
}

extension Build {
  /// The resolves in progress, outermost first.
  static func path(to innermost: Build?) -> [PathStep] {
    var (steps, next) = ([PathStep](), innermost)
    while let build = next {
      if build.startsStep { steps.append(PathStep(label: build.label, site: build.site)) }
      next = build.parent
    }
    return (ThreadRecord.current.observer?.path ?? []) + steps.reversed()
  }

  @inline(never)
  final func failure(wrapping error: any Error) -> any Error {
    Trace.end(self, .failed)
    if error is ResolutionError { return error }
    return ResolutionError(
      .factoryThrew, of: label, at: site, path: Build.path(to: self), underlying: error)
  }
}

// Nothing here is on a fast path.
extension Request {
  /// The resolves in progress, ending in this one.
  func path(_ caller: Caller) -> [PathStep] {
    Build.path(to: caller.build) + (startsStep ? [PathStep(label: label, site: site)] : [])
  }

  @inline(never)
  func failure(_ code: ResolutionError.Code, _ caller: Caller, path: [PathStep]? = nil) -> Step {
    .failure(error(code, caller, path: path), site)
  }

  func error(_ code: ResolutionError.Code, _ caller: Caller, path: [PathStep]?) -> ResolutionError {
    ResolutionError(
      code, of: label, at: site, path: path ?? self.path(caller),
      nearMisses: code == .unregistered ? nearMisses(caller) : [], culprit: culprit(code, caller))
  }

  /// The scope that is closed, or the singleton that would outlive one.
  private func culprit(_ code: ResolutionError.Code, _ caller: Caller) -> String? {
    if code == .captiveDependency { return caller.singleton?.label.description }
    guard code == .scopeNotOpen else { return nil }
    return Engine.locked { provider(along: caller.chain)?.registration?.details?.scope }?
      .description
  }

  private func nearMisses(_ caller: Caller) -> [String] {
    let (registrations, context) = Engine.locked {
      (caller.chain.layers.flatMap(\.registrations), caller.container.layer.root.context)
    }
    var misses: [String] = []
    for registration in registrations {
      if let miss = nearMiss(registration), !misses.contains(miss) { misses.append(miss) }
    }
    misses = Array(misses.inOrder(by: <).prefix(5))
    if defaults?.double(for: .test) ?? defaults?.double(for: .preview) != nil, context == .live {
      misses.append("it has a test or preview default, which a live process never uses")
    }
    return misses
  }

  private func nearMiss(_ registration: Registration) -> String? {
    let (type, place) = (registration.label.valueType, registration.site.text)
    let (name, wanted) = (typeName(type), typeName(label.valueType))
    let plain = "'\(registration.label.description)' is registered at \(place)"
    if type == label.valueType {
      return switch registration.role {
      case .decorator: "'\(registration.label.description)' is only decorated, at \(place)"
      case .contribution: "'\(name)' is contributed at \(place), which only resolveAll sees"
      default: plain
      }
    }
    if name == wanted {
      return
        "'\(_typeName(type))' is registered at \(place), but '\(_typeName(label.valueType))' was asked for"
    }
    return name == "Optional<\(wanted)>" || wanted == "Optional<\(name)>" ? plain : nil
  }
}

extension ResolutionError {
  fileprivate init(
    _ code: Code, of label: Label, at site: CallSite, path: [PathStep], nearMisses: [String] = [],
    culprit: String? = nil, underlying: (any Error)? = nil
  ) {
    let names = path.map(\.label.description)
    let (summary, fix) = Self.wording(
      code, label, "'\(names.last ?? label.description)'",
      culprit ?? underlying.map { "\($0)" } ?? "")
    var lines = ["Crosswire: \(summary)"]
    if names.count > 1 {
      var shown = names
      if code == .tooDeep, names.count > 7 { shown[3..<(names.count - 3)] = ["..."] }
      lines.append("path: " + shown.joined(separator: " -> "))
    }
    lines.append("asked for at: " + site.text)
    if let first = path.first, first.site.text != site.text {
      lines.append("starting from: " + first.site.text)
    }
    for miss in nearMisses { lines.append("near miss: " + miss) }
    lines.append("to fix: " + fix)
    let loopStart = names.dropLast().lastIndex { $0 == names.last } ?? 0
    let loop = Array(names.dropFirst(loopStart + 1)).inOrder(by: <).joined(separator: " ")
    self.init(
      code: code, path: names, underlyingError: underlying,
      description: lines.joined(separator: "\n  "), failedID: label.id,
      cause: code.description + " " + (code == .cycle ? loop : String(describing: label.id)))
  }

  private static func wording(
    _ code: Code, _ label: Label, _ subject: String, _ culprit: String
  ) -> (summary: String, fix: String) {
    switch code {
    case .unregistered:
      let isPromise = label.id.style == .key || label.property != nil
      return (
        isPromise ? "nothing keeps the promise \(subject)." : "nothing registers \(subject).",
        label.registrationSample
      )
    case .cycle:
      return (
        "building \(subject) needs \(subject) itself.",
        "make one of them take the next through an @Injected property, which resolves later"
      )
    case .tooDeep:
      return (
        "the chain of dependencies to \(subject) is longer than \(String(Build.depthLimit)), or than the stack allows.",
        "end the recursion, or break the chain with an @Injected property"
      )
    case .wrongIsolation:
      let hop = label.id.style == .type ? ", or with 'try await container.resolveAsync'" : ""
      return (
        "\(subject) must be built on the main actor, and this thread is not on it.",
        "resolve it on the main actor first" + hop
      )
    case .notBuiltYet:
      return (
        "\(subject) has an async factory, and is not built yet.",
        "first call 'try await container.resolveAsync(\(typeName(label.valueType)).self)'"
      )
    case .scopeNotOpen:
      return (
        "\(subject) belongs to the scope '\(culprit)', which is not open.",
        "first call 'container.open(.\(culprit))', or resolve it inside 'withScope'"
      )
    case .captiveDependency:
      return (
        "the singleton '\(culprit)' would keep \(subject) after its scope has closed.",
        "make '\(culprit)' cached, or give it an @Injected property, which resolves at each read"
      )
    default:
      return (
        "the factory of \(subject) threw: " + culprit,
        "handle the error in the factory, or resolve with 'tryResolve'"
      )
    }
  }
}

extension Array {
  /// `sorted(by:)` with one copy of the algorithm for all element types, which keeps the library
  /// small. Nothing that is sorted is on a fast path.
  @inline(never) @_semantics("optimize.sil.specialize.generic.never")
  func inOrder(by precedes: (Element, Element) -> Bool) -> [Element] { sorted(by: precedes) }
}
