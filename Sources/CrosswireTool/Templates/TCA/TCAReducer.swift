import ComposableArchitecture
import Models
import Services

@Reducer
public struct FEATUREReducer {
  @ObservableState
  public struct State: Equatable {
    public init() {}

    public var items: [Item] = []
    public var failure: String?
  }

  public enum Action {
    case appeared
    case itemsLoaded([Item])
    case loadingFailed(String)
  }

  @Dependency(\.itemsClient) private var client

  public init() {}

  public var body: some ReducerOf<Self> {
    Reduce { state, action in
      switch action {
      case .appeared:
        return .run { [client] send in
          await send(.itemsLoaded(try await client.fetch()))
        } catch: { error, send in
          await send(.loadingFailed(String(describing: error)))
        }
      case .loadingFailed(let message):
        state.failure = message
        return .none
      case .itemsLoaded(let items):
        state.items = items
        return .none
      default:  // The actions of child features.
        return .none
      }
    }
  }
}
