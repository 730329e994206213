import Foundation

/// Reads `project.pbxproj`: a flat table of objects that refer to each other by id.
final class PBXProjectReader {
  private var project: XcodeProject
  private let objects: [String: Tree]
  private let rootObject: Tree
  private let sourceRoot: Path
  /// Where each file and group lies. Built products and the SDK's files lie nowhere.
  private var paths: [String: Path?] = [:]
  private var synchronized: [String] = []

  init(_ data: Data, _ project: XcodeProject) throws {
    self.project = project
    guard let list = try? PropertyListSerialization.propertyList(from: data, format: nil) else {
      throw project.damaged("it is not a property list")
    }
    let tree = Tree(list)
    objects = tree["objects"].fields
    rootObject = tree["rootObject"].string.flatMap { [objects] in objects[$0] } ?? Tree(nil)
    guard rootObject["isa"].string == "PBXProject" else {
      throw project.damaged("it has no project object")
    }
    sourceRoot = (project.path.parent / (rootObject["projectDirPath"].string ?? "")).normalized
  }

  func read() throws -> XcodeProject {
    _ = try required(rootObject["mainGroup"], "its main group")
    placeFiles()
    project.settings = settings(rootObject)
    project.packages = rootObject["packageReferences"].list.compactMap(package)
    for id in rootObject["packageReferences"].list where object(id)["traits"].exists {
      guard case .local(let folder) = package(id) else { continue }
      project.traits[folder.canonical] = object(id)["traits"].strings
    }
    let targets = try rootObject["targets"].list.map { try required($0, "a target") }.filter {
      $0["isa"].string == "PBXNativeTarget"
    }
    project.targets = try targets.map(nativeTarget)
    project.folders = synchronized.compactMap { folder($0, among: targets) }
    return project
  }

  private func object(_ id: Tree) -> Tree { id.string.flatMap { objects[$0] } ?? Tree(nil) }

  /// Xcode passes over a build file that is gone, but without these it would build something else.
  private func required(_ id: Tree, _ what: String) throws -> Tree {
    guard object(id)["isa"].exists else {
      throw project.damaged("\(what) is missing (\(id.string ?? "no id"))")
    }
    return object(id)
  }

  // MARK: Files

  private func placeFiles() {
    var pending = [(id: rootObject["mainGroup"], folder: Optional(sourceRoot))]
    while let (id, folder) = pending.popLast() {
      guard let key = id.string, paths[key] == nil else { continue }
      let node = object(id)
      let path = place(node, in: folder)
      paths[key] = .some(path)
      pending += node["children"].list.map { ($0, path) }
      let type = node["lastKnownFileType"].string ?? node["explicitFileType"].string
      if node["isa"].string == "PBXFileSystemSynchronizedRootGroup" {
        synchronized.append(key)
      } else if let path,
        ["wrapper", "wrapper.pb-project"].contains(type)
          || type == "folder" && Files.exists(path / "Package.swift")
      {
        project.members.append(path)
      }
    }
  }

  private func place(_ node: Tree, in folder: Path?) -> Path? {
    let base: Path? =
      switch node["sourceTree"].string {
      case "<group>", nil: folder
      case "SOURCE_ROOT", "SRCROOT", "PROJECT_DIR", "<absolute>": sourceRoot
      default: nil
      }
    return base.map { ($0 / (node["path"].string ?? "")).normalized }
  }

  /// A reference that no group holds counts from the project's folder.
  private func path(of id: Tree) -> Path? {
    id.string.flatMap { paths[$0] } ?? (object(id).exists ? place(object(id), in: sourceRoot) : nil)
  }

  private func folder(_ id: String, among targets: [Tree]) -> XcodeProject.SynchronizedFolder? {
    guard let node = objects[id], let path = self.path(of: Tree(id)) else { return nil }
    func inside(_ name: String) -> Path { (path / ("./" + name)).normalized }
    let owners = targets.filter { $0["fileSystemSynchronizedGroups"].strings.contains(id) }
      .compactMap { $0["name"].string }
    var folder = XcodeProject.SynchronizedFolder(
      path: path, owners: owners, opaque: node["explicitFolders"].strings.map(inside))
    for set in node["exceptions"].list.map(object) {
      let phase = set["buildPhase"]
      let holder = targets.first { $0["buildPhases"].strings.contains(phase.string ?? "") }
      guard let name = (holder ?? object(set["target"]))["name"].string,
        holder == nil || object(phase)["isa"].string == "PBXSourcesBuildPhase"
      else { continue }
      let members = set["membershipExceptions"].strings.map(inside)
      if owners.contains(name), holder == nil {
        folder.removed[name, default: []] += members
      } else {
        folder.added[name, default: []] += members
      }
      for (member, filter) in set["platformFiltersByRelativePath"].fields {
        folder.filters[name, default: [:]][inside(member)] = Platforms(filter: filter.strings)
      }
    }
    return folder
  }

  // MARK: Targets

  private func nativeTarget(_ node: Tree) throws -> XcodeProject.NativeTarget {
    guard let name = node["name"].string, !name.isEmpty else {
      throw project.damaged("a target has no name")
    }
    var target = XcodeProject.NativeTarget(
      name: name,
      productType: node["productType"].string?.replacingOccurrences(
        of: "com.apple.product-type.", with: "") ?? "",
      productName: object(node["productReference"])["path"].string.map { Path($0).name },
      settings: settings(node))
    for id in node["buildPhases"].list {
      let phase = try required(id, "a build phase of '\(name)'")
      for file in phase["files"].list.map(object) { add(file, in: phase, to: &target) }
    }
    for id in node["fileSystemSynchronizedGroups"].list {
      _ = try required(id, "a folder of '\(name)'")
      if let key = id.string, !synchronized.contains(key) { synchronized.append(key) }
    }
    target.links += node["dependencies"].list.map(object).compactMap(dependency)
    // Those in a phase are there already, with their platforms.
    let inPhases = node["buildPhases"].list.map(object).filter {
      $0["isa"].string == "PBXFrameworksBuildPhase"
    }
    .flatMap { $0["files"].list }.compactMap { object($0)["productRef"].string }
    target.links += node["packageProductDependencies"].strings.filter { !inPhases.contains($0) }
      .compactMap { product(Tree($0)) }.map { .init(subject: $0, isLinked: true) }
    return target
  }

  private func add(_ file: Tree, in phase: Tree, to target: inout XcodeProject.NativeTarget) {
    let role: XcodeProject.NativeTarget.Phase =
      switch phase["isa"].string {
      case "PBXFrameworksBuildPhase": .link
      case "PBXCopyFilesBuildPhase": .init(copyPhaseNamed: phase["name"].string)
      default: .other
      }
    let (reference, platforms) = (object(file["fileRef"]), self.platforms(file))
    if let product = product(file["productRef"]) {
      target.links.append(.init(subject: product, isLinked: role == .link, platforms: platforms))
    }
    let (path, name) = (path(of: file["fileRef"]), Path(reference["path"].string ?? "").name)
    if phase["isa"].string == "PBXSourcesBuildPhase" {
      if let path { target.sources.append(Target.Source(path: path, platforms: platforms)) }
    } else if path != nil || reference["sourceTree"].string == "BUILT_PRODUCTS_DIR" {
      target.add(name, at: path, phase: role, platforms: platforms)
    }
  }

  private func dependency(_ node: Tree) -> XcodeProject.Link? {
    let proxy = object(node["targetProxy"])
    let local = object(node["target"])["name"].string.map {
      XcodeProject.Link.Subject.target($0, project: nil)
    }
    let remote = proxy["remoteInfo"].string.map { name in
      let portal = proxy["containerPortal"]
      let isOwn = object(portal)["isa"].string == "PBXProject"
      return XcodeProject.Link.Subject.target(name, project: isOwn ? nil : path(of: portal))
    }
    return (product(node["productRef"]) ?? local ?? remote).map {
      XcodeProject.Link(subject: $0, isLinked: false, platforms: platforms(node))
    }
  }

  private func platforms(_ node: Tree) -> Platforms {
    Platforms(filter: node["platformFilter"].strings + node["platformFilters"].strings)
  }

  private func product(_ id: Tree) -> XcodeProject.Link.Subject? {
    object(id)["productName"].string.map {
      .packageProduct($0, package: package(object(id)["package"]))
    }
  }

  private func package(_ id: Tree) -> XcodeProject.PackageReference? {
    object(id)["repositoryURL"].string.map(XcodeProject.PackageReference.init(url:))
      ?? object(id)["relativePath"].string.map { .local((sourceRoot / $0).normalized) }
  }

  private func settings(_ owner: Tree) -> [String: BuildSettings.Level] {
    object(owner["buildConfigurationList"])["buildConfigurations"].list.map(object).reduce(into: [:]
    ) {
      levels, node in
      let anchored = node["baseConfigurationReferenceRelativePath"].string.flatMap { relative in
        path(of: node["baseConfigurationReferenceAnchor"]).map { $0 / relative }
      }
      levels[node["name"].string ?? ""] = BuildSettings.Level(
        file: anchored ?? path(of: node["baseConfigurationReference"]),
        values: node["buildSettings"])
    }
  }
}
