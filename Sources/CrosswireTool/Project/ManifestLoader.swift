import Foundation

/// Loads manifests through `swift package dump-package`, which needs no dependency to be fetched.
struct ManifestLoader: Sendable {
  let cache: Cache

  func load(_ folder: String) throws -> Manifest {
    guard let swift = Subprocess.find("swift") else {
      throw ToolError("'swift' is not on the PATH, so no manifest can be loaded")
    }
    let files = Files.entries(of: folder).filter {
      $0.fileName.hasPrefix("Package") && $0.hasSuffix(".swift")
    }
    let text = try files.map(Files.text).joined(separator: "\n")
    // A manifest is a program. What it reads from the environment is part of the key; what it reads
    // from the disk cannot be, so such a manifest is run every time.
    if text.contains("FileManager") || text.contains("contentsOf:") && text.contains("URL(")
      || text.contains("contentsOfFile")
    {
      return try dump(folder, with: swift)
    }
    let environment = ProcessInfo.processInfo.environment.filter { text.contains("\"\($0.key)\"") }
      .sorted { $0.key < $1.key }
    let key = Cache.key(for: Data("\(folder) \(Files.stamp(swift)) \(environment) \(text)".utf8))
    return try cache.value(for: key) { try dump(folder, with: swift) }
  }

  private func dump(_ folder: String, with swift: String) throws -> Manifest {
    // Inside a plugin's sandbox, SwiftPM cannot start one of its own or write to its usual folders.
    let isInPlugin = ProcessInfo.processInfo.environment["CROSSWIRE_IN_PLUGIN"] != nil
    let output = try Subprocess.run(swift) { scratch in
      ["package", "--package-path", folder, "--scratch-path", scratch / "build"]
        + (isInPlugin ? ["--disable-sandbox", "--cache-path", scratch / "cache"] : []) + [
          "dump-package"
        ]
    }
    guard output.status == 0 else {
      let errors = output.standardError.lines.filter { $0.contains("error: ") }
      let cause =
        errors.first { $0.contains("Package.swift:") } ?? errors.first
        ?? "exit status \(output.status)"
      throw ToolError(
        "\(folder / "Package.swift"): the manifest does not load: \(cause.prefix(400))")
    }
    let start = output.standardOutput.drop { $0 != UInt8(ascii: "{") }
    guard let dump = try? JSONDecoder().decode(Dump.self, from: start) else {
      throw ToolError(
        "\(folder / "Package.swift"): 'swift package dump-package' printed something unexpected")
    }
    return dump.manifest(in: folder)
  }
}

private struct Dump: Decodable {
  /// An element of the mixed arrays by which SwiftPM encodes enum cases.
  struct Text: Decodable {
    let value: String?
    init(from decoder: any Decoder) throws {
      value = try? decoder.singleValueContainer().decode(String.self)
    }
  }

  struct Resource: Decodable { let path: String }

  struct Target: Decodable {
    let name: String
    let type: Manifest.Target.Kind
    let path: String?
    let sources: [String]?
    let exclude: [String]?
    let resources: [Resource]?
    let dependencies: [[String: [Text]]]
    let pluginUsages: [Text]?
  }

  struct Dependency: Decodable {
    let identity: String
    let nameForTargetDependencyResolutionOnly: String?
    let path: String?
  }

  let name: String
  let targets: [Target]
  let products: [Manifest.Product]
  let dependencies: [[String: [Dependency]]]

  func manifest(in folder: String) -> Manifest {
    let targets = targets.map { target in
      Manifest.Target(
        name: target.name, kind: target.type, path: target.path, sources: target.sources,
        exclude: target.exclude,
        resources: target.resources?.map(\.path),
        dependencies: target.dependencies.joined().compactMap { kind, fields in
          guard let kind = Manifest.Dependency.Kind(rawValue: kind), let name = fields.first?.value
          else { return nil }
          return Manifest.Dependency(
            kind: kind, name: name,
            package: kind == .product ? fields.dropFirst().first?.value : nil)
        }, usesPlugins: target.pluginUsages?.isEmpty == false)
    }
    let dependencies = dependencies.flatMap(\.values).joined().map { dependency in
      Manifest.PackageDependency(
        names: [dependency.identity, dependency.nameForTargetDependencyResolutionOnly].compactMap {
          $0?.lowercased()
        },
        path: dependency.path?.canonicalPath)
    }
    return Manifest(
      name: name, folder: folder, targets: targets, products: products, dependencies: dependencies)
  }
}
