import ComposableArchitecture
import FEATUREFeature
import Models
import Services
import Testing

@MainActor @Test func appearing() async {
  let items = [Item(id: 1, title: "A")]
  let store = TestStore(initialState: FEATUREReducer.State()) {
    FEATUREReducer()
  } withDependencies: {
    $0.itemsClient.fetch = { items }
  }
  await store.send(.appeared)
  await store.receive(\.itemsLoaded) { $0.items = items }
}
