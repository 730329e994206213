import Foundation
import SwiftParser
import SwiftSyntax

/// What one file puts into a binary that can be reached without importing its module.
struct LinkTraces: Codable, Sendable {
  struct Conformance: Codable, Sendable {
    /// The first name of each, which is the outermost type or the module.
    let type: String
    let protocols: [String]
  }

  /// It has a class, an exported symbol or the like, or it does not parse.
  var hasRuntimeName: Bool = false
  /// Those that its extensions add.
  var conformances: [Conformance] = []
  /// Its top-level types, less the protocols that bring a conformance to another with them.
  var types: [String] = []

  /// Every branch of an `#if` counts.
  init(_ source: Data) {
    let tree = Array(source).withUnsafeBufferPointer { Parser.parse(source: $0) }
    hasRuntimeName = tree.hasError
    read(tree.statements.map { Syntax($0.item) }, isTopLevel: true)
  }

  /// The linker, the Objective-C runtime or a test runner finds what has one of these.
  private static let exportingAttributes: Set<String> = [
    "objc", "IBAction", "IBInspectable", "IBOutlet", "NSManaged", "main", "c", "_cdecl", "_expose",
    "_silgen_name", "_dynamicReplacement", "section", "_section", "used", "_used", "Test", "Suite",
  ]

  private mutating func read(_ items: [Syntax], isTopLevel: Bool) {
    for item in items {
      let attributes = item.asProtocol((any WithAttributesSyntax).self)?.attributes
      let words = attributes?.tokens(viewMode: .sourceAccurate).map(\.text) ?? []
      if !Self.exportingAttributes.isDisjoint(with: words) { hasRuntimeName = true }
      switch item.as(SyntaxEnum.self) {
      case .ifConfigDecl(let node):
        for clause in node.clauses {
          let statements = clause.elements?.as(CodeBlockItemListSyntax.self)?.map {
            Syntax($0.item)
          }
          let members = clause.elements?.as(MemberBlockItemListSyntax.self)?.map { Syntax($0.decl) }
          read(statements ?? members ?? [], isTopLevel: isTopLevel)
        }
      // Any class can be found by its name, as storyboards and archives do.
      case .classDecl, .actorDecl: hasRuntimeName = true
      // The system finds intents in the metadata that the build takes from each linked module.
      case .importDecl(let node) where node.path.first?.name.text == "AppIntents":
        hasRuntimeName = true
      case .macroExpansionDecl(let node): note(macro: node.macroName.text)
      case .macroExpansionExpr(let node): note(macro: node.macroName.text)
      default:
        guard let group = item.asProtocol((any DeclGroupSyntax).self) else { continue }
        if isTopLevel { note(group) }
        read(group.memberBlock.members.map { Syntax($0.decl) }, isTopLevel: false)
      }
    }
  }

  /// One that is not known may write any declaration.
  private mutating func note(macro: String) {
    if !["Preview", "warning", "error"].contains(macro) { hasRuntimeName = true }
  }

  private mutating func note(_ group: any DeclGroupSyntax) {
    let inherited = (group.inheritanceClause?.inheritedTypes ?? []).flatMap { entry -> [String] in
      let type = entry.type.as(AttributedTypeSyntax.self)?.baseType ?? entry.type
      return type.trimmedDescription.components(separatedBy: "&").compactMap(\.words.first)
    }.filter { !["Sendable", "AnyObject"].contains($0) }
    if let node = group.as(ExtensionDeclSyntax.self) {
      let type = node.extendedType.trimmedDescription.words.first ?? ""
      if !inherited.isEmpty { conformances.append(Conformance(type: type, protocols: inherited)) }
    } else if !group.is(ProtocolDeclSyntax.self) || inherited.isEmpty {
      types += group.asProtocol((any NamedDeclSyntax).self).map { [$0.name.text] } ?? []
    }
  }
}
