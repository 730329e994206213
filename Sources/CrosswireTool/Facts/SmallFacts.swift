import SwiftSyntax

extension BundleUse {
  /// For `Bundle.module`, and for `.module` where a bundle is expected.
  init?(_ node: MemberAccessExprSyntax, lines: LineTable) {
    let argument = node.parent?.as(LabeledExprSyntax.self)
    let annotation = node.parent?.parent?.as(PatternBindingSyntax.self)?.typeAnnotation?.type
      .trimmedDescription
    let isImplied =
      node.base == nil && (argument?.label?.text == "bundle" || annotation == "Bundle")
    guard isImplied || node.base?.access?.name == "Bundle" else { return nil }
    position = lines.position(of: node)
    if let call = argument?.parent?.parent?.as(FunctionCallExprSyntax.self) {
      let isAsset = ["Image", "Color", "UIImage", "UIColor", "NSImage", "NSColor"].contains(
        call.calleeName)
      resource =
        isAsset
        ? (call.arguments.unlabeledFirst ?? call.arguments[label: "named"])?.stringLiteral : nil
    } else {
      let arguments = node.parent?.parent?.as(FunctionCallExprSyntax.self)?.arguments
      let ending = (arguments?[label: "withExtension"] ?? arguments?[label: "ofType"])?
        .stringLiteral
      resource = arguments?[label: "forResource"]?.stringLiteral.map { name in
        ending.map { "\(name).\($0)" } ?? name
      }
    }
  }
}

extension TaskFact {
  /// For a `Task { }` whose handle is dropped.
  init?(_ call: FunctionCallExprSyntax, member: Int?, lines: LineTable) {
    guard let body = call.trailingClosure, let (base, name) = call.calledExpression.access,
      name == "Task" || name == "detached" && base?.identifier == "Task"
    else { return nil }
    let isDiscarded =
      call.parent?.as(ExprListSyntax.self)?.first?.is(DiscardAssignmentExprSyntax.self) == true
    guard isDiscarded || call.parent?.is(CodeBlockItemSyntax.self) == true else { return nil }
    position = lines.position(of: call)
    self.member = member
    references = body.tokens(viewMode: .sourceAccurate).compactMap { token in
      guard let reference = token.parent?.as(DeclReferenceExprSyntax.self),
        reference.baseName == token
      else { return nil }
      guard let access = reference.parent?.as(MemberAccessExprSyntax.self),
        access.declName == reference
      else { return token.text }
      let owner = access.base?.access?.name ?? ""
      return "\(owner.isCapitalized ? owner : "").\(token.text)"
    }
    callsBootstrap = references.contains(where: \.isBootstrap)
  }
}
