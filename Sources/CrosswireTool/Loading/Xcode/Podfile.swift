import Foundation

/// The modules that CocoaPods may build for a project. A Podfile is a Ruby program, so this takes
/// every name that it or its lock file mentions, whichever target that is for.
struct Podfile {
  private var names: Set<String> = []

  /// The nearest one at or above the project's folder.
  init?(of project: Path, in root: Path) {
    let folders = project.parent.lineage.prefix { $0.isInside(root) }
    guard let folder = folders.first(where: { Files.exists($0 / "Podfile") }) else { return nil }
    let mentioned = Set(["Podfile", "Podfile.lock"].flatMap { Self.terms(in: folder / $0) })
    names = Set(mentioned.compactMap { Path($0).components.first?.asIdentifier })
    // A local pod's module may have another name than the pod.
    let specs = mentioned.map { (folder / $0).normalized }.filter { $0.isInside(root) }
      .flatMap { [$0] + Files.entries(of: $0) }.filter { $0.ending == "podspec" }
    for terms in specs.map(Self.terms) {
      names.formUnion(
        zip(terms, terms.dropFirst()).filter { $0.0.hasSuffix(".module_name") }.map(\.1))
    }
  }

  /// None for a target that CocoaPods has not touched and the Podfile does not name.
  func modules(for target: Target) -> Set<String> {
    let linksPods = target.dependencies.contains { Self.isProduct($0.name) }
    return linksPods || names.contains(target.name.asIdentifier) ? names : []
  }

  /// Whether it is the framework or library through which a target links its pods.
  static func isProduct(_ name: String) -> Bool {
    name.hasPrefix("Pods") || name.hasPrefix("libPods")
  }

  /// The names and paths outside comments.
  private static func terms(in file: Path) -> [String] {
    ((try? Files.text(file)) ?? "").lines.flatMap { line in
      line.prefix { $0 != "#" }.split {
        !$0.isLetter && !$0.isNumber && !"_-+./".contains($0)
      }.map(String.init)
    }
  }
}
