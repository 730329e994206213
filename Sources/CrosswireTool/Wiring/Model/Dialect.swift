/// One library's spellings. It turns what `UseCollector` notes into what the rules judge.
protocol Dialect: Sendable {
  var library: Library { get }

  /// Nil if the call is not this library's.
  func read(_ call: Call) -> [Meaning]?

  /// The keys, factories and the like that a file declares.
  func declarations(in frame: Frame) -> [Meaning]

  /// The type of a parameter of a closure that one of the library's functions takes.
  func type(ofParameter index: Int, of call: Call) -> String?

  /// The code that registers a dependency. `value` makes one, or is `...`.
  func registration(of dependency: Dependency, slot: Slot?, value: String) -> String
}

extension Dialect {
  func declarations(in frame: Frame) -> [Meaning] { [] }

  func type(ofParameter index: Int, of call: Call) -> String? { nil }
}

/// What there is to know of a library, apart from the meaning of its calls.
struct Library: Sendable {
  let name: String
  /// The modules that bring it into a file.
  let modules: Set<String>
  /// A type that only its own source declares, by which a copy in the repository is known.
  let marker: String
  /// The ids of its types whose names other libraries have too.
  var types: [String: String] = [:]
  /// The types of its properties and of its functions' results, by `id.name`.
  var members: [String: String] = [:]
  var vocabulary: Vocabulary
  /// A type with one of these protocols registers nothing until something names it.
  var moduleProtocols: Set<String> = []
  /// The library calls no function of a type with one of these, apart from the entry points.
  var plainSupertypes: Set<String> = []
  var entryPoints: Set<String> = []
  /// The entry points that it calls on a type of the project's only if that has this protocol.
  var protocolsOfEntryPoints: [String: String] = [:]
  /// A team that uses it has taken on its rules: implementations stay behind their protocols, and an
  /// app wires all that it links.
  var isOurs: Bool = false
  var advice: Advice

  struct Advice: Sendable {
    /// How to load a module of registrations, whose name stands for `%`.
    var loading: String = "name '%' where the app starts"
    var breakingCycle: String
    var tellingApart: String
  }
}
