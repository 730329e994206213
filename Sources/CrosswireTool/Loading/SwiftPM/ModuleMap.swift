import Foundation

enum ModuleMap {
  /// The names of the top-level modules that a Clang module map declares.
  static func names(in text: String) -> [String] {
    let code = text.replacingOccurrences(
      of: #"(?s)"[^"\n]*"|//[^\n]*|/\*.*?\*/"#, with: " ", options: .regularExpression)
    var depth = 0
    let outermost = code.map { character -> Character in
      depth += character == "{" ? 1 : character == "}" ? -1 : 0
      return depth == 0 ? character : " "
    }
    let words = String(outermost).words
    return zip(words, words.dropFirst()).filter { $0.0 == "module" }.map(\.1).uniqued { $0 }
  }
}
