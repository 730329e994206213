import SwiftParser
import SwiftSyntax

extension SourceFile {
  /// Whether the file names a type where other modules can see it, so that the type must stay public.
  /// Few files are asked, so this reads the file again.
  func exposes(_ type: String) -> Bool {
    [path].parallelMap { path in
      guard let text = try? Files.text(path) else { return true }
      return Parser.parse(source: text).tokens(viewMode: .sourceAccurate).contains { token in
        guard token.text == type, let name = token.parent else { return false }
        return (name.is(IdentifierTypeSyntax.self) || name.is(DeclReferenceExprSyntax.self))
          && name.isExposed
      }
    }[0]
  }
}

extension Syntax {
  fileprivate var isExposed: Bool {
    let inlined = [
      "inlinable", "usableFromInline", "frozen", "_alwaysEmitIntoClient", "_transparent",
    ]
    let attributes = ancestry.flatMap {
      $0.node.asProtocol((any WithAttributesSyntax).self)?.attributes.names ?? []
    }
    if attributes.contains(where: inlined.contains) { return true }
    for (node, child) in ancestry {
      if node.is(CodeBlockSyntax.self) || node.is(AccessorBlockSyntax.self) { return false }
      // A property's value shows only if its type is left to be inferred.
      if let binding = node.as(PatternBindingSyntax.self), binding.typeAnnotation != nil,
        child.is(InitializerClauseSyntax.self)
      {
        return false
      }
      if node.is(ExtensionDeclSyntax.self), child.is(GenericWhereClauseSyntax.self) { return true }
      if node.is(DeclSyntax.self) { return node.isVisibleOutside }
    }
    return false
  }

  private var isVisibleOutside: Bool {
    let modifiers = asProtocol((any WithModifiersSyntax).self)?.modifiers.lazy.filter {
      $0.detail == nil
    }.map(\.name.text)
    for word in modifiers.map(Array.init) ?? [] {
      if ["public", "open", "package"].contains(word) { return true }
      if ["internal", "fileprivate", "private"].contains(word) { return false }
    }
    guard
      let owner = ancestry.first(where: { $0.node.isProtocol((any DeclGroupSyntax).self) })?.node
    else { return false }
    let inherits =
      self.is(EnumCaseDeclSyntax.self) || owner.is(ProtocolDeclSyntax.self)
      || owner.is(ExtensionDeclSyntax.self)
    return inherits && owner.isVisibleOutside
  }
}
