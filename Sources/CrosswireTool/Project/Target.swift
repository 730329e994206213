/// A module as its build system describes it. SwiftPM, Xcode and the configuration all give this one
/// form, and nothing that is built on it asks which of them did.
struct Target: Sendable {
  enum Kind: String, Codable {
    case regular, executable, test, macro, plugin, binary, system, app
  }

  struct ID: Hashable, Sendable {
    /// The package's folder, the `.xcodeproj` or the configuration file.
    let container: Path
    let name: String
  }

  struct Source: Sendable {
    let path: Path
    var platforms: Platforms = .all
    /// The builds that leave it out: true if all of that kind do, false if only some.
    var exclusions: [BuildConfiguration: Bool] = [:]
  }

  struct Dependency: Sendable {
    /// What stands in for the targets of a dependency that was not read.
    enum Unread: Sendable {
      /// A fetched package, a pod or a binary. It cannot name what the repository declares.
      case fetched
      /// As `fetched`, and it is known not to use Crosswire.
      case unrelated
      /// A part of the repository that is not there or does not load.
      case missing
      /// A product that does not exist, and may be meant to be any of these.
      case oneOf([ID])
    }

    /// As it is declared.
    let name: String
    /// The package that the declaration names.
    var package: String?
    var targets: [ID] = []
    var unread: Unread?
    /// False for one that is only embedded, only built first, or disabled.
    var isLinked: Bool = true
    /// It needs one of these traits of the package; empty if it needs none.
    var traits: [String] = []
    /// No app enables any of its `traits`.
    var isDisabled: Bool = false
    var platforms: Platforms = .all
    /// The names under which its modules are imported, by their own.
    var aliases: [String: String] = [:]

    var isConditional: Bool { platforms != .all || !traits.isEmpty }
  }

  /// The platforms that an app made from the target runs on.
  struct Deployment: Sendable {
    enum Certainty {
      /// It is built for each of them.
      case each
      /// It is built for one or more of them.
      case some
      /// They are only the likely ones.
      case guessed
    }

    var platforms: Platforms = .all
    var certainty: Certainty = .guessed
  }

  var id: ID
  var kind: Kind
  /// The file that declares it.
  var declaredIn: Path
  var folder: Path
  /// What `import` calls it. A module map may give several names, and so may configurations.
  var importNames: [String]
  var sources: [Source] = []
  /// The other files and folders that its build or its tests read.
  var inputs: [Path] = []
  /// What goes into its `Bundle.module`; nil where the build makes no such bundle.
  var resources: [Path]?
  var dependencies: [Dependency] = []
  /// False where `dependencies` is not known, and only the imports tell.
  var declaresDependencies: Bool = true
  /// Nil where it is not known, as in a plugin.
  var languageMode: LanguageMode?
  var deployment: Deployment = Deployment()
  /// Empty where its build settings are not known.
  var builds: [BuildConfiguration: Build] = [:]
  /// The classes that the system makes first: from its main storyboard, or as an extension's principal class.
  var firstClasses: Set<String> = []
  /// The classes that its storyboards and nibs name. Nil if they are not known, or if Objective-C may
  /// make others.
  var archivedClasses: Set<String>?
  /// The same for the scene delegates that its property list names.
  var sceneClasses: Set<String>?
  /// The modules that CocoaPods may give it.
  var pods: Set<String> = []
  /// The build plugins that run on it, which may write more source.
  var plugins: [String] = []
  /// Source of its own that could not be read.
  var gaps: [Gap] = []
  /// The package that it is part of, whose manifest lists each module that it may import. Any other
  /// target may also import what it reaches through its dependencies.
  var package: Manifest?
  /// The `.xcodeproj` that it is part of, for display.
  var project: Path?
  /// Set where an entry under `apps` stands in for it.
  var displayName: String?

  var name: String { displayName ?? id.name }
}
