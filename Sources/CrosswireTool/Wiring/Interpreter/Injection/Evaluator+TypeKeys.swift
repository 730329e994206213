// The values that code makes from a type in order to look it up.
extension Evaluator {
  /// A string that is made of these parts.
  func text(joining parts: [Value]) -> Value {
    let (texts, string) = (parts.compactMap(\.text), type(named: "String"))
    return texts.count == parts.count
      ? Value(string, [.text(texts.joined())]) : typeKey(parts, as: string, .short)
  }

  /// `String(describing:)` or `String(reflecting:)`. A plain object is described by its type's full name.
  func text(describing value: Value, isFull: Bool) -> Value? {
    if value.mayBeTypeKey {
      return typeKey([value], as: type(named: "String"), isFull ? .full : .short)
    }
    guard scope.site != nil, let decl = value.type.decl, decl.kind == .class, decl.subtypes.isEmpty,
      !decl.lineage.contains(where: { $0.isSystemClass || $0.name.hasSuffix("StringConvertible") })
    else { return nil }
    return typeKey([Value(metatype: value.type)], as: type(named: "String"), .full)
  }

  /// A value that is made from these parts, such as a type and a name.
  func typeKey(_ parts: [Value], as type: TypeRef, _ spelled: Key.Spelling = .exact) -> Value {
    var result = Value(type)
    result.isGiven = parts.contains(where: \.isGiven)
    guard let index = parts.firstIndex(where: \.mayBeTypeKey) else { return result }
    var (subject, name, spelling) = (TypeRef.unknown, Key.Name.none, spelled)
    switch parts[index].constant {
    case .type(let known): subject = known
    case .typeKey(let known, let own, let first): (subject, name, spelling) = (known, own, first)
    default: break
    }
    for part in parts[..<index] + parts[(index + 1)...] where !part.isNil && part.text != "" {
      var text = part.text ?? part.metatype?.text
      if case .enumCase(let member) = part.constant, member.parameters.isEmpty {
        text = member.name
      }
      switch (name, text) {
      case (.none, let text?): name = .literal(text)
      case (.literal(let before), let text?): name = .literal(before + text)
      default: name = .unknown(mayBeNil: true)
      }
    }
    return Value(type, [.typeKey(subject, name, spelling)])
  }
}

extension Value {
  var mayBeTypeKey: Bool {
    type.form == .meta
      || things.contains {
        switch $0 {
        case .type, .typeKey: true
        default: false
        }
      }
  }
}
