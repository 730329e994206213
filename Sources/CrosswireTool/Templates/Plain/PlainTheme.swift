public enum Spacing {
  public static let indent: String = "  "
}

/// Terminal colors.
public enum Color: Int, Sendable {
  case accent = 36
  case warning = 33

  public func paint(_ text: String) -> String { "\u{1B}[\(rawValue)m\(text)\u{1B}[0m" }
}
