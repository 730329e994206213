import DesignSystem

public struct FEATUREView: Screen {
  public let title: String = "FEATURE"

  public init() {}

  public var children: [any Screen] { [] }

  public func lines() async throws -> [String] {
    ["Coming soon"]
  }
}
