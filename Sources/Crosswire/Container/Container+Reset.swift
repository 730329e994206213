extension Container {
  /// Which defaults keys and factories use.
  ///
  /// ```swift
  /// container.context = .preview
  /// ```
  ///
  /// It belongs to the root, so setting it on a child sets it for the whole family. A change evicts the
  /// values built from the old defaults.
  public final var context: InjectionContext {
    get { Engine.locked { [node = acting.node] in node.family.context } }
    set {
      let container = acting
      Engine.locked {
        guard exchange(&container.node.family.context, with: newValue) != newValue else { return }
        container.chain.root.removeDefaults()
      }
    }
  }

  /// Ends the container's scopes, modules and values, and leaves it empty for further use.
  ///
  /// ```swift
  /// container.reset()
  /// ```
  ///
  /// It returns at once, and the modules stop and the teardowns run in the background. To wait for them,
  /// call ``shutdown(timeLimit:)`` instead.
  public final func reset() {
    let container = acting
    Engine.locked {
      container.node.passGate()
      container.endStore(restarting: true)
    }
    container.didReset()
  }

  final func didReset() {
    guard kind != .anchor else { return }
    let (observer, isIncluded) = Engine.locked { (node.observer, !node.hosts.isEmpty) }
    observer?.forget()
    // Those who include it would not think to.
    if isIncluded { runAutoRegister() }
  }

  /// Evicts the values that this container and its scopes keep, singletons too, and those built from
  /// them. The registrations and the event bus stay.
  ///
  /// ```swift
  /// container.resetCaches()
  /// ```
  public final func resetCaches() {
    change { store in
      let values = store.withScopes.flatMap(\.ownEntries)
      store.evict(values.filter { $0.registration?.isLasting == false })
      store.evictFromHosts(declaredBy: declaringType)
    }
  }

  /// Makes the registrations of `other` part of this container, now and whenever they change.
  ///
  /// ```swift
  /// Container.shared.include(Payments.shared)
  /// ```
  ///
  /// A container counts once, however often it is reached. From then on the two share their values, and
  /// the factories of `other` see this container's services and scopes.
  public final func include(_ other: Container) {
    let source = other.acting
    source.change { _ in }
    change { store in store.journaling { store.include(source) } }
  }
}

/// Another name for ``Container``, for a file that imports another `Container`.
///
/// ```swift
/// DIContainer.shared.register(Mailer.self) { SMTPMailer() }
/// ```
public typealias DIContainer = Container
