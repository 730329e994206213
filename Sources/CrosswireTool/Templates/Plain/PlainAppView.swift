import DesignSystem

public struct AppView: Screen {
  public let title: String = "APPNAME"

  public init() {}

  public var children: [any Screen] { [] }
}
