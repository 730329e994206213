import Crosswire

// What the views keep for as long as their identity lasts. None of it needs SwiftUI, so it is tested
// on every platform. Only the main thread uses it.

/// A value that is resolved on first use, in the container that the view has then.
struct ResolvedOnce<Value> {
  private var value: Value?

  mutating func get(in container: Container, _ resolve: () -> Value) -> Value {
    let value = value ?? container.withCurrent(resolve)
    self.value = .some(value)
    return value
  }
}

/// The container that a view makes for its subtree.
final class SubtreeContainer {
  private var made: (parent: Container, own: Container, scope: ContainerScope?)?

  deinit { end() }

  /// A child with these overrides and this scope open. It is made anew only for another parent or scope.
  func child(
    of parent: Container, opening scope: ContainerScope? = nil,
    overrides: (inout InjectedValues) -> Void = { _ in }
  ) -> Container {
    container(for: parent, scope, overrides) { Container(parent: parent) }
  }

  /// A root that shares no value with `app` or with any other preview.
  func preview(of app: Container, overrides: (inout InjectedValues) -> Void) -> Container {
    container(for: app, nil, overrides, make: app.previewRoot)
  }

  private func container(
    for parent: Container, _ scope: ContainerScope?, _ overrides: (inout InjectedValues) -> Void,
    make: () -> Container
  ) -> Container {
    if let made, made.parent === parent, made.scope == scope { return made.own }
    end()
    // What the views resolve through the scope's own container goes on seeing the scope once it has closed.
    let own = scope.map { make().open($0) } ?? make()
    var values = own.values
    own.withCurrent { overrides(&values) }
    made = (parent, own, scope)
    return own
  }

  private func end() {
    if let made, let scope = made.scope { Engine.locked { made.own.endScope(scope) } }
  }
}

extension Container {
  /// A fresh root with the preview context and this root's registrations. Preview values outrank those,
  /// as they do what `autoRegister()` registers.
  fileprivate func previewRoot() -> Container {
    let preview = Container.freshRoot()
    preview.context = .preview
    for copy in withCaller({
      $0.chain.root.registrations.filter { !$0.isAutomatic }.map { $0.copy() }
    }) {
      copy.isAutomatic = true
      preview.add(copy)
    }
    return preview
  }
}
