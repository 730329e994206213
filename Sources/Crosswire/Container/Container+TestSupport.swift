// What the test kit needs from the engine.
extension Container {
  /// A root that runs `autoRegister()`, as the process's root does.
  package static func freshRoot() -> Container {
    let root = Container()
    root.enableAutoRegistration()
    return root
  }

  package final func failOnLiveValues() {
    EngineLock.hold {
      let extras = layer.root.requiredExtras
      extras.reportedLiveValues = extras.reportedLiveValues ?? []
      layer.root.reopenToReaders()
    }
  }

  /// A child that builds every value anew and leaves nothing behind in its ancestors.
  package final func sandbox(launchingTasksWith launchTask: TaskLauncher?) -> Container {
    let child = Container(parent: self)
    EngineLock.hold {
      child.layer.requiredExtras.isSandbox = true
      child.layer.requiredExtras.launchTask = launchTask
      child.layer.reopenToReaders()
    }
    return child
  }

  /// Builds the value of one registration.
  package struct Trial: @unchecked Sendable {
    // Never changed, and it points at nothing on a stack.
    fileprivate let request: Request
    package let isAsync: Bool

    package func run(in container: Container) throws {
      _ = try Job(request, from: container).erasedValue()
    }

    package nonisolated(nonsending) func runAsync(in container: Container) async throws {
      _ = try await AsyncResolution(request: request, container: container).value()
    }
  }

  /// One trial for each registration in force that takes no argument, sorted by name.
  package final var trials: [Trial] {
    prepareRoot()
    var seen: Set<DependencyID> = []
    let found = EngineLock.hold {
      Chain(from: layer, stage: nil).flatMap { layer in layer.registrations.map { ($0, layer) } }
    }
    let trials = found.compactMap { registration, holder -> Trial? in
      let id = registration.id
      // The default that a key's or factory's decorator may wrap is known only to its readers.
      let lacksDefault = registration.role == .decorator && id.style != .type
      guard id.style != .argument, !lacksDefault,
        registration.role == .contribution || seen.insert(id).inserted
      else { return nil }
      var request = Request(
        Read(id), registration.label, of: registration.valueType, at: registration.site)
      if registration.role == .contribution {
        request.target = .contribution(registration, holder: holder)
      }
      return Trial(
        request: request,
        isAsync: found.first { $0.0.id == id && $0.0.role == .provider }?.0.isAsync == true)
    }
    return trials.sorted {
      ($0.request.label.description, $0.request.site.text) < (
        $1.request.label.description, $1.request.site.text
      )
    }
  }
}
