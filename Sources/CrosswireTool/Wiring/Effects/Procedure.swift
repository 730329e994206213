/// One body, followed for one set of things that it is given. It comes down to its effects, in order.
final class Procedure: Identity {
  enum Body: Hashable {
    /// The start of the app, and then what the system may call of types that no code makes.
    case launch, system
    /// A storyboard makes a controller whose type the code does not say.
    case anyScreen
    /// A function, an initializer or a getter.
    case member(Member)
    case setter(Member)
    /// The first value of a stored property.
    case initial(Member)
    case closure(Closure)
    /// What making an object does besides its initializer.
    case setUp(Object)
    /// Code that was not read makes a value of the type.
    case madeOutside(TypeDecl)
    /// A property of this name is read, on a value whose type is not known. `reader` is the type whose
    /// code does so, if it has such a property itself.
    case anyProperty(String, reader: TypeDecl?)
    /// A member that nothing was seen to use.
    case unused(Member)
  }

  struct Context: Hashable {
    let body: Body
    var this: Value = .unknown
    var arguments: [Value] = []
    var bindings: Bindings = Bindings()
    /// It is an override's closure, or a helper of that, so its registrations last only for a piece of work.
    var isPassing: Bool = false
    var ambient: Ambient = Ambient()
    /// The optional properties of `self` that its caller has filled.
    var settled: [Member] = []
    /// For a container that goes on asking its parents: the call that its needs belong to.
    var site: Site?

    /// `self`, if that is the wrapper of one property, or a view around others.
    var wrapper: Object? {
      guard case .object(let object) = this.constant else { return nil }
      let wrapsProperty = object.site != nil && object.decl.traits.contains(.isPropertyWrapper)
      return wrapsProperty || object.holdsViews ? object : nil
    }

    /// Few contexts differ only in the rest, which takes most of the time to hash.
    func hash(into hasher: inout Hasher) {
      hasher.combine(body)
      func add(_ value: Value) {
        hasher.combine(value.type.decl)
        for thing in value.things { hasher.combine(thing) }
      }
      add(this)
      arguments.forEach(add)
      if !ambient.isPlain { hasher.combine(ambient) }
      for type in bindings.types { hasher.combine(type) }
    }
  }

  let context: Context
  let result: Cell = Cell()
  var effects: [Effect] = []
  /// Those of its effects, at any depth, that hold no others.
  var steps: [Step] = []
  /// The builds in which it may return.
  var returns: Builds = .all
  /// It throws only if one of these lookups finds nothing. Nil if it may for another reason.
  var causes: [Need]? = []
  /// The types of its expression statements, for a result builder.
  var listed: [TypeRef] = []
  /// What it has made at each point of its code, so that following it again finds the same.
  var made: [Point: AnyObject] = [:]
  /// It calls Crosswire's `bootstrap`.
  var bootstraps: Bool = false
  /// Where it gives a container the context of a test or a preview.
  var contextChange: Site?
  var isPending: Bool = false
  var timesFollowed: Int = 0

  struct Point: Hashable {
    let node: Int32
    /// These tell apart the calls of a helper and the turns of a loop.
    let site: Int32?
    var visit: Int = 0
    let kind: ObjectIdentifier
  }

  /// How many closures, each made by code that was handed the one before, lead to it.
  let handOvers: Int

  init(_ context: Context) {
    self.context = context
    let given = max(context.arguments.handOvers, context.this.objects.map(\.handOvers).max() ?? 0)
    handOvers =
      if case .closure(let closure) = context.body { max(given, closure.creator.handOvers) } else {
        given
      }
  }

  var setsUp: Object? { if case .setUp(let object) = context.body { object } else { nil } }

  var member: Member? {
    switch context.body {
    case .member(let member), .setter(let member), .initial(let member), .unused(let member): member
    case .closure(let closure): closure.scope.member
    default: nil
    }
  }
}

extension [Value] {
  /// Those of the code that is given these values.
  var handOvers: Int { flatMap(\.closures).map { $0.creator.handOvers + 1 }.max() ?? 0 }
}

/// How sure it is that a step runs, once the code around it does.
enum Reach: Comparable {
  /// It may be a mistake of the analysis, or be guarded in a way that is not followed.
  case doubtful
  /// Only its name says that it is what the code means.
  case guessed
  /// It runs under some condition, or when the system says.
  case likely
  case certain
}

struct Step {
  enum Action {
    case register(Registration)
    case need(Need)
    /// The code has found that the need is served.
    case assume(Need)
    /// The code gets here only if one of these has found nothing.
    case miss([Need])
    case make(Object)
    /// With no key, it removes everything.
    case remove(Containers, Key?)
    /// What these steps remove counts as gone, as when an error ends them before they put it back.
    case interrupt([Step])
    case call(Procedure)
    /// The first value of a lazy property, which is made here unless it was before.
    case once(Procedure)
    /// A closure that code which was not read may call now or later. A task's is a `racing` one.
    case escape(Procedure, racing: Site? = nil)
    /// What the system calls when the app has launched.
    case later(Procedure)
    /// From here on the app has a window. In the background it runs without one.
    case connectScene
    /// It escapes unless something is seen to consume it.
    case closure(Closure)
    /// Of a property that SwiftUI's environment fills, perhaps on a view that other code has just made.
    case read(Member, isOfNewView: Bool)
    /// A view is made, or shown as the root of a tree.
    case view(View, isRoot: Bool)
    /// A tree is started with a view that could not be followed.
    case blindHost

    var need: Need? { if case .need(let need) = self { need } else { nil } }
  }

  let action: Action
  let builds: Builds
  let reach: Reach
  /// It lies under a test of something that the code was given.
  let isGuarded: Bool
  /// It is one case of a router, or one of several targets of a call.
  let isRoute: Bool
  let isInLoop: Bool
}

enum Effect {
  enum Exit { case `break`, `return`, `throw`, stop }
  /// Where an error goes that is thrown.
  enum Failure: Comparable { case caught, unknown, uncaught }

  case step(Step)
  /// One of the arms that the build has is run.
  case branch([(builds: Builds, effects: [Effect])])
  /// What an exit of this kind leaves.
  case block(Exit, [Effect])
  case exit(Exit)
  /// Run any number of times.
  case loop([Effect])
  case catching(Failure, [Effect])
  /// The first run when the second have ended, in any way but a stop.
  case deferring([Effect], [Effect])
  /// What they register in the container lasts only until they end.
  case providing(Containers, [Effect])
}
