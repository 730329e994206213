/// A big target as folders that use each other's declarations.
struct Monolith {
  struct Part {
    let name: String
    let folder: Path
    let files: [SourceFile]
    /// It has the entry point or the loose files, and so stays what the target is now.
    let isRemainder: Bool

    /// How high it is meant to lie, by its folder: models, then the rest, then features.
    var tier: Int {
      ["Models", "Model", "Entities", "Domain"].contains(name)
        ? 0
        : ["Features", "Screens", "Scenes", "Tabs"].contains(folder.parent.name) ? 2 : 1
    }
  }

  /// A top-level type, or a helper: a global, or a member that an extension adds from afar.
  struct Declaration {
    let name: String
    /// Nil for a helper.
    let type: TypeFact?
    let isPublic: Bool
    let position: Position
    let file: SourceFile
    let part: Int
  }

  struct Use {
    let declaration: Declaration
    let part: Int
    let file: SourceFile
    /// For a helper, that of the member that uses it.
    let position: Position

    var isCrossing: Bool { part != declaration.part }
  }

  let module: Module
  let parts: [Part]
  /// Of what another file declares.
  private(set) var uses: [Use] = []

  init(_ module: Module) {
    self.module = module
    parts = Self.parts(of: module)
    let files = parts.indices.flatMap { [parts] part in parts[part].files.map { ($0, part) } }
    let types = Self.types(in: files)
    let helpers = Self.helpers(in: files, types: types)
    for (file, part) in files {
      // A nested, private or generic name of the file's own hides the top-level one.
      let own = Set(
        file.facts.types.filter { $0.kind != .extension }.map { $0.path.lastComponent[...] })
      uses += file.facts.mentions { types[$0] != nil && !own.contains($0) }.compactMap { mention in
        types[mention.name[...]].map {
          Use(declaration: $0, part: part, file: file, position: mention.position)
        }
      }
      let bodies =
        file.facts.members.map { ($0.references, $0.position) } + [(file.facts.references, .start)]
      for (references, position) in bodies where !helpers.isEmpty {
        for (reference, _) in NameUses.unpack(references) {
          let dot = reference.utf8.lastIndex(of: UInt8(ascii: "."))
          let name = dot.map { reference[$0...].dropFirst() } ?? reference
          guard let helper = helpers[name], helper.file !== file else { continue }
          uses.append(Use(declaration: helper, part: part, file: file, position: position))
        }
      }
    }
  }

  private static func types(in files: [(SourceFile, Int)]) -> [Substring: Declaration] {
    let all = files.flatMap { file, part in
      file.facts.types.filter {
        $0.owner.isEmpty && $0.kind != .extension && !$0.traits.contains(.isPrivate)
      }
      .map {
        Declaration(
          name: $0.path, type: $0, isPublic: $0.traits.contains(.isPublic), position: $0.position,
          file: file, part: part)
      }
    }
    return Dictionary(grouping: all) { $0.name[...] }.compactMapValues {
      Set($0.map(\.part)).count == 1 ? $0.last : nil
    }
  }

  /// Syntax cannot tell whose member a call means, so only names of several words count, and only
  /// those that one file alone declares and no conformance calls for.
  private static func helpers(in files: [(SourceFile, Int)], types: [Substring: Declaration])
    -> [Substring: Declaration]
  {
    var declarers: [String: Set<ObjectIdentifier>] = [:]
    var helpers: [Substring: Declaration] = [:]
    for (file, part) in files {
      let conforming = Set(file.facts.types.filter { !$0.inherited.isEmpty }.map(\.path))
      for member in file.facts.members where member.name.contains(where: \.isUppercase) {
        declarers[member.name, default: []].insert(ObjectIdentifier(file))
        let isFromAfar =
          member.traits.contains(.isInExtension) && !conforming.contains(member.owner)
          && types[member.owner.prefix { $0 != "." }]?.part != part
        guard isFromAfar || member.owner.isEmpty && member.kind == .function,
          member.traits.isDisjoint(with: [.isPrivate, .isCalledIndirectly])
        else { continue }
        helpers[member.name[...]] = Declaration(
          name: member.owner.isEmpty ? member.name : "\(member.owner).\(member.name)", type: nil,
          isPublic: member.traits.contains(.isPublic), position: member.position, file: file,
          part: part)
      }
    }
    return helpers.filter { declarers[String($0.key)]?.count == 1 }
  }
}
