import Foundation

enum Unwired: Rule {
  static let id: String = "unwired"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      A promise or a resolved type that an app's modules need, and none of them registers.
      """,
    reason: """
      The app would stop the first time that it resolves it. The check proves that a \
      registration exists and is referred to, not that it runs first; `verifyWiring` in a test \
      covers that. The finding is a warning if the only registration runs under `#if DEBUG`, \
      and a note if it is in an override, a child or another root, or if source that could not \
      be read might hold one.
      """,
    faulty: """
      struct Checkout {
        @Injected var ledger: any Ledger
      }
      """,
    mended: """
      struct Checkout {
        @Injected var ledger: any Ledger
      }

      Container.shared.register(Ledger.self) { SQLLedger() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      app.verdicts.compactMap { need, verdict in
        let shown = app.shown(need.dependency)
        let (name, path) = ("the app '\(app.app.name)'", "needed through \(app.path(to: need))")
        func violation(_ message: String, _ notes: [String], atMost: Severity) -> Violation {
          // Accepting the warning about a release build must not accept a later error.
          let scope = app.app.name + (atMost == .warning ? ", release" : "")
          return Violation(
            module: need.file.module, subject: shown.subject, location: need.location,
            message: message, notes: [path] + notes, atMost: atMost, app: app.app.name,
            baselineScope: scope)
        }
        switch verdict {
        case .wired, .neverLoaded: return nil
        case .unwired:
          return violation(
            "nothing in \(name) registers \(shown.quoted)", advice(for: need, in: app),
            atMost: .error)
        case .undecided(let reason):
          guard analysis.project.configuration.severity(of: Unproven.self) == nil else {
            return nil
          }
          return violation(
            "cannot tell whether \(name) registers \(shown.quoted)", [reason], atMost: .note)
        case .debugOnly(let provider):
          return violation(
            "nothing in a release build of \(name) registers \(shown.quoted)",
            [
              "the registration at \(app.project.text(of: provider.location)) runs only under '#if DEBUG'; add one under '#else'"
            ], atMost: .warning)
        }
      }
    }
  }

  private static func advice(for need: Need, in app: AppWiring) -> [String] {
    let (symbols, shown) = (app.wiring.symbols, app.shown(need.dependency))
    var notes: [String] = []
    if let slot = app.wiring.slots[need.dependency] {
      notes.append(
        "promised as '\(slot.dependency.subject)' at \(app.project.text(of: slot.location))")
    }
    let alike = [shown, need.dependency].map(\.shortName).uniqued { $0 }.flatMap {
      app.wiring.providersByShortName[$0] ?? []
    }
    for provider in alike where !provider.file.module.isTest && notes.count < 4 {
      let (other, place) = (provider.dependency, app.project.text(of: provider.location))
      if other == shown || other == need.dependency {
        notes.append(
          "'\(provider.file.module.name)' registers it at \(place), but the app does not depend on that module"
        )
      } else if let type = other.typeAndName?.type, app.modules.contains(provider.file.module),
        other.shortName == shown.shortName
      {
        let origin =
          type == shown.typeAndName?.type
          ? nil : symbols.declaration(type).map { " of '\($0.file.module.name)'" }
        notes.append("near miss: \(other.quoted)\(origin ?? "") is registered at \(place)")
      }
    }
    let wanted = shown.typeAndName?.type ?? app.wiring.slots[shown]?.valueType ?? ""
    let conforming =
      !symbols.isProtocol(wanted)
      ? [] : symbols.conformers(to: wanted).filter { !$0.file.module.isTest }
    let conformer =
      conforming.first { app.modules.contains($0.file.module) && !$0.fact.path.isTestDouble }
      ?? conforming.first { !$0.fact.path.isTestDouble }
    let maker =
      conformer
      ?? symbols.declaration(wanted).flatMap {
        [.struct, .class, .actor].contains($0.fact.kind) ? $0 : nil
      }
    let body = "{ \(maker.map { "\($0.fact.path)()" } ?? "...") }"
    let name = shown.typeAndName?.name.source.map { ", name: \($0)" } ?? ""
    let type = Symbols.display(wanted.wrappedType ?? wanted)
    let line =
      switch shown {
      case .key: "container.register(key: \(shown.subject).self) \(body)"
      case .factory: "container.\(shown.subject).register \(body)"
      case .parameterized:
        "container.register(\(type).self\(name), argument: ...) { container, argument in ... }"
      default: "container.register(\(type.contains("&") ? "(\(type))" : type).self\(name)) \(body)"
      }
    return notes + [
      (conformer.map { "'\($0.fact.path)' in '\($0.file.module.name)' conforms to it; " } ?? "")
        + "add: \(line)"
    ] + (maker.flatMap { placeToRegister($0, in: app) }.map { [$0] } ?? [])
  }

  /// For a type that the app's own target cannot name.
  private static func placeToRegister(_ type: Symbols.Declaration, in app: AppWiring) -> String? {
    let module = type.file.module
    guard module !== app.app, !type.fact.traits.contains(.isPublic) else { return nil }
    return module.files.lazy.compactMap { file in
      file.facts.members.first { $0.kind == .function && $0.takesContainer }.map {
        "'\(type.fact.path)' is internal, so add that in '\(module.name)', as in '\($0.name)' at \(app.project.text(of: file.location($0.position)))"
      }
    }.first
  }
}

extension String {
  fileprivate var isTestDouble: Bool {
    ["Mock", "Stub", "Fake", "Preview", "Spy"].contains(where: contains)
  }
}
