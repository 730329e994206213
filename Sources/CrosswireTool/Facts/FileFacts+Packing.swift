extension FileFacts: Packable {
  /// What few files have.
  private struct Rare: PackedAsPropertyList {
    let bundleUses: [BundleUse]
    let ignoredRules: [Int: [String]]
    let damage: Damage?
  }

  func pack(into packer: inout Packer) {
    let isPlain = bundleUses.isEmpty && ignoredRules.isEmpty && damage == nil
    let rare = Rare(bundleUses: bundleUses, ignoredRules: ignoredRules, damage: damage)
    packer.add(imports, mayInject, skeleton, isWhole, isPlain ? [] : [rare])
  }

  init(from unpacker: inout Unpacker) throws {
    (imports, mayInject) = try (unpacker.next(), unpacker.next())
    (skeleton, isWhole) = try (unpacker.next(), unpacker.next())
    guard let rare = try [Rare](from: &unpacker).first else { return }
    (bundleUses, ignoredRules, damage) = (rare.bundleUses, rare.ignoredRules, rare.damage)
  }
}

extension ImportFact: Packable {
  func pack(into packer: inout Packer) {
    packer.add(module, position.line, position.column, isExported, isTestable)
    packer.add(conditions.map(\.text), conditions.map(\.holds))
  }

  init(from unpacker: inout Unpacker) throws {
    module = try unpacker.next()
    position = try Position(line: unpacker.next(), column: unpacker.next())
    (isExported, isTestable) = try (unpacker.next(), unpacker.next())
    conditions = try zip([String](from: &unpacker), [Bool](from: &unpacker)).map(Condition.init)
  }
}
