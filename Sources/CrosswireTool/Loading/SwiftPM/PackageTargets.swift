/// Turns the entries of manifests into targets, by SwiftPM's rules for finding their files.
struct PackageTargets {
  /// SwiftPM bundles these without being told to.
  private static let automaticResources: Set<String> = [
    "xcassets", "xcstrings", "lproj", "xib", "nib", "storyboard", "xcdatamodel", "xcdatamodeld",
    "xcmappingmodel", "metal", "mlmodel", "mlpackage", "rkassets",
  ]

  let root: Path
  /// By their folders.
  let packages: [Path: Manifest]
  let traits: EnabledTraits

  func target(_ entry: Manifest.Entry, in package: Manifest) -> Target {
    var target = Target(
      id: Target.ID(container: package.folder, name: entry.name), kind: entry.kind,
      declaredIn: package.file, folder: Self.folder(of: entry, in: package),
      importNames: [entry.name.asIdentifier], languageMode: entry.languageMode,
      plugins: entry.plugins ?? [], package: package)
    // `platforms` lists the oldest versions that it supports, and rules out no host.
    let declared = (package.platforms ?? []).map(Platforms.init(name:))
    target.deployment = Target.Deployment(
      platforms: Platforms(declared + [.macOS, .linux, .others]),
      certainty: declared.isEmpty ? .guessed : .some)
    for configuration in BuildConfiguration.allCases {
      target.builds[configuration] = Build(flags: flags(of: entry, in: package, configuration))
    }
    for declared in entry.dependencies { add(declared, to: &target, in: package) }
    if entry.kind == .binary {
      target.inputs = entry.path == nil ? [] : [target.folder]
    } else {
      addFiles(of: entry, to: &target)
    }
    return target
  }

  private func flags(
    of entry: Manifest.Entry, in package: Manifest, _ configuration: BuildConfiguration
  ) -> CompileFlags {
    // Which of the varying names a build adds depends on its build system.
    var flags = CompileFlags(
      on: configuration == .debug ? ["SWIFT_PACKAGE", "DEBUG"] : ["SWIFT_PACKAGE"],
      varying: [
        "SWIFT_MODULE_RESOURCE_BUNDLE_AVAILABLE", "SWIFT_MODULE_RESOURCE_BUNDLE_UNAVAILABLE",
        "Xcode",
      ],
      isComplete: entry.defines != nil)
    let ofTraits = (package.traits ?? [:]).keys.map { Manifest.Define(name: $0, traits: [$0]) }
    for define in (entry.defines ?? []) + ofTraits
    where define.configuration ?? configuration == configuration {
      switch traits.isOn(anyOf: define.traits, in: package) {
      case true? where define.platforms.isEmpty: flags.on.insert(define.name)
      case false?: break
      default: flags.varying.insert(define.name)
      }
    }
    return flags
  }

  static func folder(of entry: Manifest.Entry, in package: Manifest) -> Path {
    if let path = entry.path {
      let written = (package.folder / path).normalized
      return Files.locate(written) ?? written
    }
    let usual = ["Sources", "Source", "src", "srcs"]
    let parents =
      (entry.kind == .test ? ["Tests"] + usual : entry.kind == .plugin ? ["Plugins"] : usual).map {
        package.folder / $0
      }
    if let own = parents.lazy.compactMap({ Files.locate($0 / entry.name) }).first(
      where: Files.isFolder)
    {
      return own
    }
    // The only target of its kind may have the parent folder to itself.
    let isAlone =
      package.targets.count {
        ($0.kind == .test) == (entry.kind == .test) && $0.kind != .binary && $0.kind != .plugin
      } == 1
    return (isAlone ? parents.first(where: Files.isFolder) : nil) ?? parents[0] / entry.name
  }

  private func addFiles(of entry: Manifest.Entry, to target: inout Target) {
    let folder = target.folder
    func paths(_ relative: [String]?) -> [Path] {
      (relative ?? []).map { (folder / $0).normalized }
    }
    let (excluded, declared) = (Set(paths(entry.exclude)), paths(entry.resources))
    let listed = entry.sources == nil ? nil : Set(paths(entry.sources))
    let listing = Files.walk(folder) { excluded.contains($0) || $0.ending == "docc" }
    let all = listing.entries.filter { !excluded.contains($0.path) }
    target.inputs = [folder] + declared + (listed ?? []).sorted().filter { !$0.isInside(folder) }
    target.resources =
      declared + all.map(\.path).filter { Self.automaticResources.contains($0.ending) }
    let outside = (listed ?? []).sorted().filter { !$0.isInside(folder) }.flatMap {
      Files.walk($0).files
    }
    target.sources = (all.filter { !$0.isFolder }.map(\.path) + outside).filter { path in
      path.isSwift && !(Manifest.isManifest(path) && path.parent == target.id.container)
        && !declared.contains(where: path.isInside)
        && listed.map { path.lineage.contains(where: $0.contains) } ?? true
    }.map { Target.Source(path: $0) }
    // Before tools version 5.4, this file made a target executable.
    if target.kind == .regular, target.sources.contains(where: { $0.path.name == "main.swift" }) {
      target.kind = .executable
    }
    let mapped = all.filter { $0.path.name == "module.modulemap" }.flatMap {
      ModuleMap.names(in: (try? Files.text($0.path)) ?? "")
    }
    if target.sources.isEmpty, !mapped.isEmpty { target.importNames = mapped }
    target.gaps += listing.unreadable.map { Gap(FileError($0.folder, $0.cause), root: root) }
    if !Files.exists(folder) {
      let place = folder.relative(to: root)
      target.gaps.append(
        Gap(
          subject: place, cause: "the folder of '\(entry.name)' is not there: \(place)",
          cure: "correct the target's 'path', or create the folder", in: target.declaredIn,
          at: entry.path?.quoted ?? entry.name.quoted))
    }
  }

  private func add(_ declared: Manifest.Dependency, to target: inout Target, in package: Manifest) {
    var dependency = Target.Dependency(
      name: declared.name, package: declared.package,
      platforms: Platforms(filter: declared.platforms ?? []), aliases: declared.aliases ?? [:])
    dependency.traits = declared.traits ?? []
    dependency.isDisabled = traits.isOn(anyOf: dependency.traits, in: package) == false
    dependency.isLinked = !dependency.isDisabled
    defer { target.dependencies.append(dependency) }
    guard declared.kind != .unrelated else {
      dependency.unread = .unrelated
      return
    }
    if declared.kind != .product, package.targets.contains(where: { $0.name == declared.name }) {
      dependency.targets = [Target.ID(container: package.folder, name: declared.name)]
      return
    }
    let named = package.dependencies.filter { other in
      let names =
        other.names + (other.path.flatMap { packages[$0] }.map { [$0.name.lowercased()] } ?? [])
      return declared.package.map { names.contains($0.lowercased()) } ?? (declared.kind != .target)
    }
    let local = named.compactMap { $0.path.flatMap { packages[$0] } }
    if let provided = local.lazy.compactMap({ $0.targetIDs(of: declared.name) }).first {
      dependency.targets = provided
      return
    }
    let unloaded = named.filter { other in other.path.map { packages[$0] == nil } ?? true }
    // A bare name means the package of that name, if there is one.
    let namesakes = unloaded.filter { $0.names.contains(declared.name.lowercased()) }
    let likely = namesakes.isEmpty ? unloaded : namesakes
    if !likely.isEmpty {
      let isMissing = likely.contains { $0.path.map { !Manifest.isCrosswire($0) } ?? false }
      dependency.unread = isMissing ? .missing : .fetched
      return
    }
    let searched = package.dependencies.compactMap { $0.path.flatMap { packages[$0] } }
    // SwiftPM finds a product by its name even where `package:` names another of the dependencies.
    if declared.kind == .product,
      let provided = searched.lazy.compactMap({ $0.targetIDs(of: declared.name) }).first
    {
      dependency.targets = provided
      return
    }
    let siblings = declared.kind == .product ? [] : package.targetIDs
    dependency.unread = .oneOf((local.isEmpty ? searched : local).flatMap(\.targetIDs) + siblings)
    target.gaps.append(
      .unknownProduct(
        declared.name, of: target,
        among: searched.flatMap(\.products).map(\.name) + siblings.map(\.name)))
  }
}

extension Gap {
  static func unknownProduct(_ name: String, of target: Target, among known: [String]) -> Gap {
    Gap(
      subject: name,
      cause:
        "'\(target.name)' depends on '\(name)', which none of its packages provides\(name.suggestion(among: known))",
      cure: "correct the name, or add the package that has it", in: target.declaredIn, at: name
    ).withoutWiring
  }
}
