import ComposableArchitecture
import FEATUREFeature
import Testing

@MainActor @Test func appearing() async {
  let store = TestStore(initialState: FEATUREReducer.State()) { FEATUREReducer() }
  await store.send(.appeared)
}
