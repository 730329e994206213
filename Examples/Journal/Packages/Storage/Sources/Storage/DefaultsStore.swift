import Entries
import Foundation

public struct DefaultsStore: EntryStore {
  public init() {}

  public func load() -> [Entry] {
    UserDefaults.standard.data(forKey: "entries").flatMap {
      try? JSONDecoder().decode([Entry].self, from: $0)
    } ?? []
  }

  public func save(_ entries: [Entry]) {
    UserDefaults.standard.set(try? JSONEncoder().encode(entries), forKey: "entries")
  }
}
