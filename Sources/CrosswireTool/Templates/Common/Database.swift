import Models

actor DOMAINDatabase {
  private(set) var items: [MODEL] = [MODEL(id: 1, title: "A first item")]

  func save(_ item: MODEL) {
    items = items.filter { $0.id != item.id } + [item]
  }
}
