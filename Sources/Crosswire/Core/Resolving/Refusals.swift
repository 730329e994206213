// The facts that a failure reports. Nothing here is on a fast path.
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
      let full = [type, label.valueType].map { typeName($0, qualified: true) }
      return "'\(full[0])' is registered at \(place), but '\(full[1])' was asked for"
    }
    return name == "Optional<\(wanted)>" || wanted == "Optional<\(name)>" ? plain : nil
  }
}
