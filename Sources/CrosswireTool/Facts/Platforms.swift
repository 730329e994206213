/// A set of the platforms that code is compiled for. A simulator counts as one of its own.
struct Platforms: OptionSet, Codable, Hashable, Sendable {
  let rawValue: Int

  static let iOS: Platforms = Platforms(rawValue: 0b11)
  static let tvOS: Platforms = Platforms(rawValue: 0b11 << 2)
  static let watchOS: Platforms = Platforms(rawValue: 0b11 << 4)
  static let visionOS: Platforms = Platforms(rawValue: 0b11 << 6)
  static let macCatalyst: Platforms = Platforms(rawValue: 1 << 8)
  static let macOS: Platforms = Platforms(rawValue: 1 << 9)
  static let linux: Platforms = Platforms(rawValue: 1 << 10)
  /// Windows, Android, WASI and the rest, which are not told apart.
  static let others: Platforms = Platforms(rawValue: 1 << 11)

  static let simulators: Platforms = Platforms(rawValue: 0b1010_1010)
  static let apple: Platforms = [iOS, tvOS, watchOS, visionOS, macCatalyst, macOS]
  static let all: Platforms = [apple, linux, others]

  private static let named: [(name: String, sdks: [String], platforms: Platforms)] = [
    ("iOS", ["iphoneos", "iphonesimulator"], iOS), ("macOS", ["macosx", "osx"], macOS),
    ("tvOS", ["appletvos", "appletvsimulator"], tvOS), ("watchOS", ["watchsimulator"], watchOS),
    ("visionOS", ["xros", "xrsimulator"], visionOS), ("Mac Catalyst", ["maccatalyst"], macCatalyst),
    ("Linux", [], linux),
  ]

  init(rawValue: Int) { self.rawValue = rawValue }

  /// From the name of a platform or of its SDK, as Swift, SwiftPM or Xcode writes it.
  init(name: String) {
    let name = name.lowercased()
    self =
      Self.named.first { $0.name.lowercased() == name || $0.sdks.contains(name) }?.platforms
      ?? .others
  }

  /// Those that a filter lets through. An empty one lets all.
  init(filter names: [String]) {
    self = names.isEmpty ? .all : Platforms(names.map(Platforms.init(name:)))
  }

  /// For a message, as in `tvOS` or `the iOS simulator`.
  var names: [String] {
    Self.named.filter { !isDisjoint(with: $0.platforms) }.map {
      intersection($0.platforms).isSubset(of: .simulators) ? "the \($0.name) simulator" : $0.name
    } + (contains(.others) ? ["other platforms"] : [])
  }
}
