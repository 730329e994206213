import Foundation

/// The work of `check --fix`, up to the writing: the edits, each confirmed by loading its manifest.
struct FixRun {
  private(set) var change: Change
  /// Reads the project as it will be.
  private(set) var loader: ProjectLoader
  private(set) var made: [Fix.Step] = []
  /// The steps that could not be made, and why.
  private var refused: [Fix.Step: String] = [:]
  /// By manifest and text, what it loaded as.
  private var loaded: [Path: [String: Result<Manifest, any Error>]] = [:]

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
    let (edits, done) = (ManifestEdits(project, after: change), Set(made))
    loader.progress("Loading the edited manifests")
    defer { loader.progress("") }
    while true {
      let steps = fixes.filter { $0.allSatisfy { refused[$0] == nil } }.joined()
        .filter { !done.contains($0) }.uniqued { $0 }
      guard !steps.isEmpty else { return false }
      var (attempt, refusals) = try edits.change(making: steps)
      let groups = refusals.isEmpty ? Array(Dictionary(grouping: steps, by: \.package).values) : []
      let trials = try confirm(groups, edits: edits, in: project)
      for suspects in trials.map(\.refusals) where !suspects.isEmpty {
        // A few suspects are each tried alone, so that one bad edit does not hold back a good one.
        let alone = (2...8).contains(suspects.count) ? suspects.map { [$0.step] } : []
        let guilty = try confirm(alone, edits: edits, in: project).flatMap(\.refusals)
        refusals += guilty.isEmpty ? suspects : guilty
      }
      for refusal in refusals { refused[refusal.step] = refusal.reason }
      guard refusals.isEmpty else { continue }
      change = attempt
      made += steps
      for package in trials.compactMap(\.package) { loader.edited[package.folder] = package }
      return true
    }
  }

  /// Loads a manifest with each group of steps, all of which are for one package.
  private mutating func confirm(_ groups: [[Fix.Step]], edits: ManifestEdits, in project: Project)
    throws -> [(package: Manifest?, refusals: [ManifestEdits.Refusal])]
  {
    let root = project.root
    let trials = try groups.compactMap { steps in
      try project.package(at: steps[0].package).map { package in
        let text = try edits.change(making: steps).change.text(of: package.file.relative(to: root))
        return (steps: steps, package: package, text: text)
      }
    }
    let results = trials.parallelMap { [loader = loader.manifestLoader, loaded] trial in
      loaded[trial.package.file]?[trial.text]
        ?? Result { try loader.trial(of: trial.package, text: trial.text, in: root) }
    }
    return zip(trials, results).map { trial, result in
      loaded[trial.package.file, default: [:]][trial.text] = result
      switch result {
      case .success(let after):
        return (after, Confirmation.refusals(of: trial.steps, before: trial.package, after: after))
      case .failure(let error):
        let failure = FileError(error, at: trial.package.file)
        return (
          nil, Self.refusals(of: trial.steps, failingWith: failure, in: trial.text, root: root)
        )
      }
    }
  }

  /// The compiler names a line. The additions on it are to blame, or else all the steps.
  private static func refusals(
    of steps: [Fix.Step], failingWith failure: FileError, in text: String, root: Path
  )
    -> [ManifestEdits.Refusal]
  {
    let place = failure.cause.components(separatedBy: failure.path.name + ":").dropFirst().first
    let lines = text.lines
    let line = place.flatMap { Int($0.prefix(while: \.isNumber)) }.flatMap {
      lines.dropFirst(max($0 - 1, 0)).first
    }
    let suspects = steps.filter { step in
      step.action.source.map { line?.contains($0) == true } == true
    }
    let reason =
      "with the edit, " + failure.cause.replacingOccurrences(of: root.text + "/", with: "")
    return (suspects.isEmpty ? steps : suspects).map {
      ManifestEdits.Refusal(step: $0, reason: reason)
    }
  }
}
