/// A value that a property, or an outermost resolve, keeps in place of a container.
final class HeldValue {
  let id: DependencyID
  let value: Value
  let inputs: Inputs?
  /// The birth of the nearest layer that supplied one of its inputs.
  private let owner: UInt64
  /// Keeps the identity that a graph's value is filed under from being used again.
  private let registration: Registration?

  init(_ value: Value, as id: DependencyID, _ inputs: Inputs?, builtBy build: any PendingValue) {
    (self.id, self.value, self.inputs) = (id, value, inputs)
    (owner, registration) = (build.owner.birth, build.registration)
  }

  func isOwned(by layer: Layer) -> Bool { layer.birth == owner }
}
