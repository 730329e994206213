/// What a dialect makes of a piece of source. The rules know nothing else of a library.
enum Meaning {
  case provides(Provider)
  case needs(Need)
  case declares(Slot)
  /// The app takes over the registrations of another root.
  case includes(Holder, Place)
  case requires(Requirement)
  case opens(Opening)
  /// By the id of a module of registrations.
  case asksWhetherLoaded(String, Place)
}

/// Which container a registration goes to, or a need is asked of.
enum Holder: Hashable {
  case app
  case child(String)
  case root(String)
  /// It may be a container, or not.
  case uncertain
}

/// Where something is registered or needed. Through a team's helper, that is the helper's call.
struct Place {
  let file: SourceFile
  var site: Site
  /// The modules of the helpers in between, which an app must have too.
  var helpers: [Module] = []
  /// The use that takes the factory around it.
  var builder: Int?
  /// The functions and types that it is an argument of.
  var callees: [String] = []

  var location: Location { file.location(site.position) }
  var member: Symbols.Member? { site.member.map { Symbols.Member(file: file, index: $0) } }

  /// The top-level code of a file counts as one member.
  func isInSameMember(as other: Place) -> Bool {
    file === other.file && site.member == other.site.member
  }
}

/// How long a value is kept, as far as a rule asks.
enum Keeping: Hashable {
  case unspecified
  /// Once for the app, whatever it was built from.
  case singleton
  case scope(String)
}

/// A key or a factory.
struct Slot {
  enum Fallback {
    case value
    /// There is none, so a need for it fails unless it is registered.
    case failure
    case nothing
  }

  let dependency: Dependency
  /// The property by which users know it.
  var property: String?
  let valueType: String
  let location: Location
  let module: Module
  let dialect: any Dialect
  var fallback: Fallback
  /// The member whose code gives its default.
  var defaultSource: Symbols.Member?
  /// The id of the type that its default makes.
  var implementation: String?
  /// The protocol whose registration it follows.
  var followed: Dependency?
  var keeping: Keeping = .unspecified
  /// Its factory runs on whichever thread resolves it, and could be tied to the main actor instead.
  var lacksIsolation: Bool = false
  /// Its defaults for tests and previews that the library cannot see, because of their types.
  var ignoredDoubles: [(member: Symbols.Member, type: String)] = []
}

struct Provider {
  var dependency: Dependency
  var holder: Holder = .app
  let place: Place
  let dialect: any Dialect
  /// The id of the use that takes its factory, which the needs in that factory refer to.
  var builder: Int?
  /// The id of the type that it makes.
  var implementation: String?
  var argumentType: String?
  /// Where an app may have several containers that cannot be told apart: what is known of this one.
  var container: String = ""
  var keeping: Keeping = .unspecified
  /// It passes on a value that it was given, or is an override; another registration may come first.
  var replaces: Bool = false
  /// An override that covers only what the code around it runs, which its own module must reach.
  var isLocal: Bool = false
  /// It offers another registration's value under a further type.
  var isForwarding: Bool = false
  /// Its value is made before it is registered.
  var isInstance: Bool = false
  /// Only a need that awaits it can build it.
  var isAsync: Bool = false
  /// See `Slot.lacksIsolation`.
  var lacksIsolation: Bool = false

  var file: SourceFile { place.file }
  var location: Location { place.location }

  /// `original` is nil if it is not known.
  mutating func forward(to original: Provider?) {
    isForwarding = true
    (builder, implementation) = (original?.builder, original?.implementation)
    container = original?.container ?? "\(file.path) \(place.site.position)"
    if original?.holder == .uncertain { holder = .uncertain }
  }
}

struct Need {
  /// What happens if nothing is registered.
  enum Absence {
    case stops
    /// An error is thrown. `Wiring` settles whether anything catches it.
    case isThrown
    /// The code goes on with nil, and perhaps no one meant it to.
    case isSilent
    /// The code asks whether it is there.
    case isHandled
  }

  var dependency: Dependency
  var holder: Holder = .app
  var place: Place
  let dialect: any Dialect
  var absence: Absence = .stops
  /// It is read whenever the enclosing factory or initializer runs.
  var isEager: Bool
  /// It only asks whether the dependency is registered.
  var isQuestion: Bool = false
  /// It stops the program if its value is nil.
  var isForced: Bool = false
  var isPropertyWrapper: Bool = false
  var isAwaited: Bool = false
  var isOffMainActor: Bool = false
  var argumentType: String?
  /// Why it may not be a need at all.
  var doubt: String?

  var file: SourceFile { place.file }
  var location: Location { place.location }
}

/// One module of registrations that must be loaded before another, by the ids of their types.
struct Requirement {
  let module: String
  let required: String
  let place: Place
}

/// A place that opens a scope.
struct Opening {
  /// Nil if it cannot be worked out.
  let scope: String?
  /// It is opened on the app's own container.
  let isLasting: Bool
  /// Its container is named, and not one that the code is given, which may be a child.
  let isOnShared: Bool
  /// It lasts only for a piece of work, in a child container.
  let isPassing: Bool
  /// The scopes that are opened around it.
  let outer: [String]
  let place: Place
}
