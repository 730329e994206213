/// One kind of fault: its explanation, its check and its wording.
protocol Rule: SendableMetatype {
  static var id: String { get }
  /// Nil if the rule is off until the configuration turns it on.
  static var defaultSeverity: Severity? { get }
  static var explanation: Explanation { get }
  static func check(_ analysis: Analysis) -> [Violation]
}

struct Explanation {
  let finds: String
  let reason: String
  let faulty: String
  let mended: String
}

enum Severity: String, Codable, Comparable {
  case note, warning, error

  static func < (one: Severity, other: Severity) -> Bool {
    one != other && (one == .note || other == .error)
  }
}

struct Violation {
  let module: Module
  let subject: String
  let location: Location
  let message: String
  var notes: [String] = []
  /// What is not proven is reported as no more than this.
  var atMost: Severity = .error
  /// For a place that several apps may reach: the one that it is a fault in.
  var app: String?
}

enum Rules {
  static let all: [any Rule.Type] = [
    Unwired.self, ModuleNeverLoaded.self, DependencyCycle.self, UnwiredOptional.self,
    DuplicateRegistration.self,
    LateBootstrap.self, AmbiguousKey.self, UndeclaredImport.self, UnusedDependency.self,
    ModuleCycle.self,
    LayerViolation.self, ForbiddenImport.self, FeatureIsolation.self, ExposedImplementation.self,
    BoundaryBypass.self,
    ForeignBundle.self, OversizedReducer.self, FileNaming.self, ProductPerModule.self,
  ]
}
