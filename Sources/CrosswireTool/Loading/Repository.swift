import Foundation

/// The packages, Xcode projects and workspaces that a project is built from: those that it starts
/// with, and all that they refer to.
final class Repository {
  /// These hold what package managers fetch and builds make.
  private static let fetchedFolders: Set<String> = [
    "Pods", "Carthage", "DerivedData", "node_modules", "SourcePackages", ".build",
  ]
  private static let bundleEndings: Set<String> = [
    "xcodeproj", "xcworkspace", "xcassets", "xcframework", "xcdatamodeld", "framework", "bundle",
    "docc",
    "playground", "lproj", "app", "artifactbundle", "icon",
  ]

  let root: Path
  private(set) var packages: [Path: Manifest] = [:]
  private(set) var projects: [XcodeProject] = []
  private(set) var gaps: [Gap] = []

  private let loader: ManifestLoader
  private let isExcluded: (Path) -> Bool
  /// Those of the `.xcodeproj` folders that the survey found.
  private var projectNames: Set<String> = []
  private var seen: Set<Path> = []
  /// What each workspace, project and package refers to.
  private var members: [Path: [Path]] = [:]
  /// What is referred to but is not there, or does not load.
  private var lacking: Set<Path> = []

  init(root: Path, loader: ManifestLoader, isExcluded: @escaping (Path) -> Bool) {
    self.root = root
    self.loader = loader
    self.isExcluded = isExcluded
  }

  static func isFetched(_ path: Path) -> Bool {
    // Xcode's derived data may have any name, but the folders in it have this ending.
    path.components.contains { fetchedFolders.contains($0) || $0.hasSuffix(".noindex") }
  }

  static func isBundle(_ folder: Path) -> Bool { bundleEndings.contains(folder.ending) }

  /// Takes packages that are loaded already, and looks for nothing else.
  func add(_ manifests: [Manifest]) {
    for manifest in manifests { packages[manifest.folder] = manifest }
  }

  /// Takes all that the survey found, but for leftovers and the packages that lie inside a target.
  func add(_ survey: Survey) {
    projectNames = Set(survey.xcodeBundles.map(\.name))
    func isNested(_ folder: Path) -> Bool {
      survey.packages.contains { $0 != folder && folder.isInside($0) }
    }
    let outermost = survey.packages.filter { !isNested($0) }
    // A manifest beside an Xcode project may be there only for an editor.
    let xcodeFolders = survey.xcodeBundles.map(\.parent)
    let own = outermost.filter { !xcodeFolders.contains($0) }
    add(survey.xcodeBundles.filter { $0.ending == "xcworkspace" } + own)
    add(survey.xcodeBundles, isGuess: true)
    add(outermost, isGuess: !projects.isEmpty)
    let taken = packages.values.flatMap { package in
      package.targets.map { PackageTargets.folder(of: $0, in: package) }.filter {
        $0 != package.folder
      }
    }
    let nested = survey.packages.filter { folder in !taken.contains(where: folder.isInside) }
    // Below a stub, which only hides its folder from Xcode, they are the project proper.
    let real = packages.values.filter { !$0.targets.isEmpty }.map(\.folder)
    add(nested.filter { folder in !real.contains(where: folder.isInside) })
    add(nested, isGuess: true)
  }

  /// As after a renaming: a workspace has another project of the same folder, targets and files instead.
  private func isSuperseded(_ project: XcodeProject) -> Bool {
    let files = Set(project.targets.flatMap(\.sources).map(\.path).filter(Files.exists))
    return projects.contains { other in
      other.path.parent == project.path.parent && members.values.joined().contains(other.path)
        && Set(project.targets.map(\.name)).isSubset(of: other.targets.map(\.name))
        && project.folders.isEmpty
        && files.isSubset(of: other.targets.flatMap(\.sources).map(\.path))
    }
  }

  /// `isGuess`: nothing refers to them, so they may be leftovers.
  func add(_ starts: [Path], isGuess: Bool = false) {
    var (pending, isGuess) = (starts.map(\.canonical), isGuess)
    while !pending.isEmpty {
      let paths = pending.filter { !isExcluded($0) && seen.insert($0).inserted }
      let results = paths.parallelMap { [loader] path in
        Result { try Self.load(path, with: loader) }
      }
      let found = results.compactMap {
        if case .success(.project(let project)) = $0 { project } else { nil }
      }
      pending = []
      for (path, result) in zip(paths, results) {
        do {
          let loaded = try result.get()
          if isGuess, case .project(let project) = loaded,
            project.isLeftover(beside: projects + found) || isSuperseded(project)
          {
            continue
          }
          pending += take(loaded, at: path)
        } catch {
          lacking.insert(path)
          let isLoosePackage = isGuess && path.ending != "xcodeproj"
          gaps.append(Gap(FileError(error, at: path), root: root, isFatal: !isLoosePackage))
        }
      }
      isGuess = false
    }
  }

  private enum Loaded {
    case package(Manifest)
    case project(XcodeProject)
    case workspace(Workspace)
  }

  private static func load(_ path: Path, with loader: ManifestLoader) throws -> Loaded {
    if let file = XcodeProject.file(in: path) {
      return .project(try XcodeProject.load(path, file: file))
    }
    if let file = Workspace.file(in: path) { return .workspace(try Workspace(file: file)) }
    return .package(try loader.load(path))
  }

  static func isLoadable(_ path: Path) -> Bool {
    XcodeProject.file(in: path) != nil || Workspace.file(in: path) != nil
      || Files.exists(path / "Package.swift") && Survey.declaresPackage(path / "Package.swift")
  }

  /// Returns what it refers to.
  private func take(_ loaded: Loaded, at path: Path) -> [Path] {
    let (file, written): (Path, [Path])
    switch loaded {
    case .package(let manifest):
      packages[path] = manifest
      (file, written) = (manifest.file, manifest.dependencies.compactMap(\.path))
    case .workspace(let workspace):
      (file, written) = (workspace.file, workspace.members.filter(Self.mayBeMember))
    case .project(let project):
      projects.append(project)
      let local = project.packages.compactMap {
        if case .local(let folder) = $0 { folder } else { nil }
      }
      let inFolders = project.folders.flatMap(\.contents.entries).filter(\.isFolder).map(\.path)
      (file, written) = (
        project.file,
        local + project.members.filter(Self.mayBeMember)
          + inFolders.filter { Files.exists($0 / "Package.swift") }
      )
    }
    let referred = written.map { (Files.locate($0) ?? $0).canonical }.uniqued { $0 }.filter {
      $0 != path && !Manifest.isCrosswire($0) && !Self.isFetched(Path($0.relative(to: root)))
    }
    members[path] = referred
    let absent = referred.filter {
      !Self.isLoadable($0) && !Files.exists($0 / "Package.swift") && !isExcluded($0)
    }
    // A workspace that names a project by an old path builds nothing that is not read anyway.
    report(
      absent: absent.filter { !lacking.contains($0) && !projectNames.contains($0.name) }, in: file)
    lacking.formUnion(absent + referred.filter(isExcluded))
    return referred.filter(Self.isLoadable)
  }

  /// A project, a package, or the empty place of a submodule that is not checked out.
  private static func mayBeMember(_ path: Path) -> Bool {
    path.ending == "xcodeproj" || Files.exists(path / "Package.swift")
      || path.ending.isEmpty
        && (Files.isFolder(path)
          ? Files.entries(of: path).isEmpty
          : !Files.exists(path) && !path.name.hasSuffix("file")
            && path.name != path.name.uppercased())
  }

  private func report(absent: [Path], in file: Path) {
    guard let first = absent.first else { return }
    let submodules = root.lineage.flatMap { folder in
      ((try? Files.text(folder / ".gitmodules")) ?? "").lines.compactMap { line -> Path? in
        let parts = line.split(separator: "=").map { $0.trimmingCharacters(in: .whitespaces) }
        return parts.count == 2 && parts[0] == "path" ? folder / parts[1] : nil
      }
    }
    let paths = absent.map { $0.relative(to: root) }
    let referrer = (file.isSwift ? file : file.parent).relative(to: root)
    gaps.append(
      Gap(
        subject: paths[0],
        cause:
          "\(referrer) refers to \(absent.count == 1 ? "a package or project that is" : "\(absent.count) packages or projects that are") not there: \(paths.sample(3))",
        cure: absent.contains { submodules.contains(where: $0.isInside) }
          ? "run 'git submodule update --init', then check again"
          : "correct the path, or remove the reference",
        in: file, at: first.name))
  }

  // MARK: What a project can use

  func project(at path: Path) -> XcodeProject? { projects.first { $0.path == path.canonical } }

  /// The project, the workspaces and projects that it is in, and all that those refer to.
  private func neighbors(of project: XcodeProject) -> Set<Path> {
    let graph = DirectedGraph(members)
    return graph.reachable(from: [project.path] + graph.reversed[project.path])
  }

  /// The nearest first: itself, those of its workspaces, and then the rest.
  func projects(seenFrom project: XcodeProject) -> [XcodeProject] {
    let near = neighbors(of: project)
    let others = projects.filter { $0.path != project.path }
    return [project] + others.filter { near.contains($0.path) }
      + others.filter { !near.contains($0.path) }
  }

  func packages(seenFrom project: XcodeProject) -> (near: [Manifest], far: [Manifest]) {
    let (near, own) = (neighbors(of: project), members[project.path] ?? [])
    let all = (own.compactMap { packages[$0] } + packages.values.sorted { $0.folder < $1.folder })
      .uniqued(by: \.folder)
    return (all.filter { near.contains($0.folder) }, all.filter { !near.contains($0.folder) })
  }

  /// Whether a package or project whose products it could link is missing. What a package lacks
  /// concerns only that package's targets.
  func lacksMembers(around project: XcodeProject) -> Bool {
    neighbors(of: project).filter { packages[$0] == nil }.flatMap { members[$0] ?? [] }.contains {
      lacking.contains($0) && packages[presentPlace(of: $0)] == nil
    }
  }

  /// All that these packages and projects refer to, themselves or through their workspaces.
  func references(from starts: [Path]) -> Set<Path> {
    let graph = DirectedGraph(members)
    let referrers = graph.reversed
    let workspaces = starts.flatMap { referrers[$0] }.filter { $0.ending == "xcworkspace" }
    return graph.reachable(from: starts + workspaces)
  }

  /// For a stale path, the only package of that name that was read. Xcode takes that one too.
  func presentPlace(of folder: Path) -> Path {
    guard !Files.exists(folder / "Package.swift") else { return folder.canonical }
    let namesakes = packages.keys.filter { $0.name.lowercased() == folder.name.lowercased() }
    return namesakes.count == 1 ? namesakes[0] : folder.canonical
  }

  /// With each stale path to a package replaced by its present place.
  func withPresentPlaces(_ package: Manifest) -> Manifest {
    var result = package
    for (index, path) in package.dependencies.map(\.path).enumerated() {
      guard let place = path.map(presentPlace), place != package.folder else { continue }
      result.dependencies[index].path = place
    }
    return result
  }

  /// For each Xcode project, the traits that it asks of the packages that it can link.
  var traitsOfProjects: [[Path: [String]]] {
    projects.map { project in
      let direct = neighbors(of: project).filter { packages[$0] == nil }.flatMap {
        members[$0] ?? []
      }
      return Dictionary(direct.map { ($0, project.traits[$0] ?? ["default"]) }) { first, _ in first
      }
    }
  }
}

extension XcodeProject {
  /// As after a move: most of its files are gone, or a project further out has all its targets and
  /// compiles files from its very folder.
  fileprivate func isLeftover(beside others: [XcodeProject]) -> Bool {
    let listed = targets.flatMap(\.sources).map(\.path).filter(\.isSwift)
    return folders.isEmpty && listed.count { Files.locate($0) == nil } * 2 > listed.count
      || others.contains { other in
        other.path.parent != path.parent && path.isInside(other.path.parent)
          && Set(targets.map(\.name)).isSubset(of: other.targets.map(\.name))
          && (other.targets.flatMap(\.sources).map(\.path) + other.folders.map(\.path)).contains {
            $0.isInside(path.parent)
          }
      }
  }
}
