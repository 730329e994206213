import Foundation

/// Turns the native targets of one Xcode project into targets.
struct XcodeTargets {
  /// Listed files that a team keeps out of version control, and that hold values rather than wiring.
  private static let generatedData: [String] = [
    "secret", "key", "credential", "constant", "config", "env", "plist", "+coredata", "version",
    "string",
    "l10n",
    "localiz", "asset", "color", "font", "image", "resource", "r.generated", "mock", "license",
    "storyboard", "buildinfo", "token", ".graphql", ".pb.",
  ]

  let project: XcodeProject
  let repository: Repository

  private var root: Path { repository.root }

  var targets: [Target] {
    let contents = project.folders.map { ($0, $0.contents) }
    let podfile = Podfile(of: project.path, in: root)
    return project.targets.map { native in
      var target = target(native, folders: contents)
      target.pods = podfile?.modules(for: target) ?? []
      return target
    }
  }

  private func target(
    _ native: XcodeProject.NativeTarget, folders: [(XcodeProject.SynchronizedFolder, Files.Listing)]
  ) -> Target {
    let names = Set(native.settings.keys).union(project.settings.keys).sorted()
    let configurations = (names.isEmpty ? [""] : names).map { name in
      BuildSettings(
        [project.settings[name], native.settings[name]].compactMap { $0 }, configuration: name,
        target: native.name, project: project.path)
    }
    var target = Target(
      id: Target.ID(container: project.path, name: native.name),
      kind: Self.kind(native.productType),
      declaredIn: project.file, folder: project.path.parent,
      importNames: configurations.map { $0["PRODUCT_MODULE_NAME"].asIdentifier }.map {
        $0.isEmpty ? native.name.asIdentifier : $0
      }.uniqued { $0 },
      inputs: native.inputs + native.sources.map(\.path).filter { !$0.isSwift },
      languageMode: configurations.map { LanguageMode(version: $0["SWIFT_VERSION"]) }.contains(.v5)
        ? .v5 : .v6,
      deployment: Self.deployment(configurations), project: project.path)
    addListedFiles(of: native, to: &target)
    for (folder, contents) in folders { add(folder, contents, to: &target) }
    let builds = XcodeBuilds(configurations, productType: native.productType)
    target.builds = builds.builds
    target.sources = target.sources.uniqued(by: \.path).map {
      Target.Source(
        path: $0.path, platforms: $0.platforms, exclusions: builds.exclusions(of: $0.path))
    }.filter { $0.exclusions != [.debug: true, .release: true] }
    target.folder = Path.commonFolder(of: target.sources.map(\.path)) ?? target.folder
    target.inputs += configurations.flatMap(\.files).uniqued { $0 }
    if target.kind == .app {
      let synchronized = folders.filter { $0.0.owners.contains(native.name) }.flatMap(\.1.files)
      let storyboards = Storyboards(among: native.inputs + synchronized)
      let lists = configurations.map(InfoList.init)
      target.firstClasses = storyboards.firstClasses(from: lists.flatMap(\.mainNames))
        .union(lists.compactMap(\.principalClass))
      let hasObjectiveC = (target.inputs + synchronized).contains {
        ["m", "mm"].contains($0.ending)
      }
      target.archivedClasses = hasObjectiveC ? nil : storyboards.classes
      let scenes = lists.map(\.sceneClasses)
      target.sceneClasses =
        hasObjectiveC || scenes.contains(nil) ? nil : Set(scenes.flatMap { $0 ?? [] })
    }
    for link in native.links { add(link, to: &target) }
    return target
  }

  private static func kind(_ type: String) -> Target.Kind {
    if type.hasPrefix("bundle.") || type.contains("test") { return .test }
    if type == "tool" { return .executable }
    return type.hasPrefix("application") || type.contains("extension") || type.hasPrefix("xpc")
      ? .app : .regular
  }

  private static func deployment(_ configurations: [BuildSettings]) -> Target.Deployment {
    let platforms = configurations.flatMap { settings -> [Platforms] in
      let listed = settings.list("SUPPORTED_PLATFORMS")
      let sdks = listed.isEmpty ? [String(settings["SDKROOT"].prefix { $0.isLetter })] : listed
      let own = sdks.map(Platforms.init(name:))
      return own
        + (own.contains(.iOS) && settings["SUPPORTS_MACCATALYST"] == "YES" ? [.macCatalyst] : [])
    }
    let known = Platforms(platforms).intersection(.apple)
    return Target.Deployment(
      platforms: known.isEmpty ? .apple : known, certainty: known.isEmpty ? .some : .each)
  }

  // MARK: Files

  private func addListedFiles(of native: XcodeProject.NativeTarget, to target: inout Target) {
    var missing: [Path] = []
    for source in native.sources where source.path.isSwift {
      guard let path = Files.locate(source.path) else {
        missing.append(source.path)
        continue
      }
      target.sources.append(Target.Source(path: path, platforms: source.platforms))
    }
    target.inputs += missing
    missing = missing.uniqued { $0 }
    guard let first = missing.first else { return }
    let paths = missing.map { $0.relative(to: root) }
    var gap = Gap(
      subject: paths[0],
      cause:
        "'\(target.name)' compiles \(missing.count == 1 ? "a file that is" : "\(missing.count) files that are") not there: \(paths.sample(3))",
      cure:
        "if a script or a generator writes \(missing.count == 1 ? "it" : "them"), run that before the check; otherwise remove the reference in Xcode",
      in: project.file, at: first.name)
    gap.mayHoldWiring = !missing.allSatisfy {
      Self.generatedData.contains(where: $0.name.lowercased().contains)
    }
    let isUnread = native.productType == "application" && missing.count > target.sources.count
    target.gaps.append(isUnread && gap.mayHoldWiring ? gap.asFailure : gap)
  }

  private func add(
    _ folder: XcodeProject.SynchronizedFolder, _ contents: Files.Listing, to target: inout Target
  ) {
    let isOwner = folder.owners.contains(target.name)
    let (added, removed) = (folder.added[target.name] ?? [], folder.removed[target.name] ?? [])
    guard isOwner || !added.isEmpty else { return }
    func names(_ paths: [Path]) -> Set<String> { Set(paths.map { $0.text.lowercased() }) }
    let (more, less) = (names(added), names(removed))
    func isMember(_ path: Path) -> Bool {
      guard !more.isEmpty || !less.isEmpty else { return true }
      let lineage = path.lineage.map { $0.text.lowercased() }
      return isOwner && less.isDisjoint(with: lineage) || !more.isDisjoint(with: lineage)
    }
    target.inputs += isOwner ? [folder.path] : added
    target.sources += contents.files.filter { $0.isSwift && isMember($0) }.map {
      Target.Source(path: $0, platforms: folder.filters[target.name]?[$0] ?? .all)
    }
    target.gaps += contents.unreadable.map { Gap(FileError($0.folder, $0.cause), root: root) }
    guard contents.entries.isEmpty, isOwner else { return }
    let place = folder.path.relative(to: root)
    target.gaps.append(
      Gap(
        subject: place, cause: "a folder of '\(target.name)' is not there: \(place)",
        cure: "restore it, or remove it from the target in Xcode", in: project.file,
        at: folder.path.name))
  }

  // MARK: Dependencies

  private func add(_ link: XcodeProject.Link, to target: inout Target) {
    var dependency: Target.Dependency
    switch link.subject {
    case .target(let name, let other):
      let holder = other.map { repository.project(at: $0) } ?? project
      // Aggregate and legacy targets are no modules.
      guard holder?.targets.contains(where: { $0.name == name }) != false else { return }
      dependency = Target.Dependency(name: name)
      dependency.targets = holder.map { [Target.ID(container: $0.path, name: name)] } ?? []
      dependency.unread =
        holder == nil ? other.map(Repository.isFetched) == true ? .fetched : .missing : nil
    case .builtProduct(let name): dependency = builtProduct(name, for: target)
    case .binary(let name):
      guard name.hasSuffix("framework") || name.hasSuffix(".a") else { return }
      // Older projects refer to a sibling's framework by the place where it was once built.
      dependency = builtProduct(name, for: target)
      if dependency.targets.isEmpty { dependency.unread = .fetched }
    case .packageProduct(let name, _) where name.hasPrefix("plugin:"):
      return target.plugins.append(String(name.dropFirst(7)))
    case .packageProduct(let name, let package):
      dependency = product(name, of: package, for: &target)
    }
    guard dependency.targets != [target.id] else { return }
    (dependency.isLinked, dependency.platforms) = (link.isLinked, link.platforms)
    target.dependencies.append(dependency)
  }

  private func builtProduct(_ name: String, for target: Target) -> Target.Dependency {
    var dependency = Target.Dependency(name: Path(name).stem)
    for other in repository.projects(seenFrom: project) {
      let makers = other.targets.filter { $0.productName == name }
      // Two targets for different platforms may build a framework of one name.
      let sdk = project.targets.first { $0.name == target.name }?.sdk
      guard let maker = makers.first(where: { $0.sdk == sdk }) ?? makers.first else { continue }
      dependency.targets = [Target.ID(container: other.path, name: maker.name)]
      return dependency
    }
    dependency.unread =
      !Podfile.isProduct(name) && repository.lacksMembers(around: project) ? .missing : .fetched
    return dependency
  }

  private func product(
    _ name: String, of package: XcodeProject.PackageReference?, for target: inout Target
  )
    -> Target.Dependency
  {
    var dependency = Target.Dependency(name: name)
    let (near, far) = repository.packages(seenFrom: project)
    let candidates: [Manifest] =
      switch package {
      case .local(let folder):
        (near + far).filter { $0.folder == repository.presentPlace(of: folder) }
      // A local package stands in for a fetched one of its name.
      case .remote(let identity): near.filter { $0.folder.name.lowercased() == identity }
      case nil: near + far
      }
    if let provided = candidates.lazy.compactMap({ $0.targetIDs(of: name) }).first {
      dependency.targets = provided
      return dependency
    }
    let references = repository.projects(seenFrom: project).flatMap(\.packages)
    let mayBeFetched =
      references.contains {
        if case .remote = $0 { true } else { false }
      }
      || near.flatMap(\.dependencies).contains { $0.path.map(Manifest.isCrosswire) ?? true }
    switch package {
    case .remote: dependency.unread = .fetched
    case .local(let folder) where candidates.isEmpty:
      dependency.unread = Manifest.isCrosswire(folder) ? .fetched : .missing
    case nil where name.hasPrefix("Crosswire") || references.contains(.remote(name.lowercased())):
      dependency.unread = .fetched
    case nil where repository.lacksMembers(around: project): dependency.unread = .missing
    case nil where mayBeFetched: dependency.unread = .fetched
    default:
      dependency.unread = .oneOf(candidates.flatMap(\.targetIDs))
      target.gaps.append(
        .unknownProduct(name, of: target, among: candidates.flatMap(\.products).map(\.name)))
    }
    return dependency
  }
}

extension XcodeProject.NativeTarget {
  fileprivate var sdk: String? {
    settings.sorted { $0.key < $1.key }.first?.value.values["SDKROOT"]
  }
}

extension XcodeProject.SynchronizedFolder {
  /// Without entering bundles, or packages, which are modules of their own.
  var contents: Files.Listing {
    Files.walk(Files.locate(path) ?? path) { folder in
      opaque.contains(folder) || Repository.isBundle(folder)
        || Files.exists(folder / "Package.swift")
    }
  }
}
