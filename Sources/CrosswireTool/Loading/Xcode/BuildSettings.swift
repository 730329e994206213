import Foundation

/// The settings of one target in one configuration.
struct BuildSettings {
  /// What a project or a target sets: values, on top of those of an `.xcconfig`.
  struct Level: Sendable {
    let file: Path?
    let values: [String: String]

    init(file: Path?, values: Tree) {
      self.file = file
      self.values = values.fields.mapValues { $0.strings.joined(separator: " ") }
    }
  }

  private static let depthLimit: Int = 16
  private static let lengthLimit: Int = 1 << 14

  /// Each value that a setting is given, the one in force last.
  private var assignments: [String: [String]]
  /// The values that hold only under a condition, such as one SDK.
  private var conditional: [String: [String]] = [:]
  let configuration: String
  /// False if an `.xcconfig` is not there, and so may set anything.
  private(set) var isComplete: Bool = true
  /// The `.xcconfig` files that were read.
  private(set) var files: [Path] = []

  init(_ levels: [Level], configuration: String, target: String, project: Path) {
    self.configuration = configuration
    assignments = [
      "TARGET_NAME": [target], "PRODUCT_NAME": [target], "PROJECT_NAME": [project.stem],
      "PRODUCT_MODULE_NAME": ["$(PRODUCT_NAME:c99extidentifier)"], "CONFIGURATION": [configuration],
      "SRCROOT": [project.parent.text], "PROJECT_DIR": [project.parent.text],
    ]
    for level in levels {
      if let file = level.file { include(file) }
      // A key with a condition sorts after the plain one, and so outranks it.
      for (key, value) in level.values.sorted(by: <) { assign(value, to: key) }
    }
  }

  subscript(name: String) -> String {
    var budget = 1000
    return value(of: name, below: .max, depth: 0, budget: &budget)
  }

  func list(_ name: String) -> [String] {
    self[name].components(separatedBy: "\"").enumerated().flatMap { index, part in
      index % 2 == 1 ? [part] : part.split(separator: " ").map(String.init)
    }
  }

  /// The words that a setting has only under some condition other than the configuration. Nil if it
  /// has no such value.
  func conditionalList(_ name: String) -> [String]? {
    conditional[name].map { values in
      values.flatMap { value in
        var variant = self
        variant.assignments[name, default: []].append(value)
        return variant.list(name)
      }
    }
  }

  /// Conditions other than the configuration, such as the SDK, leave the plain value in force.
  private mutating func assign(_ value: String, to key: String) {
    let parts = key.split { $0 == "[" || $0 == "]" || $0 == "," }.map {
      $0.trimmingCharacters(in: .whitespaces)
    }
    let applies = parts.dropFirst().allSatisfy {
      $0.isEmpty || $0.hasPrefix("config=") && configuration.matches(String($0.dropFirst(7)))
    }
    guard let name = parts.first else { return }
    if applies {
      assignments[name, default: []].append(value)
    } else if !parts.contains(where: {
      $0.hasPrefix("config=") && !configuration.matches(String($0.dropFirst(7)))
    }) {
      conditional[name, default: []].append(value)
    }
  }

  /// One that is not there is passed over: those of CocoaPods and those with secrets often are not.
  /// An optional one is no part of this build, unless `pod install` has yet to write it.
  private mutating func include(_ written: Path, isOptional: Bool = false) {
    guard let file = Files.locate(written.normalized), let text = try? Files.text(file) else {
      isComplete = isComplete && isOptional && !written.components.contains("Pods")
      return
    }
    guard !files.contains(file) else { return }
    files.append(file)
    for line in text.lines.map({
      $0.components(separatedBy: "//")[0].trimmingCharacters(in: .whitespaces)
    }) {
      if line.hasPrefix("#include"), let name = line.components(separatedBy: "\"").dropFirst().first
      {
        include(file.parent / name, isOptional: line.hasPrefix("#include?"))
      } else if let equals = line.range(
        of: #"^\w+\s*(\[[^\]]*\]\s*)*="#, options: .regularExpression)
      {
        let value = line[equals.upperBound...].trimmingCharacters(
          in: CharacterSet(charactersIn: " \t;"))
        assign(value, to: String(line[equals].dropLast()))
      }
    }
  }

  /// `budget` ends settings that refer to each other, however they branch.
  private func value(of name: String, below limit: Int, depth: Int, budget: inout Int) -> String {
    let values = assignments[name, default: []].prefix(limit)
    budget -= 1
    guard depth < Self.depthLimit, budget > 0, var text = values.last else { return "" }
    while budget > 0, text.utf8.count < Self.lengthLimit, text.utf8.contains(UInt8(ascii: "$")),
      let reference = text.range(of: #"\$[({][^(){}$]*[)}]"#, options: .regularExpression)
    {
      let parts = text[reference].dropFirst(2).dropLast().components(separatedBy: ":")
      let isInherited = parts[0] == "inherited" || parts[0] == name
      let inner = value(
        of: isInherited ? name : parts[0], below: isInherited ? values.count - 1 : .max,
        depth: depth + 1, budget: &budget)
      text.replaceSubrange(reference, with: parts.dropFirst().reduce(inner, Self.apply))
    }
    return text
  }

  private static func apply(_ value: String, _ operation: String) -> String {
    switch operation {
    case "c99extidentifier", "identifier": value.asIdentifier
    case "lower": value.lowercased()
    case "upper": value.uppercased()
    default:
      operation.hasPrefix("default=") && value.isEmpty ? String(operation.dropFirst(8)) : value
    }
  }
}
