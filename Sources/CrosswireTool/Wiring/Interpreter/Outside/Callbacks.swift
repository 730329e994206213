/// Which members of a type the system or a fetched package may call: overrides of its methods,
/// witnesses of its protocols, and what is exposed to Objective-C. No other code runs unless it is named.
final class Callbacks {
  /// The requirements of well-known protocols, by the starts of their names.
  private static let requirements: [String: [String]] = {
    let table = """
      : Sendable AnyObject Error CaseIterable ObservableObject NSObjectProtocol NSObject Decodable String \
      Int OptionSet RawRepresentable CodingKey PreviewProvider Observable
      == hash: Equatable Hashable
      <: Comparable
      id: Identifiable
      encode: Codable Encodable
      description: CustomStringConvertible
      body: View ViewModifier App Scene ToolbarContent Commands Widget WidgetBundle
      body reduce: Reducer ReducerProtocol
      application userNotificationCenter: UIApplicationDelegate NSApplicationDelegate
      scene window state: UISceneDelegate UIWindowSceneDelegate
      """
    let pairs = table.lines.flatMap { line in
      let parts = line.split(separator: ":", omittingEmptySubsequences: false)
      return String(parts[1]).words.map { ($0, parts[0].split(separator: " ").map(String.init)) }
    }
    return Dictionary(uniqueKeysWithValues: pairs)
  }()

  private let symbols: Symbols
  /// These are called in order at launch, and not again.
  private let atLaunch: Set<Member>
  private var known: [TypeDecl: [Member]] = [:]

  init(_ symbols: Symbols, atLaunch: [Member]) {
    self.symbols = symbols
    self.atLaunch = Set(atLaunch)
  }

  func of(_ decl: TypeDecl) -> [Member] {
    if let found = known[decl] { return found }
    let protocols =
      decl.lineage.filter { $0.isForeign && !$0.isSystemClass }.map {
        decl.hasOtherViewProtocol && $0.name == "View" ? "OtherView" : $0.name
      }
    var (found, seen) = ([Member](), [String: [Member]]())
    for owner in decl.lineage where !owner.isForeign && !owner.isModel {
      for member in owner.members
      where member.name != "init" && !member.isRequirement && member.node.kind != .enumCase {
        // The nearest declaration runs, if any of them is called.
        let nearest = seen[member.name]?.first { $0.hides(member) } ?? member
        seen[member.name, default: []].append(member)
        guard
          nearest.body != nil || nearest.isStatic && nearest.initial != nil
            || nearest.traits.contains(.isLazy) || nearest.isOverridingObserver,
          !atLaunch.contains(nearest), !found.contains(nearest),
          isCalled(member, protocols: protocols)
        else { continue }
        found.append(nearest)
      }
    }
    known[decl] = found
    return found
  }

  /// The same for the extensions of a type that the repository does not declare.
  func ofExtensions(of decl: TypeDecl) -> [Member] {
    decl.members.filter { member in
      !member.unit.isModel && member.body != nil && member.name != "init"
        && (!member.traits.isDisjoint(with: [.isDynamic, .isOverride])
          || decl.membersByName[member.name]?.contains {
            $0.unit.isModel && $0.isExposed && member.answers($0)
          } == true
          || decl.isForeign
            && isCalled(
              member,
              protocols: decl.supertypes.compactMap(\.type.decl).filter(\.isForeign).map(\.name)))
    }
  }

  private func isCalled(_ member: Member, protocols: [String]) -> Bool {
    if member.traits.contains(.isDynamic) || member.isDynamicLookup { return true }
    if member.traits.contains(.isOverride) {
      // It overrides the SDK's if no class of the project's declares it above.
      return member.owner?.lineage.dropFirst().contains {
        $0.kind == .class
          && $0.membersByName[member.name]?.contains { $0.labels == member.labels } == true
      } == false
    }
    guard !member.traits.contains(.isPrivate) else { return false }
    return protocols.contains { name in
      if let starts = Self.requirements[name] {
        return starts.contains(where: member.name.hasPrefix)
      }
      // A delegate is an object, and is told who calls it.
      let fitsDelegate =
        !member.isFunction
        || !member.parameters.isEmpty && !member.isStatic && member.generics.isEmpty
      return !symbols.takesContainer(member) && (fitsDelegate || !name.namesDelegate)
    }
  }
}

extension Member {
  /// For a namesake that it inherits. An override writes out the types that are generic parameters there.
  fileprivate func hides(_ other: Member) -> Bool {
    owner !== other.owner && labels == other.labels
      && zip(parameters, other.parameters).allSatisfy { own, inherited in
        own.annotation?.text == inherited.annotation?.text
          || traits.contains(.isOverride)
            && other.owner?.generics.contains(inherited.annotation?.text ?? "") == true
      }
  }
}
