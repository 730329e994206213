import DesignSystem

public struct FEATUREView: Screen {
  public let title: String = "FEATURE"
  private let model = FEATUREModel()

  public init() {}

  public var children: [any Screen] { [] }

  public func lines() async throws -> [String] {
    try await model.load().map(\.title)
  }
}
