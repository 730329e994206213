import Foundation
import SwiftSyntax

// What a `#if` says about the builds that have its code.
extension IfConfigClauseSyntax {
  var needsDebug: Bool {
    func text(_ clause: IfConfigClauseSyntax) -> String {
      clause.condition?.description.filter { !" \t\r\n()".contains($0) } ?? ""
    }
    let own = text(self).components(separatedBy: "//")[0]
    return earlierClauses.contains { text($0).hasPrefix("!DEBUG") && !text($0).contains("&&") }
      || !own.contains("||") && own.components(separatedBy: "&&").contains("DEBUG")
  }

  /// Those on which it may be the clause that is compiled. A flag counts both ways.
  var platforms: Platforms {
    earlierClauses.compactMap(\.condition).reduce(condition.map { Truth($0).holds } ?? .all) {
      $0.intersection(Truth($1).fails)
    }
  }

  private var earlierClauses: [IfConfigClauseSyntax] {
    Array(parent?.as(IfConfigClauseListSyntax.self)?.prefix { $0.id != id } ?? [])
  }
}

/// Where a condition may hold, and where it may fail.
private struct Truth {
  private static let open = Truth(holds: .all, fails: .all)
  private static let withUIKit: Platforms = Platforms.apple.subtracting(.macOS)

  let holds: Platforms
  let fails: Platforms

  init(holds: Platforms, fails: Platforms) {
    self.holds = holds
    self.fails = fails
  }

  private init(on sure: Platforms, perhaps: Platforms = []) {
    self.init(holds: sure.union(perhaps), fails: Platforms.all.subtracting(sure))
  }

  init(_ condition: ExprSyntax) {
    switch condition.bare.as(ExprSyntaxEnum.self) {
    case .booleanLiteralExpr(let node): self.init(on: node.literal.text == "true" ? .all : [])
    case .prefixOperatorExpr(let node) where node.operator.text == "!":
      self = Truth(node.expression).negated
    case .sequenceExpr(let node):
      let alternatives = Array(node.elements).split { $0.operatorText == "||" }.map { terms in
        Self.all(terms.filter { $0.operatorText != "&&" }.map(Truth.init))
      }
      self = Self.all(alternatives.map(\.negated)).negated
    case .functionCallExpr(let call):
      self = Self.test(
        call.calledName, call.arguments.count == 1 ? call.arguments.unlabeledFirst?.identifier : nil
      )
    default: self = .open
    }
  }

  private var negated: Truth { Truth(holds: fails, fails: holds) }

  private static func all(_ terms: [Truth]) -> Truth {
    Truth(
      holds: terms.map(\.holds).reduce(.all) { $0.intersection($1) },
      fails: Platforms(terms.map(\.fails)))
  }

  private static func test(_ kind: String?, _ name: String?) -> Truth {
    switch (kind, name) {
    case ("os", "iOS"): Truth(on: [.iOS, .macCatalyst])
    case ("os", let name?):
      Platforms(name: name) == .others
        ? Truth(on: [], perhaps: .others) : Truth(on: Platforms(name: name))
    case ("targetEnvironment", "simulator"): Truth(on: .simulators)
    case ("targetEnvironment", "macCatalyst"): Truth(on: .macCatalyst)
    case ("canImport", "UIKit"): Truth(on: withUIKit)
    case ("canImport", "AppKit"), ("canImport", "Cocoa"): Truth(on: .macOS, perhaps: .macCatalyst)
    case ("canImport", "WatchKit"): Truth(on: .watchOS, perhaps: [.iOS, .macCatalyst])
    case ("canImport", "Darwin"): Truth(on: .apple)
    case ("canImport", "Glibc"): Truth(on: [], perhaps: [.linux, .others])
    default: .open
    }
  }
}
