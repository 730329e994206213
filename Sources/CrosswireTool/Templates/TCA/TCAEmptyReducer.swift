import ComposableArchitecture

@Reducer
public struct FEATUREReducer {
  @ObservableState
  public struct State: Equatable {
    public init() {}
  }

  public enum Action {
    case appeared
  }

  public init() {}

  public var body: some ReducerOf<Self> {
    EmptyReducer()
  }
}
