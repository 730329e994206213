/// What the initializer of a subclass registered when it ran for a forerunner. It runs again for
/// `shared`, and must then neither double those registrations nor undo what has replaced them.
final class Rehearsal: Sendable {
  private struct Call: Equatable {
    let id: DependencyID
    let site: String

    init(_ registration: Registration) { (id, site) = (registration.id, registration.site.text) }
  }

  private let state: Locked<(calls: [Call], isOver: Bool)> = Locked(([], false))

  func note(_ registration: Registration) {
    guard !Engine.locked({ registration.isAutomatic }) else { return }
    state.withLock { if !$0.isOver { $0.calls.append(Call(registration)) } }
  }

  func end() { state.withLock { $0.isOver = true } }

  /// True once for each call that it has noted.
  func strikeOff(_ registration: Registration) -> Bool {
    state.withLock { state in
      guard !state.calls.isEmpty, let index = state.calls.firstIndex(of: Call(registration)) else {
        return false
      }
      state.calls.remove(at: index)
      return true
    }
  }
}
