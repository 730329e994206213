import SwiftUI

public enum Palette {
  public static let accent: Color = .indigo
}

public enum Spacing {
  public static let small: CGFloat = 8
  public static let large: CGFloat = 16
}
