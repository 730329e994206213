import Foundation
import SwiftParser
import SwiftSyntax

/// Finds what modules do for an app merely by being linked into it, though nothing imports them.
/// A look at the bytes picks the few files that are worth parsing.
final class LinkEffects {
  private struct Effect: Sendable {
    let text: String
    let line: Int
    /// Both empty unless it is a conformance.
    var type: String = ""
    var protocols: [String] = []
  }

  private struct Glance: Sendable {
    /// The types that the file declares at the start of a line.
    var types: [String] = []
    /// The types that it seems to give a conformance.
    var extended: [String] = []
    var hasExport: Bool = false
  }

  private let project: Project
  private var glances: [Module: [Glance]] = [:]
  private var effects: [Path: [Effect]] = [:]

  init(_ project: Project) { self.project = project }

  /// The first effect that goes with `lost`. The modules in `direct` are those that the link names.
  func first(in lost: Set<Module>, direct: [Module]) -> String? {
    if let foreign = direct.first(where: { lost.contains($0) && $0.files.isEmpty }) {
      return "the C code or resources of '\(foreign.name)'"
    }
    let modules = lost.sorted().filter { $0.target.kind == .regular }
    for module in modules where glances[module] == nil {
      glances[module] = module.files.map(\.path).parallelMap(Self.glance)
    }
    // A conformance can be asked for at run time, if both its type and its protocol stay.
    let own = Set(modules.flatMap { glances[$0] ?? [] }.flatMap(\.types))
    for module in modules {
      for (file, glance) in zip(module.files, glances[module] ?? [])
      where glance.hasExport && direct.contains(module) || !glance.extended.allSatisfy(own.contains)
      {
        let found = effects[file.path] ?? [file.path].parallelMap(Self.effects)[0]
        effects[file.path] = found
        for effect in found {
          let place = "(\(file.path.relative(to: project.root)):\(effect.line))"
          if effect.type.isEmpty, direct.contains(module) { return "\(effect.text) \(place)" }
          guard !own.contains(effect.type),
            let name = effect.protocols.first(where: { !own.contains($0) && $0 != "Sendable" })
          else { continue }
          return "the conformance '\(effect.text): \(name)' \(place)"
        }
      }
    }
    return nil
  }

  private static func glance(at path: Path) -> Glance {
    guard let data = try? Files.read(path) else { return Glance() }
    func words(_ bytes: Data) -> [String] { String(decoding: bytes, as: UTF8.self).words }
    var glance = Glance(
      hasExport: ["@objc", "@_cdecl", "@_silgen_name", "@_dynamicReplacement"].contains(
        where: data.contains(text:)))
    for start in data.offsets(of: "extension") {
      let head = data[start...].prefix(400).prefix { $0 != UInt8(ascii: "{") }
      guard let colon = head.firstIndex(of: UInt8(ascii: ":")),
        case let names = words(head[..<colon]),
        names.first == "extension", names.count > 1, !names.contains("where")
      else { continue }
      glance.extended.append(names[1])
    }
    for start in ["struct ", "class ", "enum ", "actor ", "protocol "].flatMap({
      data.offsets(of: $0)
    }) {
      let line = data[(data[..<start].lastIndex(of: 10).map { $0 + 1 } ?? 0)..<start]
      guard line.first != 32, line.first != 9, !line.contains(UInt8(ascii: "/")),
        !words(line).contains("import"),
        line.last ?? 32 == 32
      else { continue }
      glance.types += words(data[start...].prefix(120)).dropFirst().prefix(1)
    }
    return glance
  }

  private static func effects(at path: Path) -> [Effect] {
    var text = (try? Files.text(path)) ?? ""
    let (tree, lines) = text.withUTF8 { (Parser.parse(source: $0), LineTable($0)) }
    func effects(of statements: CodeBlockItemListSyntax) -> [Effect] {
      statements.map(\.item).flatMap { item -> [Effect] in
        let line = lines.position(of: item).line
        if let branches = item.as(IfConfigDeclSyntax.self) {
          return branches.clauses.compactMap { $0.elements?.as(CodeBlockItemListSyntax.self) }
            .flatMap(effects)
        }
        if let node = item.as(ExtensionDeclSyntax.self), let inherited = node.inheritanceClause {
          let type = node.extendedType.trimmedDescription
          let protocols = inherited.inheritedTypes.map {
            ($0.type.as(AttributedTypeSyntax.self)?.baseType ?? $0.type).trimmedDescription
          }
          return [
            Effect(text: type, line: line, type: type.words.first ?? type, protocols: protocols)
          ]
        }
        let attributes =
          Syntax(item).asProtocol((any WithAttributesSyntax).self)?.attributes.names ?? []
        guard
          attributes.contains(
            where: ["objc", "_cdecl", "_silgen_name", "_dynamicReplacement"].contains),
          !item.is(ProtocolDeclSyntax.self), !item.is(EnumDeclSyntax.self)
        else { return [] }
        let name = Syntax(item).asProtocol((any NamedDeclSyntax).self)?.name.text ?? "an extension"
        return [Effect(text: "the run-time name '\(name)'", line: line)]
      }
    }
    return effects(of: tree.statements)
  }
}
