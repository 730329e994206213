import ComposableArchitecture
import DesignSystem
import Models
import SwiftUI

public struct FEATUREView: View {
  private let store: StoreOf<FEATUREReducer>

  public init(store: StoreOf<FEATUREReducer>) { self.store = store }

  public var body: some View {
    VStack(spacing: Spacing.small) {
      ForEach(store.items) { Text($0.title) }
      if let failure = store.failure { Text(failure) }
    }
    .task { await store.send(.appeared).finish() }
  }
}
