import Foundation

/// Reads `project.xcproj`: a tree of files, each of which names the build phases that it is in.
final class JSONProjectReader {
  private var project: XcodeProject
  private let top: Tree
  /// Where each reference lies, by its id and by the names that lead to it.
  private var paths: [String: Path] = [:]
  private var fileNames: [String: String] = [:]
  private var memberships: [(membership: Tree, name: String, path: Path?)] = []

  init(_ data: Data, _ project: XcodeProject) throws {
    self.project = project
    let decoder = JSONDecoder()
    decoder.allowsJSON5 = true
    guard let top = try? decoder.decode(Tree.self, from: data) else {
      throw project.damaged("it is not valid JSON")
    }
    guard top["files"].exists else { throw project.damaged("it has no \"files\"") }
    self.top = top
  }

  func read() throws -> XcodeProject {
    place(top["files"].list, in: project.path.parent, names: [])
    for product in top["imported-products"].list {
      memberships += product["target-membership"].list.map {
        ($0, product["name"].string ?? "", nil)
      }
    }
    project.settings = settings(top["build-settings"], files: top["configurations"])
    project.packages = top["packages"].list.compactMap { package in
      package["repository"].string.map(XcodeProject.PackageReference.init(url:))
        ?? path(package["path"].string, in: project.path.parent).map { .local($0) }
    }
    let native = top["targets"].list.filter { $0["kind"].string ?? "native" == "native" }
    project.targets = try native.map(nativeTarget)
    for (membership, name, path) in memberships {
      guard
        let (target, kind, title) = phase(
          membership["build-phase"].exists ? membership["build-phase"] : membership),
        let index = project.targets.firstIndex(where: { $0.name == target })
      else { continue }
      let platforms = Platforms(filter: membership["platforms"].strings)
      if kind == "compile-sources" {
        project.targets[index].sources +=
          path.map { [Target.Source(path: $0, platforms: platforms)] } ?? []
      } else {
        project.targets[index].add(
          name, at: path, phase: Self.role(kind, title), platforms: platforms)
      }
    }
    return project
  }

  // MARK: Files

  private func place(_ nodes: [Tree], in folder: Path?, names: [String]) {
    for node in nodes {
      let written = node["path"].string ?? ""
      let (path, fileName) = (path(written, in: folder), Path(written).name)
      let names = names + [node["name"].string ?? fileName]
      for key in [names.joined(separator: "/")] + node["id"].strings.map({ "id:" + $0 }) {
        (paths[key], fileNames[key]) = (path, fileName)
      }
      if node["kind"].string == "folder" {
        project.folders += path.map { [synchronized(node, at: $0)] } ?? []
        continue
      }
      if path != nil || written.hasPrefix("<PRODUCTS>/") {
        let isProduct = path == nil || names.first == "Products"
        memberships += node["target-membership"].list.map { ($0, fileName, isProduct ? nil : path) }
      }
      if !node["kind"].exists, let path,
        path.ending == "xcodeproj" || Files.exists(path / "Package.swift")
      {
        project.members.append(path)
      }
      place(node["children"].list, in: path, names: names)
    }
  }

  /// Nil below a base such as `<PRODUCTS>` or `<SDK>`.
  private func path(_ written: String?, in folder: Path?) -> Path? {
    guard let written else { return nil }
    if written.hasPrefix("<PROJECT>/") {
      return (project.path.parent / String(written.dropFirst(10))).normalized
    }
    guard !written.hasPrefix("<") else { return nil }
    return folder.map { ($0 / written.replacingOccurrences(of: "\\<", with: "<")).normalized }
  }

  private func synchronized(_ node: Tree, at path: Path) -> XcodeProject.SynchronizedFolder {
    func inside(_ name: String) -> Path { (path / ("./" + name)).normalized }
    var folder = XcodeProject.SynchronizedFolder(
      path: path, owners: node["target-membership"].strings,
      opaque: node["opaque-folders"].strings.map(inside))
    for set in node["membership-exceptions"].list {
      let phase = phase(set["build-phase"])
      guard
        let name = set["target"].string ?? (phase?.kind == "compile-sources" ? phase?.target : nil)
      else {
        continue
      }
      folder.removed[name, default: []] += set["exclusions"].strings.map(inside)
      folder.added[name, default: []] += set["inclusions"].strings.map(inside)
      for (member, filter) in set["platforms"].fields {
        folder.filters[name, default: [:]][inside(member)] = Platforms(filter: filter.strings)
      }
    }
    return folder
  }

  /// A reference is names joined by `/`, a list of them where one has a `/` itself, or `id:` and an id.
  private static func names(_ reference: Tree) -> [String] {
    reference.string?.components(separatedBy: "/")
      ?? reference.list.compactMap { $0.string ?? $0["name"].string }
  }

  private static func key(_ reference: Tree) -> String { names(reference).joined(separator: "/") }

  // MARK: Targets

  private func phase(_ reference: Tree) -> (target: String, kind: String, title: String?)? {
    let names = Self.names(reference)
    guard names.count == 1 else {
      return names.isEmpty ? nil : (names[0], names[1], names.dropFirst(2).first)
    }
    for target in top["targets"].list {
      if let phase = target["build-phases"].list.first(where: {
        $0["id"].strings.map { "id:" + $0 } == names
      }) {
        return (target["name"].string ?? "", phase["kind"].string ?? "", phase["name"].string)
      }
    }
    return nil
  }

  private static func role(_ kind: String?, _ title: String?) -> XcodeProject.NativeTarget.Phase {
    kind == "frameworks" ? .link : kind == "copy" ? .init(copyPhaseNamed: title) : .other
  }

  private func nativeTarget(_ node: Tree) throws -> XcodeProject.NativeTarget {
    guard let name = node["name"].string, !name.isEmpty else {
      throw project.damaged("a target has no name")
    }
    var target = XcodeProject.NativeTarget(
      name: name, productType: node["product-type"].string ?? "",
      productName: fileNames[Self.key(node["product"])],
      settings: settings(node["build-settings"], files: node["specialized-configurations"]))
    for dependency in node["dependencies"].list {
      let other = (dependency.string ?? dependency["target"].string).map {
        XcodeProject.Link.Subject.target($0, project: paths[Self.key(dependency["project"])])
      }
      guard let subject = other ?? product(dependency) else { continue }
      target.links.append(
        .init(
          subject: subject, isLinked: false,
          platforms: Platforms(filter: dependency["platforms"].strings)))
    }
    for member in node["package-product-members"].list {
      guard let subject = product(member) else { continue }
      let file = member["build-phase"]
      let kind = Self.names(file["build-phase"].exists ? file["build-phase"] : file).first
      target.links.append(
        .init(
          subject: subject, isLinked: kind != "copy",
          platforms: Platforms(filter: file["platforms"].strings)))
    }
    return target
  }

  private func product(_ node: Tree) -> XcodeProject.Link.Subject? {
    guard let name = node["product-name"].string else { return nil }
    let identity = node["package"].string?.lowercased()
    let package = project.packages.first {
      switch $0 {
      case .local(let path): path.name.lowercased() == identity
      case .remote(let name): name == identity
      }
    }
    return .packageProduct(
      node["product-type"].string?.contains("plugin") == true ? "plugin:" + name : name,
      package: package)
  }

  /// The same values serve each configuration, since a key names the one that it is for.
  private func settings(_ values: Tree, files: Tree) -> [String: BuildSettings.Level] {
    top["configurations"].list.compactMap { $0.string ?? $0["name"].string }.reduce(into: [:]) {
      levels, name in
      let file = files.list.first { $0["name"].string == name }?["file"] ?? Tree(nil)
      let anchored = paths[Self.key(file["anchor"])].map { $0 / Self.key(file["relative-path"]) }
      levels[name] = BuildSettings.Level(
        file: file["anchor"].exists ? anchored : paths[Self.key(file)], values: values)
    }
  }
}
