// Which modules a changed file belongs to.
extension Project {
  /// Nil for a file that no target claims but that a build or a test might read. It may be gone.
  func modules(reading path: Path) -> [Module]? {
    let spellings = Set([path, path.canonical])
    func holds(_ input: Path) -> Bool {
      spellings.contains { $0.isInside(input) || input.isInside($0) }
    }
    let isManifest = Manifest.isManifest(path) || path.name == "Package.resolved"
    let compiling = allModules.filter { module in
      module.files.contains {
        spellings.contains($0.path)
          || $0.path.name == path.name && spellings.contains($0.path.canonical)
      }
    }
    let reading = allModules.filter { module in
      let target = module.target
      if isManifest, let package = target.package {
        return spellings.contains(package.folder / path.name)
      }
      // A target's folder may hold other targets, whose Swift files are theirs alone.
      return compiling.isEmpty
        && (target.inputs.contains(where: holds) || holds(target.declaredIn)
          || Files.isFolder(path) && module.files.contains { holds($0.path) })
    }
    let found = compiling + reading
    return found.isEmpty && !isDocumentation(path) ? nil : found
  }

  private func isDocumentation(_ path: Path) -> Bool {
    let folders = Path(path.relative(to: root)).components.dropLast().map { $0.lowercased() }
    let names = [
      "license", "licence", "readme", "changelog", "notice", "authors", "codeowners",
      "contributing",
    ]
    let isProse = ["md", "markdown", "rst", "adoc"].contains(path.ending.lowercased())
    return !folders.contains {
      $0.hasSuffix("tests") || $0.contains("fixture") || $0 == "resources"
    }
      && (isProse || names.contains(path.stem.lowercased()) && ["", "txt"].contains(path.ending)
        || [".gitignore", ".editorconfig"].contains(path.name)
        || ["docs", "documentation"].contains(folders.first) && !path.isSwift)
  }
}
