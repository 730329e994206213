// What the test kit needs from the engine.
extension Container {
  /// A root that runs `autoRegister()`, as the process's root does.
  package static func freshRoot() -> Container {
    let root = Container()
    root.layer.preparation = .pending
    return root
  }

  /// A fresh root under which modules' own containers are fresh too, until `endTest()`.
  package static func freshRoot(forTestIn module: String) -> Container {
    let root = freshRoot()
    root.layer.test = TestRoots(module: module)
    return root
  }

  /// Frees the values even if a registered closure or instance holds the container.
  package final func endTest() {
    layer.test?.end { $0.reset() }
    reset()
  }

  /// A fresh root with the preview context and this root's registrations. Preview values outrank
  /// those, as they do what `autoRegister()` registers.
  package final func previewRoot() -> Container {
    prepareRoot()
    let preview = Container.freshRoot()
    preview.layer.context = .preview
    preview.prepareRoot()
    let layer = acting.layer.root
    Engine.change { change in
      preview.layer.defaultLifetime = layer.defaultLifetime
      for registration in layer.wiring where !registration.isAutomatic {
        let copy = registration.copy()
        copy.isAutomatic = true
        if copy.role != .provider { copy.requiredDetails.order = Serial.next() }
        preview.layer.add(copy, &change)
      }
    }
    return preview
  }

  package final func failOnLiveValues() {
    Engine.change { change in
      layer.root.failOnLiveValues()
      change.outdate(layer.root)
    }
  }

  /// A child that builds every value anew and leaves nothing behind in its ancestors.
  package final func sandbox(launchingTasksWith launchTask: TaskLauncher?) -> Container {
    let child = Container(parent: self)
    child.layer.isSandbox = true
    child.layer.requiredExtras.launchTask = launchTask
    return child
  }

  /// Builds the value of one registration.
  package struct Trial: Sendable {
    fileprivate let stored: StoredRequest
    package let isAsync: Bool

    package func run(in container: Container) throws {
      _ = try stored.request.step(in: container).erasedValue(of: stored.request.label.valueType)
    }

    package nonisolated(nonsending) func runAsync(in container: Container) async throws {
      _ = try await stored.request.valueAsync(in: container)
    }
  }

  /// One trial for each registration in force that takes no argument, sorted by name.
  package final var trials: [Trial] {
    prepareRoot()
    var (trials, seen) = ([(name: String, trial: Trial)](), Set<DependencyID>())
    let layer = acting.layer
    Engine.locked {
      let chain = Chain(from: layer, stage: nil)
      for holder in chain.layers {
        for registration in holder.wiring {
          let id = registration.id
          // The default that a key's or factory's decorator may wrap is known only to its readers.
          let lacksDefault = registration.role == .decorator && id.style != .type
          guard id.style != .argument, !lacksDefault,
            registration.role == .contribution || seen.insert(id).inserted
          else { continue }
          var request = Request(registration.label, at: registration.site)
          if registration.role == .contribution {
            request.detour = Request.Detour(contribution: (registration, holder))
          }
          let isAsync = request.provider(along: chain)?.registration?.isAsync == true
          let name = request.label.description + "\0" + request.site.text
          trials.append((name, Trial(stored: StoredRequest(request), isAsync: isAsync)))
        }
      }
    }
    return trials.inOrder { $0.name < $1.name }.map(\.trial)
  }
}
