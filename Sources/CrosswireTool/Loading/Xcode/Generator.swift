import Foundation

/// A tool that writes an `.xcodeproj`, which its users often keep out of version control.
enum Generator: String {
  case xcodeGen = "XcodeGen"
  case tuist = "Tuist"

  init?(spec: Path) {
    func says(_ marks: String...) -> Bool {
      let text = "\n" + ((try? Files.text(spec)) ?? "")
      return marks.contains { text.contains($0) }
    }
    switch spec.name {
    case "project.yml", "project.yaml":
      guard says("\ntargets:", "\ninclude:", "\noptions:") else { return nil }
      self = .xcodeGen
    case "Project.swift", "Workspace.swift", "Tuist.swift":
      guard says("import ProjectDescription") else { return nil }
      self = .tuist
    default: return nil
    }
  }

  private var command: String { self == .xcodeGen ? "xcodegen" : "tuist generate" }

  /// One for each outermost spec that has no project at or below its folder.
  static func gaps(specs: [Path], projects: [Path], root: Path) -> [Gap] {
    let outermost = specs.filter { spec in
      !specs.contains {
        $0.parent != spec.parent && spec.isInside($0.parent)
          && Generator(spec: $0) == Generator(spec: spec)
      }
    }
    return outermost.uniqued(by: \.parent).compactMap { spec in
      guard let generator = Generator(spec: spec) else { return nil }
      let homes = specs.filter { $0.isInside(spec.parent) }.map(\.parent)
      guard
        !projects.contains(where: {
          homes.contains($0.parent) || homes.contains($0.parent.parent) && $0.stem == name(in: spec)
        })
      else { return nil }
      let (subject, folder) = (spec.relative(to: root), spec.parent.relative(to: root))
      return Gap(
        subject: subject,
        cause:
          "the \(generator.rawValue) project of \(subject) has not been generated, so its targets were not read",
        cure: "run '\(generator.command)'\(folder == "." ? "" : " in \(folder)"), then check again",
        file: spec)
    }
  }

  /// The name that an XcodeGen spec gives its project, which it may write to another folder.
  private static func name(in spec: Path) -> String? {
    (try? Files.text(spec))?.lines.first { $0.hasPrefix("name:") }?.dropFirst(5)
      .trimmingCharacters(in: CharacterSet(charactersIn: " \"'"))
  }
}
