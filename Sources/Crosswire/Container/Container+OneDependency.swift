// Asking about, evicting and removing a single dependency. Keys and factories have their own forms.
extension Container {
  /// Whether this container or an ancestor registers `type`. Nothing is built.
  ///
  /// ```swift
  /// if !container.isRegistered(Mailer.self) { container.register(Mailer.self) { SMTPMailer() } }
  /// ```
  ///
  /// A factory that takes an argument does not count, since a plain resolve cannot use it.
  public final func isRegistered(_ type: Any.Type, name: String? = nil) -> Bool {
    isRegistered(Read(DependencyID(type, name: name)))
      || optionalType(type).map { isRegistered($0.wrappedType, name: name) } == true
  }

  /// Evicts the value of `type` that this container and its children keep, and the cached values built
  /// from it. The registration stays.
  ///
  /// ```swift
  /// container.resetCache(Mailer.self)
  /// ```
  public final func resetCache(_ type: Any.Type, name: String? = nil) {
    let read = Read(DependencyID(type, name: name))
    let others = withCaller { $0.chain.flatMap { $0.argumentFactories(of: type, name: name) } }
    for read in [read] + others.map({ Read($0.id) }) { evictValues(of: read) }
    if let optional = optionalType(type), !isRegistered(read) {
      resetCache(optional.wrappedType, name: name)
    }
  }

  /// Removes this container's registrations and decorators of `type`, and evicts the values built from
  /// them. An ancestor's registration then shows again.
  ///
  /// ```swift
  /// container.unregister(User.self)
  /// ```
  public final func unregister(_ type: Any.Type, name: String? = nil) {
    let id = DependencyID(type, name: name)
    change(of: id) { $0.remove($0.registrations(id) + $0.argumentFactories(of: type, name: name)) }
  }

  /// The value may be that of the protocol which it follows.
  final func evictValues(of read: Read) {
    change { own in
      for store in [own] + own.outermostHosts() {
        let provider = store.visibleChain.compactMap { $0.provider(for: read) }.first
        for id in Set([read.id, provider?.id ?? read.id]) { store.evictValues(of: id) }
      }
    }
  }

  /// Removes what this container registers under `id`, and evicts its value of the default.
  final func forget(_ id: DependencyID) {
    change(of: id) { $0.remove($0.registrations(id)) }
    evictValues(of: Read(id))
  }
}
