enum NewCommand: Command {
  private enum StyleName: String, CaseIterable { case plain, tca }

  static let name: String = "new"
  static let operands: String = "NAME"
  static let summary: String =
    "Start a modular project in a new folder, NAME, inside --package-path."
  static let options: [Option] = [
    .choice(
      "--style", of: StyleName.self, help: "plain (default), an executable; or tca, an iOS app"),
    Option(
      name: "--crosswire", value: "PATH-OR-URL",
      help: "where the library comes from (default: this tool's checkout)"),
    Option(name: "--dry-run", help: "show the files instead of writing them"),
  ]

  static func run(_ invocation: Invocation) throws -> Int32 {
    try invocation.takingTurns { try write(invocation) }
  }

  private static func write(_ invocation: Invocation) throws -> Int32 {
    try invocation.requireOperands(1...1)
    let name = invocation.operands[0]
    try Scaffold.validate(
      name, taken: ["AppCore", "DesignSystem", "Models", "Services", "HomeFeatureTests"])
    guard !name.hasSuffix("Feature") else {
      throw ToolError("a name that ends in 'Feature' is for a feature, not for the app")
    }
    let root = invocation.root / name
    guard !Files.exists(root) || Files.isFolder(root) && Files.entries(of: root).isEmpty else {
      throw ToolError("\(root): exists already; nothing was changed")
    }
    let isPlain = try invocation.choice("--style", default: StyleName.plain) == .plain
    var scaffold = Scaffold(style: isPlain ? PlainStyle() : TCAStyle(), change: Change(root: root))
    try scaffold.start(name, library: LibrarySource(invocation["--crosswire"], for: root))
    guard !invocation.has("--dry-run") else {
      invocation.console.print(scaffold.change.preview)
      return 0
    }
    try scaffold.change.apply()
    let next = isPlain ? ["swift run", "swift test"] : ["open Package.swift"]
    invocation.console.print(
      ["Created \(root). Next:"]
        + (["cd \(root.relative(to: Path(".").canonical))"] + next + [
          "swift-crosswire add feature Settings"
        ]).map { "  " + $0 })
    return 0
  }
}
