// The wording of each failure.
extension ResolutionError {
  init(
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
        "the chain of dependencies to \(subject) is longer than \(String(PathStep.limit)), or than the stack allows.",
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
