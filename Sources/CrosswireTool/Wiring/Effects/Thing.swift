/// The values that are followed one by one. All others are known by their type alone.
enum Thing: Hashable {
  case object(Object)
  case closure(Closure)
  case view(View)
  case list([Value])
  case type(TypeRef)
  /// Something that is made from a type in order to look it up, such as its `ObjectIdentifier`.
  case typeKey(TypeRef, Key.Name, Key.Spelling)
  /// The dictionary in which a team's own container keeps its registrations, or the one that this
  /// has under the key `outer`.
  case store(Space, Object?, outer: [Value] = [])
  case keyPath(root: TypeDecl?, [String])
  case nothing
  case text(String)
  case truth(Bool)
  case enumCase(Member)
  /// A factory, by the property that declares it.
  case slot(Slot)
  case registration(Registration)
  /// The result of a need, which is nil if nothing is registered.
  case lookup(Need)
  /// A Bool that equals `isPresent` if something is registered for the need.
  case answer(Need, isPresent: Bool)

  /// A list. Those inside it are cut short, or a loop could nest them without end.
  static func listing(_ elements: [Value], depth: Int = 2) -> Thing {
    .list(
      elements.map { element in
        guard element.things.contains(where: \.isList) else { return element }
        let isKept = depth > 0
        var flat = element.keeping { isKept || !$0.isList }
        for case (let index, .list(let inner)) in flat.things.enumerated() {
          flat.things[index] = listing(inner, depth: depth - 1)
        }
        flat.things +=
          isKept ? [] : element.views.map(Thing.view).filter { !flat.things.contains($0) }
        return flat
      })
  }

  /// For an object or a type.
  var exactType: TypeRef? {
    switch self {
    case .object(let object): object.type
    case .type(let type): type
    default: nil
    }
  }

  var isDistinct: Bool { if case .object(let object) = self { object.isDistinct } else { false } }
  var isView: Bool { if case .view = self { true } else { false } }
  var isClosure: Bool { if case .closure = self { true } else { false } }
  var isStore: Bool { if case .store = self { true } else { false } }
  var isList: Bool { if case .list = self { true } else { false } }

  var isLiteral: Bool {
    switch self {
    case .nothing, .text, .truth, .enumCase: true
    default: false
    }
  }
}
