import Foundation

/// One command's arguments, and what most commands do with them.
struct Invocation {
  let console: Console
  private(set) var operands: [String] = []
  private var values: [String: String] = [:]
  private let command: any Command.Type

  init(
    _ arguments: ArraySlice<String>, of command: any Command.Type, options: [Option],
    console: Console
  ) throws {
    self.console = console
    self.command = command
    var rest = arguments
    while let argument = rest.popFirst() {
      if argument == "--" {
        operands += rest
        break
      }
      guard argument.hasPrefix("-") else {
        operands.append(argument)
        continue
      }
      let parts = argument.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
        .map(String.init)
      guard let option = options.first(where: { $0.name == parts[0] }) else {
        let known = options.filter { !$0.help.isEmpty }.map(\.name)
        throw ToolError("unknown option '\(parts[0])'\(parts[0].suggestion(among: known))")
      }
      guard option.value != nil || parts.count == 1 else {
        throw ToolError("\(option.name) takes no value")
      }
      guard let value = option.value == nil ? "" : parts.dropFirst().first ?? rest.popFirst() else {
        throw ToolError("\(option.name) needs a value: \(option.value ?? "")")
      }
      values[option.name] = value
    }
  }

  subscript(option: String) -> String? { values[option] }

  func has(_ flag: String) -> Bool { values[flag] != nil }

  func choice<Choice: RawRepresentable<String> & CaseIterable>(
    _ option: String, default standard: Choice
  ) throws -> Choice {
    guard let text = values[option] else { return standard }
    guard let choice = Choice(rawValue: text) else {
      throw ToolError(
        "\(option) is one of \(Choice.allCases.map(\.rawValue).asList), not '\(text)'")
    }
    return choice
  }

  func requireOperands(_ count: ClosedRange<Int>) throws {
    guard !count.contains(operands.count) else { return }
    let problem =
      operands.count > count.upperBound
      ? "unexpected argument '\(operands[count.upperBound])'" : "an argument is missing"
    throw ToolError("\(problem); usage: swift-crosswire \(command.name) \(command.operands)")
  }

  var root: String { (values["--package-path"] ?? ".").canonicalPath }

  var loader: ProjectLoader {
    ProjectLoader(
      root: root, cacheFolder: values["--cache-path"]?.canonicalPath ?? root / ".build/crosswire"
    ) { [console] step in
      if console.isTerminal { console.error("\r\u{1B}[K\(step)") }
    }
  }

  /// Loads the project, runs `body`, and reports what could not be read. That ends in status 2,
  /// since the result may then be incomplete.
  func withProject(_ loader: ProjectLoader? = nil, _ body: (Project) throws -> Int32) throws
    -> Int32
  {
    let project = try (loader ?? self.loader).load()
    for problem in project.problems { console.error("error: \(problem)\n") }
    let status = try body(project)
    return project.problems.isEmpty ? status : 2
  }

  /// Writes to `--output`, or else to standard output.
  func emit(_ text: String) throws {
    if let path = values["--output"] {
      try Files.write(text, to: path.canonicalPath)
    } else {
      console.output(text)
    }
  }
}
