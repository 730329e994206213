import Foundation
import Testing

@testable import CrosswireTool

let repository: Path = Path(#filePath).parent.parent.parent.parent

let listingUnproven: String = #"{"rules": {"unproven": "note"}}"#

/// A temporary project.
final class Folder {
  struct Run {
    let status: Int32
    let output: String
    let errors: String
  }

  let path: Path

  init(_ files: [String: String] = [:], named name: String = "project") throws {
    path = Path(NSTemporaryDirectory()).canonical / "crosswire-test-\(UUID().uuidString)" / name
    try FileManager.default.createDirectory(atPath: path.text, withIntermediateDirectories: true)
    try write(files)
  }

  /// A copy of an example, whose manifests still find the library.
  convenience init(copying example: Path) throws {
    try self.init()
    let names = Files.walk(example).files + [example / Configuration.fileName].filter(Files.exists)
    for file in names {
      var text = try Files.text(file)
      let library = repository.relative(to: file.ending == "pbxproj" ? example : file.parent)
      if !file.isSwift || Manifest.isManifest(file) {
        text = text.replacingOccurrences(of: library.quoted, with: repository.text.quoted)
          .replacingOccurrences(of: "= \(library);", with: "= \(repository.text.quoted);")
      }
      try write([file.relative(to: example): text])
    }
  }

  deinit { try? FileManager.default.removeItem(atPath: path.parent.text) }

  func write(_ files: [String: String]) throws {
    for (name, text) in files { try Files.write(text, to: path / name) }
  }

  func text(_ name: String) throws -> String { try Files.text(path / name) }

  /// Every file outside `.build`.
  func snapshot() throws -> [String: Data] {
    let names = try FileManager.default.subpathsOfDirectory(atPath: path.text).filter {
      !$0.contains(".build") && !Files.isFolder(path / $0)
    }
    return Dictionary(uniqueKeysWithValues: try names.map { ($0, try Files.read(path / $0)) })
  }

  /// Runs the whole tool. The project's path is taken out of what it prints.
  @discardableResult
  func run(_ arguments: String..., in subfolder: String = "") -> Run {
    run(arguments, in: subfolder)
  }

  func run(_ arguments: [String], in subfolder: String = "") -> Run {
    var (output, errors) = ("", "")
    let console = Console(output: { output += $0 }, error: { errors += $0 }, isTerminal: false)
    let status = runCommandLine(
      arguments + ["--package-path", (path / subfolder).text], console: console)
    return Run(
      status: status, output: output.replacingOccurrences(of: path.text + "/", with: ""),
      errors: errors.replacingOccurrences(of: path.text + "/", with: ""))
  }

  /// What `swift build` objects to, where an import that is not declared counts too.
  func buildErrors() throws -> [String] {
    let swift = try #require(Subprocess.find("swift"))
    let result = try Subprocess.run(swift, timeLimit: 800) { _ in
      ["build", "--package-path", path.text, "--explicit-target-dependency-import-check", "error"]
    }
    let log = String(decoding: result.standardOutput, as: UTF8.self) + result.standardError
    let errors = log.lines.filter { $0.contains("error") }.map(String.init).uniqued { $0 }
    return result.status == 0 ? [] : errors.isEmpty ? [log] : errors
  }

  func project() throws -> Project {
    try ProjectLoader(root: path, cacheFolder: path / ".build").load(Configuration.load(in: path))
  }

  struct Report: Decodable {
    let findings: [Finding]
    let coverage: Coverage
  }

  func report() throws -> Report {
    let run = run("check", "--format", "json")
    guard run.status != 2 || !run.output.isEmpty else { throw ToolError(run.errors) }
    return try JSONDecoder().decode(Report.self, from: Data(run.output.utf8))
  }

  /// `rule module subject` for each finding.
  func findings() throws -> [String] {
    try report().findings.map { "\($0.rule) \($0.module) \($0.subject)" }
  }

  /// `name kind files [dependencies] project` for each module.
  func nodes() throws -> [String] {
    struct Node: Decodable {
      let name: String, kind: String, files: Int, dependencies: [String], project: String?
    }
    struct Graph: Decodable { let nodes: [Node] }
    return try JSONDecoder().decode(
      Graph.self, from: Data(run("graph", "--format", "json").output.utf8)
    ).nodes.map {
      "\($0.name) \($0.kind) \($0.files) [\($0.dependencies.joined(separator: ", "))]"
        + ($0.project.map { " " + $0 } ?? "")
    }
  }
}

/// Findings as the text format prints them.
func text(_ findings: [Finding]) -> String {
  Report.lines(findings) { $0 }.map { $0 + "\n" }.joined()
}

func manifest(products: String = "", dependencies: String = "", _ targets: String) -> String {
  """
  // swift-tools-version: 6.0
  import PackageDescription
  let package = Package(name: "P", products: [\(products)], dependencies: [\(dependencies)], targets: [
  \(targets)
  ])
  """
}

/// Checks modules of one file each, with no manifest to load. A module declares what it imports;
/// `App…` is an executable and `…Tests` a test target. Samples often register what they do not need, so
/// `unused-registration` is left out unless the configuration names it. With no configuration, what is
/// unproven is listed, so that no finding means that all is proven.
func check(_ sources: [String: String], configuration: String? = nil, mode: LanguageMode? = .v5)
  throws -> [Finding]
{
  let folder = try Folder(
    Dictionary(
      uniqueKeysWithValues: sources.map { ("Sources/\($0.key)/\($0.key).swift", $0.value) }))
  try folder.write([Configuration.fileName: configuration ?? listingUnproven])
  let targets = sources.map { name, text in
    Manifest.Entry(
      name: name,
      kind: name.hasSuffix("Tests") ? .test : name.hasPrefix("App") ? .executable : .regular,
      dependencies: sources.keys.filter { other in
        text.lines.contains { $0.components(separatedBy: " //")[0].hasSuffix("import \(other)") }
      }.map { .init(kind: .byName, name: $0) }, languageMode: mode)
  }
  let loader = ProjectLoader(
    root: folder.path, cacheFolder: folder.path / ".build",
    manifests: [Manifest(name: "P", folder: folder.path, targets: targets)])
  return try withExtendedLifetime(folder) {
    Analysis(try loader.load(Configuration.load(in: folder.path))).findings()
  }.filter { $0.rule != UnusedRegistration.id || configuration?.contains($0.rule) == true }
}

/// Compares all findings with the marks in the sources, such as `// ! error unwired Ledger`.
func expectMarked(
  _ sources: [String: String], configuration: String? = nil,
  sourceLocation: SourceLocation = #_sourceLocation
) throws {
  let expected = sources.flatMap { name, text in
    text.lines.enumerated().flatMap { index, line in
      line.components(separatedBy: " // ! ").dropFirst().map { "\(name):\(index + 1) \($0)" }
    }
  }
  let actual = try check(sources, configuration: configuration).map {
    "\($0.module):\($0.line) \($0.severity) \($0.rule) \($0.subject)"
  }
  let (missing, unexpected) = (
    Set(expected).subtracting(actual).sorted(), Set(actual).subtracting(expected).sorted()
  )
  #expect(
    missing == [] && unexpected == [] && actual.count == expected.count,
    "missing: \(missing); unexpected: \(unexpected)", sourceLocation: sourceLocation)
}
