/// What ends a finding. The text output, SARIF and `check --fix` all work from this.
enum Fix: Hashable {
  /// Edits that are certain, to be made all together or not at all.
  case steps([Step])
  /// What to do instead, and why the tool does not do it.
  case byHand(String)

  struct Step: Hashable {
    /// The folder of the package whose manifest it edits.
    let package: Path
    let action: Action
  }

  enum Action: Hashable, CustomStringConvertible {
    case addDependency(Manifest.Dependency, target: String)
    case removeDependency(String, target: String)
    /// A library that holds the target of its name.
    case addProduct(String)
    /// By its path from the package that gets it.
    case addPackage(String)

    var description: String {
      switch self {
      case .addDependency(let dependency, let target): "add '\(dependency.name)' to '\(target)'"
      case .removeDependency(let name, let target): "remove '\(name)' from '\(target)'"
      case .addProduct(let name): "add the product '\(name)'"
      case .addPackage(let path): "add the package '\(path)'"
      }
    }

    /// What it writes.
    var source: String? {
      switch self {
      case .addDependency(let dependency, _): dependency.source
      case .removeDependency: nil
      case .addProduct(let name):
        ".library(name: \(name.swiftLiteral), targets: [\(name.swiftLiteral)])"
      case .addPackage(let path): ".package(path: \(path.swiftLiteral))"
      }
    }
  }

  var steps: [Step] { if case .steps(let steps) = self { steps } else { [] } }
}

extension Project {
  func package(at folder: Path) -> Manifest? {
    surroundings.manifests.first { $0.folder == folder }
  }

  /// The notes that tell a reader how to make a fix.
  func advice(for fix: Fix, about module: Module) -> [String] {
    if case .byHand(let advice) = fix { return [advice] }
    let isRemoval = fix.steps.contains { $0.action.source == nil }
    return fix.steps.map { step in
      let file = package(at: step.package)?.file.relative(to: root) ?? ""
      let source = step.action.source ?? ""
      switch step.action {
      case .removeDependency: return "remove it from the dependencies"
      case .addProduct: return "in \(file), add to the products: \(source)"
      case .addPackage: return "in \(file), add to the package's dependencies: \(source)"
      case .addDependency(let dependency, let target):
        let owner = modules.first {
          $0.target.id == Target.ID(container: step.package, name: target)
        }
        let place = owner.map { text(of: declaration(of: $0)) } ?? file
        let reason =
          isRemoval ? "'\(target)' may get '\(dependency.name)' only through it, so " : ""
        return "\(reason)in \(place), add to the dependencies: \(source)"
      }
    }
  }
}
