// Asking about, dropping and removing a single dependency. Keys and factories have their own forms.
extension Container {
  /// Whether this container or an ancestor registers `type`. Nothing is built. A factory that takes
  /// an argument does not count, since a plain resolve cannot use it.
  ///
  /// ```swift
  /// if !container.isRegistered(Mailer.self) { container.register(Mailer.self) { SMTPMailer() } }
  /// ```
  public final func isRegistered(_ type: Any.Type, name: String? = nil) -> Bool {
    isRegistered(Read(DependencyID(type, name: name)))
      || optionalType(type).map { isRegistered($0.wrappedType, name: name) } == true
  }

  /// Drops the value of `type` that this container and its children have cached, and the cached
  /// values built from it. The registration stays.
  ///
  /// ```swift
  /// container.resetCache(Mailer.self)
  /// ```
  public final func resetCache(_ type: Any.Type, name: String? = nil) {
    dropValues(of: DependencyID(type, name: name))
    let layer = acting.layer
    let takingArguments = Engine.locked {
      Chain(from: layer, stage: nil).layers.flatMap { $0.takingArguments(type, name: name) }
    }
    for id in takingArguments { dropValues(of: id) }
    if let optional = optionalType(type), !isRegistered(Read(DependencyID(type, name: name))) {
      resetCache(optional.wrappedType, name: name)
    }
  }

  /// Removes this container's registrations and decorators of `type`, and the cached values built
  /// from them. An ancestor's registration then shows again.
  ///
  /// ```swift
  /// container.unregister(User.self)
  /// ```
  public final func unregister(_ type: Any.Type, name: String? = nil) {
    forget(DependencyID(type, name: name))
    let layer = acting.layer
    for id in Engine.locked({ layer.takingArguments(type, name: name) }) { forget(id) }
  }

  /// Inside a factory, asking counts as use.
  final func isRegistered(_ read: Read) -> Bool {
    let caller = Caller(asking: self)
    caller.container.prepareRoot()
    return Engine.locked {
      let chain = caller.chain
      caller.build?.recorder?.record(Input(read: read, source: nil), by: chain)
      return chain.contains { $0.ends(read) }
    }
  }

  final func dropValues(of id: DependencyID) { changeLayers { $0.dropValues(of: id, &$1) } }

  /// The value may be that of the protocol which it follows.
  final func dropValues(of read: Read) {
    changeLayers { layer, change in
      layer.dropValues(of: read.id, &change)
      guard let followed = read.followed,
        let holder = Chain(from: layer, stage: nil).first(where: { $0.ends(read) }),
        holder.providers[read.id] == nil
      else { return }
      layer.dropValues(of: followed, &change)
    }
  }
}

extension Layer {
  fileprivate func takingArguments(_ type: Any.Type, name: String?) -> [DependencyID] {
    factories(takingArgumentsFor: type, name: name).map(\.id)
  }

  /// The caller holds the engine lock.
  func factories(takingArgumentsFor type: Any.Type, name: String?) -> [Registration] {
    providers.values.filter {
      $0.id.style == .argument && $0.label.valueType == type && $0.label.property == nil
        && $0.label.name == name
    }
  }
}
