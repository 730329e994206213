/// A library of dependency injection, as the checker knows it.
///
/// Its `model` is a sketch of its source in Swift, which the checker follows as it does the app's own
/// code. Where the library would touch its storage, the model has one of the macros of
/// `Evaluator+Intrinsics.swift`. These attributes mean something there:
///
/// - `@Container` marks a type whose instances hold registrations.
/// - `@AlsoStatic` marks one whose methods can be called on the type too.
/// - `@Bag` marks one whose extensions declare accessors for keys. Their needs belong to the caller.
/// - `@Modifier` marks a method that takes effect around the expression that it is called on.
/// - `@Text` marks a type whose values are the text that they are made from, such as a name.
/// - `@Temporary` marks a container that is made for a piece of work, and `@Request` one that ends with that.
/// - `@Load` marks a function that does its work once, until its container is emptied.
final class Library: Sendable {
  struct Advice: Sendable {
    /// The code that registers a dependency. The words in capitals stand for its parts.
    var registering: String
    /// The same for a key and for a factory.
    var registeringKey: String = ""
    var registeringFactory: String = "OWNER.shared.TYPE.register { VALUE }"
    /// The same for a type that takes arguments.
    var registeringWithArguments: String?
    /// How to load a module of registrations, whose name stands for `TYPE`.
    var loading: String = "name 'TYPE' where the app starts"
    var breakingCycle: String = "let one of them resolve the next when it is first used"
    var tellingApart: String = ""
  }

  /// Where a file imports several, the first that has a name wins.
  static let known: [Library] = [
    .crosswireFactory, .crosswire, .swinject, .resolver, .dependencies, .factory, .weave,
  ]

  let name: String
  /// The modules that bring it into a file.
  let modules: Set<String>
  /// A type that only its own source declares, by which a copy in the repository is known.
  let marker: String
  /// The library whose containers and model it builds on.
  let base: Library?
  /// The protocol of the types that each hold a group of registrations.
  let moduleProtocol: String?
  /// An argument need only convert to the factory's parameter, and not have its very type.
  let convertsArguments: Bool
  let advice: Advice
  let model: String

  init(
    name: String, modules: Set<String>, marker: String, base: Library? = nil,
    moduleProtocol: String? = nil, convertsArguments: Bool = false, advice: Advice, model: String
  ) {
    self.name = name
    self.modules = modules
    self.marker = marker
    self.base = base
    self.moduleProtocol = moduleProtocol
    self.convertsArguments = convertsArguments
    self.advice = advice
    self.model = model
  }

  var isDescribed: Bool { marker.isEmpty }
  /// A team that uses it has taken on its rule that implementations stay behind their protocols.
  var isOurs: Bool { self === Self.crosswire }
}

extension Library {
  /// One that `.crosswire.json` describes. Its receivers' types are not known, so its calls are global
  /// functions of the model, which `configured` marks for any receiver.
  convenience init(_ entry: Configuration.Container) {
    func declaration(_ spelling: Configuration.Spelling, _ code: String, _ result: String) -> String
    {
      guard let label = spelling.label else {
        return """
          @propertyWrapper struct `\(spelling.name)`<T> {
            init(_ rest: Any...) {}
            var wrappedValue: \(result) { let type = T.self; return \(code) }
          }
          """
      }
      let first = label == "_" ? "_" : "`\(label)`"
      return
        "@AnyReceiver func `\(spelling.name)`<T>(\(first) type: T.Type = T.self) -> \(result) { \(code) }"
    }
    func resolve(_ absence: String) -> String {
      "#resolve(type: type, from: _Registry.shared, absence: \"\(absence)\")"
    }
    let lines =
      entry.register.map {
        declaration($0, "#register(type: type, in: _Registry.shared, replaces: true)", "Any")
      }
      + (entry.resolve ?? []).map { declaration($0, resolve("stops"), "T") }
      + (entry.resolveOptional ?? []).map { declaration($0, resolve("nil"), "T?") }
    let first = entry.register[0]
    let label = first.label == "_" ? "" : "\(first.label ?? ""): "
    self.init(
      name: entry.module, modules: [entry.module], marker: "",
      advice: Advice(registering: "\(first.name)(\(label)SELF, ...)"),
      model: (["@Container class _Registry { static let shared = _Registry() }"] + lines).joined(
        separator: "\n"))
  }
}
