import SwiftSyntax

/// A macro, or an attribute that may be one, and so may write a registration.
struct MacroUse: Codable, Sendable {
  /// The compiler's, Apple's and some common libraries' own, none of which wires anything.
  private static let harmless: Set<String> = Set(
    """
    available objc objcMembers main MainActor globalActor preconcurrency frozen usableFromInline \
    propertyWrapper resultBuilder dynamicMemberLookup dynamicCallable nonobjc UIApplicationMain \
    NSApplicationMain IBDesignable Observable Perceptible Model ModelActor Generable Animatable \
    Preview Suite expect require warning error selector keyPath colorLiteral imageLiteral Predicate \
    Reducer ObservableState CasePathable DependencyClient ViewAction Table Selection Mockable \
    Spyable Mock Codable MemberwiseInit URL externalMacro
    """.words)

  let name: String
  let position: Position
  /// The capitalized names that it is given.
  let words: [String]

  /// For a macro on a type, `given` is the whole declaration.
  init?(
    named name: String, at node: some SyntaxProtocol, given: some SyntaxProtocol, lines: LineTable
  ) {
    guard !Self.harmless.contains(name), !name.hasPrefix("_") else { return nil }
    self.name = name
    position = lines.position(of: node)
    // One that is not named for wiring has no reason to register what the type's members use.
    let isWiring =
      Vocabulary.hasStem(name)
      || ["Component", "Module", "Provide", "Container"].contains(where: name.contains)
    let end = isWiring ? nil : given.asProtocol((any DeclGroupSyntax).self)?.memberBlock.position
    let tokens = given.tokens(viewMode: .sourceAccurate).prefix {
      $0.position < end ?? given.endPosition
    }
    words = tokens.map(\.plainText).filter(\.isCapitalized).uniqued { $0 }
  }
}
