import Foundation

// The `#if` around an import.
extension Project.Import {
  /// The conditions that must hold for it to be compiled, less those that no manifest can follow:
  /// the configuration and the compiler. That of an earlier branch is negated.
  var guards: [String] {
    fact.conditions.filter { condition in
      !["DEBUG", "!DEBUG"].contains(condition.text)
        && (condition.text.contains("&&")
          || !["swift(", "compiler(", "hasFeature("].contains(where: condition.text.hasPrefix))
    }.map { $0.holds ? $0.text : "!(\($0.text))" }
  }
}

extension Manifest.Dependency {
  /// With the condition that these `guards` are. Nil if `.when(platforms:traits:)` cannot say it.
  func conditional(on guards: [String], traits known: Set<String>) -> Manifest.Dependency? {
    var result = Manifest.Dependency(kind: kind, name: name, package: package, aliases: aliases)
    guard !guards.contains(where: { $0.contains("&&") && $0.contains("||") }) else { return nil }
    for term in guards.flatMap({ $0.filter { !$0.isWhitespace }.components(separatedBy: "&&") }) {
      let choices = term.components(separatedBy: "||")
      let systems = choices.compactMap { choice in
        Self.platformNames.first {
          choice == "os(\($0.prefix(1).uppercased() + $0.dropFirst()))" || choice == "os(\($0))"
        }
      }.map { $0.lowercased() }
      if result.traits == nil, known.isSuperset(of: choices) {
        result.traits = choices.sorted()
      } else if result.platforms == nil, systems.count == choices.count {
        // `os(iOS)` holds under Mac Catalyst, which SwiftPM counts as a platform of its own.
        result.platforms = systems + (systems.contains("ios") ? ["maccatalyst"] : [])
      } else if term != "DEBUG" {
        return nil
      }
    }
    return result
  }
}
