import Crosswire
import Entries

public struct TimelineModel {
  @Injected private var store: any EntryStore
  public private(set) var entries: [Entry] = []

  public init() { entries = store.load() }

  public mutating func add(_ text: String) {
    entries.insert(Entry(text: text), at: 0)
    store.save(entries)
  }
}
