#if canImport(SwiftUI)
  import Combine
  import Crosswire
  import SwiftUI

  private struct ContainerKey: EnvironmentKey {
    static var defaultValue: Container { .shared }
  }

  extension EnvironmentValues {
    /// The container of this part of the view tree: `@Environment(\.container) var container`.
    public var container: Container {
      get { self[ContainerKey.self] }
      set { self[ContainerKey.self] = newValue }
    }
  }

  extension View {
    /// Makes the views inside resolve from `container`, as in `AccountView().container(session)`.
    public func container(_ container: Container) -> some View {
      environment(\.container, container)
    }

    /// Replaces dependencies for the views inside. `overrides` runs once for the view's identity.
    ///
    /// ```swift
    /// Onboarding().injectedValues { $0.store = DemoStore() }
    /// ```
    public func injectedValues(_ overrides: @escaping (inout InjectedValues) -> Void) -> some View {
      Subtree {
        $0.child(of: $1, overrides: overrides)
      } content: {
        self
      }
    }

    /// Opens a scope for the views inside, and closes it when this view leaves the view tree. A
    /// screen that is pushed over it does not close it.
    ///
    /// ```swift
    /// CheckoutFlow().containerScope(.checkout)
    /// ```
    public func containerScope(_ scope: ContainerScope) -> some View {
      Subtree {
        $0.child(of: $1, opening: scope)
      } content: {
        self
      }
    }
  }

  /// Gives one preview a root container of its own.
  ///
  /// ```swift
  /// #Preview {
  ///   PreviewContainer { $0.store = DemoStore() } content: { HomeView() }
  /// }
  /// ```
  ///
  /// The root has a copy of the app's registrations, but a declared preview value outranks those.
  /// The overrides outrank both, and reach no other preview.
  public struct PreviewContainer<Content: View>: View {
    private let overrides: (inout InjectedValues) -> Void
    private let content: () -> Content

    /// Shows `content` with these overrides, or with none: `PreviewContainer(content: HomeView.init)`.
    public init(
      _ overrides: @escaping (inout InjectedValues) -> Void = { _ in },
      @ViewBuilder content: @escaping () -> Content
    ) {
      (self.overrides, self.content) = (overrides, content)
    }

    /// The content, under its own container.
    public var body: some View {
      Subtree(container: { $0.preview(of: $1, overrides: overrides) }, content: content)
    }
  }

  private struct Subtree<Content: View>: View {
    private final class Storage: ObservableObject { let subtree = SubtreeContainer() }

    @Environment(\.container) private var parent
    @StateObject private var storage = Storage()
    private let container: (SubtreeContainer, _ parent: Container) -> Container
    private let content: () -> Content

    init(
      container: @escaping (SubtreeContainer, Container) -> Container,
      content: @escaping () -> Content
    ) {
      (self.container, self.content) = (container, content)
    }

    var body: some View {
      let own = container(storage.subtree, parent)
      return own.withCurrent(content).container(own)
    }
  }
#endif
