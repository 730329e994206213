/// Turns the steps of fixes into changes to the text of manifests.
final class ManifestEdits {
  /// A step that cannot be made.
  struct Refusal: Error {
    let step: Fix.Step
    let reason: String
  }

  private let project: Project
  private let base: Change
  /// The manifests before any step. SARIF starts from them once for each finding.
  private var parsed: [Path: SwiftEdit] = [:]

  init(_ project: Project, after base: Change? = nil) {
    self.project = project
    self.base = base ?? Change(root: project.root)
  }

  /// With those steps that could be made.
  func change(making steps: [Fix.Step]) throws -> (change: Change, refusals: [Refusal]) {
    var (change, refusals) = (base, [Refusal]())
    for (folder, steps) in Dictionary(grouping: steps.uniqued { $0 }, by: \.package) {
      guard let file = project.package(at: folder)?.file else { continue }
      try change.edit(file.relative(to: project.root)) { original in
        // Additions go first, so that a list keeps its layout instead of being empty in between.
        var pending =
          steps.filter { $0.action.source != nil } + steps.filter { $0.action.source == nil }
        var text = original
        while !pending.isEmpty {
          // Each reading of the text serves one step for each list.
          let round = pending.uniqued(by: \.action.list)
          pending.removeAll(where: round.contains)
          guard
            var edit = (text == original ? parsed[file] : nil) ?? (try? SwiftEdit(text, at: file))
          else {
            let reason = "\(file.name) does not parse"
            refusals += (round + pending).map { Refusal(step: $0, reason: reason) }
            return original
          }
          if text == original { parsed[file] = edit }
          for step in round {
            do { try edit.make(step.action) } catch {
              let reason =
                "in \(file.relative(to: project.root)), \(FileError(error, at: file).cause)"
              refusals.append(Refusal(step: step, reason: reason))
            }
          }
          text = edit.result
        }
        return text
      }
    }
    return (change, refusals)
  }

  /// For each finding whose fix can be written, the change that it alone makes.
  func changes(for findings: [Finding]) -> [Finding: Change] {
    findings.reduce(into: [:]) { changes, finding in
      guard let steps = finding.fix?.steps, !steps.isEmpty, let result = try? change(making: steps),
        result.refusals.isEmpty
      else { return }
      changes[finding] = result.change
    }
  }
}

extension Fix.Action {
  /// The target whose dependencies it edits, or nothing for the package's own lists.
  fileprivate var list: String {
    switch self {
    case .addDependency(_, let target), .removeDependency(_, let target): target
    case .addProduct, .addPackage: ""
    }
  }
}

extension SwiftEdit {
  fileprivate mutating func make(_ action: Fix.Action) throws {
    switch action {
    case .addDependency(let dependency, let target): try add(dependency, to: target)
    case .removeDependency(let name, let target): try remove(name, from: target)
    case .addProduct(let name): try addProduct(name)
    case .addPackage: try addToPackage("dependencies", action.source ?? "")
    }
  }
}
