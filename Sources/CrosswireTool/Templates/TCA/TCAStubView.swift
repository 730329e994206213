import ComposableArchitecture
import DesignSystem
import SwiftUI

public struct FEATUREView: View {
  private let store: StoreOf<FEATUREReducer>

  public init(store: StoreOf<FEATUREReducer>) { self.store = store }

  public var body: some View {
    VStack(spacing: Spacing.small) {
      Text("Coming soon")
    }
    .task { await store.send(.appeared).finish() }
  }
}
