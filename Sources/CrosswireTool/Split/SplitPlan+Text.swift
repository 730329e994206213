extension SplitPlan {
  /// A plan changes as it is followed, so by default only the next few steps are spelled out.
  private static let stepsShown: Int = 4

  func text(isWhole: Bool) -> String {
    let closing =
      "Build after each step and run 'split' again. It reads names, so the compiler may show a few more uses."
    let sections =
      [startLines, stateLines(isWhole: isWhole), overview] + steps(isWhole: isWhole) + [[closing]]
    return sections.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(
      separator: "\n")
  }

  private var startLines: [String] {
    guard let start = firstStep, let module = modules.first else { return [] }
    let name = start.module
    let creation =
      start.isInXcode
      ? "In Xcode, choose File > New > Package, name it \(name), and link it into \(([target] + start.alsoCompiledBy).asList)."
      : "Add \(module.manifestEntry) to the manifest, and \(name.swiftLiteral) to the dependencies of '\(target)'."
    let access =
      start.makePublic.isEmpty
      ? "what the compiler asks for" : start.makePublic.joined(separator: ", ")
    return [
      "Start with \(name): \(start.files.count.counted("file")) and \(start.lines.counted("line")), with nothing to cut.",
      "  1. \(creation)", "  2. Move these files to its folder, Sources/\(name):",
    ] + start.files.map { "       \($0)" } + [
      "  3. Make public, with the initializers and members that others use: \(access).",
      "  4. Write '@_exported import \(name)' in one file of '\(target)', so that the others need no change.",
    ]
  }

  private func stateLines(isWhole: Bool) -> [String] {
    guard !appState.isEmpty else { return [] }
    let shown = appState.prefix(isWhole ? .max : 12)
    return ["App-wide state, which belongs to no feature; create it in the app and pass it down"]
      + shown.map {
        "  \($0.name) (\($0.declaredAt)): used by \($0.usedBy.count.counted("module")); it goes in \($0.module)"
      }
      + (shown.count < appState.count ? ["  and \(appState.count - shown.count) more"] : [])
  }

  private var overview: [String] {
    ["Modules, in the order to extract them"]
      + modules.enumerated().map { step, module in
        let origin = module.isRemainder ? "what remains" : module.isNew ? "new" : module.folder
        let work = cuts.count { $0.from == module.name }
        let size =
          module.files == 0
          ? "part of a file" : "\(module.files.counted("file")), \(module.lines.counted("line"))"
        return "  \(step + 1). \(module.name) (\(origin)): \(size)"
          + (work == 0 ? "" : ", \(work.counted("cut"))")
          + (module.dependencies.isEmpty ? "" : "; uses \(module.dependencies.sample(3))")
      }
  }

  private func steps(isWhole: Bool) -> [[String]] {
    let all = modules.enumerated().dropFirst(firstStep == nil ? 0 : 1)
    let shown = all.prefix(isWhole ? .max : Self.stepsShown)
    return shown.map { step, module in
      var lines = ["Step \(step + 1): \(module.name)"]
      lines += module.receives.uniqued(by: \.name).map { move in
        "  move \(move.name) here (\(move.declaredAt))"
          + (move.users > 1 ? ", since \(move.users) modules use it" : "")
      }
      for cut in cuts where cut.from == module.name {
        lines += [
          "  \(cut.type) (\(cut.declaredAt)): \(cut.advice)",
          "    used at \(cut.references.sample(isWhole ? .max : 2))",
        ]
      }
      if !module.makePublic.isEmpty {
        lines.append("  make public: \(module.makePublic.sample(isWhole ? .max : 12))")
      }
      let isDeclared = !module.isRemainder || firstStep?.isInXcode != true
      return lines
        + (isDeclared
          ? ["  declare: \(module.manifestEntry)"]
          : ["  link: \(module.dependencies.sample(isWhole ? .max : 12))"])
    }
      + (shown.count < all.count
        ? [["--all shows the other \((all.count - shown.count).counted("step"))."]] : [])
  }
}
