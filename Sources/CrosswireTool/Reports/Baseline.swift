/// The findings that a project has accepted for now: the contents of `.crosswire-baseline.json`.
struct Baseline: Codable {
  /// Has no line, so that moving code does not matter.
  struct Entry: Codable, Hashable, CustomStringConvertible {
    let rule: String
    let module: String
    let subject: String
    /// Nil where a finding is about a whole module, and is placed in whichever file comes first.
    let file: String?
    let app: String?

    init(_ finding: Finding) {
      let isAboutModule = [UndeclaredImport.id, UnusedDependency.id, ModuleCycle.id].contains(
        finding.rule)
      (rule, module, subject, file) = (
        finding.rule, finding.module, finding.subject, isAboutModule ? nil : finding.file
      )
      app = finding.baselineScope
    }

    var description: String { "'\(subject)' in \(file ?? "'\(module)'") [\(rule)]" }
  }

  static let fileName: String = ".crosswire-baseline.json"

  var version: Int = 1
  /// One entry for each finding, so equal ones repeat.
  let findings: [Entry]

  init(_ findings: [Finding]) {
    self.findings = findings.filter { $0.severity != .note }.map(Entry.init).sorted {
      ($0.rule, $0.module, $0.subject, $0.file ?? "", $0.app ?? "") < (
        $1.rule, $1.module, $1.subject, $1.file ?? "", $1.app ?? ""
      )
    }
  }

  static func load(in root: Path) throws -> Baseline {
    struct Header: Decodable { let version: Int }
    let path = root / fileName
    guard Files.exists(path) else { return Baseline([]) }
    guard try JSON.read(Header.self, at: path).version <= 1 else {
      throw ToolError("\(path): was written for a newer Crosswire; update the tool")
    }
    return try JSON.read(Baseline.self, at: path)
  }

  func compare(with current: [Finding]) -> (new: [Finding], gone: [Entry]) {
    var allowance = Dictionary(findings.map { ($0, 1) }, uniquingKeysWith: +)
    func take(_ entry: Entry) -> Bool {
      allowance[entry, default: 0] -= 1
      return allowance[entry, default: 0] >= 0
    }
    let new = current.filter { $0.severity == .note || !take(Entry($0)) }
    return (new, findings.filter(take))
  }
}
