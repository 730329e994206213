import Foundation

/// The work of `check --fix`, up to the writing: the edits, each confirmed by loading its manifest.
struct FixRun {
  private(set) var change: Change
  /// Reads the project as it will be.
  private(set) var loader: ProjectLoader
  private(set) var made: [Fix.Step] = []
  /// The steps that could not be made, and why.
  private var refused: [Fix.Step: String] = [:]

  /// `findings` gives those to fix. One fix may make another certain, so this goes on until none is
  /// left, and a second run finds nothing to do.
  init(_ project: Project, loader: ProjectLoader, findings: (Project) throws -> [Finding]) throws {
    change = Change(root: project.root)
    self.loader = loader
    var project = project
    while try make(findings(project).compactMap { $0.fix?.steps }, in: project) {
      project = try self.loader.load(project.configuration)
    }
  }

  /// Why a finding is still there; nil if its own notes say so, or its rule has no fix.
  func obstacle(to finding: Finding) -> String? {
    finding.fix?.steps.lazy.compactMap { refused[$0] }.first
  }

  /// Returns whether it changed anything.
  private mutating func make(_ fixes: [[Fix.Step]], in project: Project) throws -> Bool {
    let edits = ManifestEdits(project, after: change)
    var loaded: [String: Result<Manifest, any Error>] = [:]
    while true {
      let done = Set(made)
      let steps = fixes.filter { $0.allSatisfy { refused[$0] == nil } }.joined()
        .filter { !done.contains($0) }.uniqued { $0 }
      guard !steps.isEmpty else { return false }
      var (attempt, refusals) = try edits.change(making: steps)
      var packages: [Path: Manifest] = [:]
      if refusals.isEmpty {
        let trials = try Set(steps.map(\.package)).sorted().compactMap(project.package).map {
          let text = try attempt.text(of: $0.file.relative(to: project.root))
          return (package: $0, text: text, key: "\($0.file) \(text)")
        }
        let new = trials.filter { loaded[$0.key] == nil }
        loader.progress("Loading \(new.count.counted("edited manifest"))")
        let results = new.parallelMap {
          [loader = loader.manifestLoader, root = project.root] trial in
          Result { try loader.trial(of: trial.package, text: trial.text, in: root) }
        }
        loader.progress("")
        loaded.merge(zip(new.map(\.key), results)) { $1 }
        for (package, _, key) in trials {
          let own = steps.filter { $0.package == package.folder }
          do {
            guard let after = try loaded[key]?.get() else { continue }
            packages[package.folder] = after
            refusals += Confirmation.refusals(of: own, before: package, after: after)
          } catch {
            refusals += Self.refusals(
              of: own, failingWith: FileError(error, at: package.file), in: attempt)
          }
        }
      }
      for refusal in refusals { refused[refusal.step] = refusal.reason }
      guard refusals.isEmpty else { continue }
      change = attempt
      made += steps
      loader.edited.merge(packages) { $1 }
      return true
    }
  }

  /// The compiler names a line. The additions on it are to blame, or else all the steps.
  private static func refusals(
    of steps: [Fix.Step], failingWith failure: FileError, in change: Change
  )
    -> [ManifestEdits.Refusal]
  {
    let place = failure.cause.components(separatedBy: failure.path.name + ":").dropFirst().first
    let lines = (try? change.text(of: failure.path.relative(to: change.root)))?.lines ?? []
    let line = place.flatMap { Int($0.prefix(while: \.isNumber)) }.flatMap {
      lines.dropFirst(max($0 - 1, 0)).first
    }
    let suspects = steps.filter { step in
      step.action.source.map { line?.contains($0) == true } == true
    }
    let reason =
      "with the edit, " + failure.cause.replacingOccurrences(of: change.root.text + "/", with: "")
    return (suspects.isEmpty ? steps : suspects).map {
      ManifestEdits.Refusal(step: $0, reason: reason)
    }
  }
}
