import Foundation

public struct Entry: Codable, Identifiable, Sendable {
  public let id: UUID
  public let text: String

  public init(text: String) {
    id = UUID()
    self.text = text
  }
}

/// Keeps the entries. The features see only this protocol.
public protocol EntryStore: Sendable {
  func load() -> [Entry]
  func save(_ entries: [Entry])
}

/// Suggests what to write about.
public protocol Prompts: Sendable {
  var today: String { get }
}
