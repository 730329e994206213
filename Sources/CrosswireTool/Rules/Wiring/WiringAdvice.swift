import Foundation

/// What to tell someone whose app lacks a registration.
struct WiringAdvice {
  private static let hintLimit = 3

  private let need: Need
  private let app: AppWiring
  private let shown: Dependency
  private let slot: Slot?
  private let symbols: Symbols

  init(_ need: Need, in app: AppWiring) {
    self.need = need
    self.app = app
    shown = app.shown(need.dependency)
    slot = app.wiring.slots[need.dependency]
    symbols = app.wiring.symbols
  }

  var notes: [String] {
    let wanted = (shown.type ?? slot?.valueType ?? "").unwrapped
    let conforming =
      !symbols.isProtocol(wanted)
      ? []
      : symbols.conformers(to: wanted).filter {
        !$0.file.module.isTest && !$0.fact.path.isTestDouble
      }
    let conformer = conforming.first { app.modules.contains($0.file.module) } ?? conforming.first
    let maker =
      conformer
      ?? symbols.declaration(wanted).flatMap {
        [.struct, .class, .actor].contains($0.fact.kind) ? $0 : nil
      }
    let promise = slot.map {
      "promised as '\($0.dependency.subject)' at \(app.project.text(of: $0.location))"
    }
    let cure =
      (conformer.map { "'\($0.fact.path)' in '\($0.file.module.name)' conforms to it; " } ?? "")
      + "add: " + registration(value: maker.map(value) ?? "...")
    let hints: [String] = Array((nearMisses + relatives).uniqued { $0 }.prefix(Self.hintLimit))
    let notes: [String?] = [promise] + hints + [cure, root, maker.flatMap(placeToRegister)]
    return notes.compactMap { $0 }
  }

  /// In the dialect of the file that has the need, or for a key or a factory in its own.
  func registration(value: String) -> String {
    (slot?.dialect ?? need.dialect).registration(of: shown, slot: slot, value: value)
  }

  private var root: String? {
    guard case .root(let id) = need.holder, symbols.isClass(id) else { return nil }
    return
      "it is asked of '\(Symbols.display(id))', so register it there and not in the app's container"
  }

  private func value(of type: Symbols.Declaration) -> String {
    let initializers = Frame(symbols, Symbols.Context(file: type.file, owner: "")).initializers(
      of: type.id)
    return type.fact.path + (initializers.contains { $0.indices(for: []) != nil } ? "()" : "(...)")
  }

  /// The registrations of the same name.
  private var nearMisses: [String] {
    let alike = [shown, need.dependency].map(\.shortName).uniqued { $0 }.flatMap {
      app.wiring.providersByShortName[$0] ?? []
    }
    return alike.filter { !$0.file.module.isTest && $0.holder != .uncertain }.uniqued {
      [$0.file.path, $0.place.site.position] as [AnyHashable]
    }.compactMap { provider in
      let (other, module, place) = (
        provider.dependency, provider.file.module, app.project.text(of: provider.location)
      )
      let isSame = other == shown || other == need.dependency
      guard app.modules.contains(module) else {
        if module.isApp {
          return other.quoted == shown.quoted
            ? "the target '\(module.name)' registers it at \(place), but this one does not compile that file"
            : nil
        }
        return isSame
          ? "'\(module.name)' registers it at \(place), but the app does not depend on that module"
          : nil
      }
      if isSame {
        return provider.argumentType.map {
          "near miss: it takes '\(Symbols.display($0))' at \(place)"
        }
          ?? "the registration at \(place) is compiled only for other platforms"
      }
      guard let type = other.type, other.shortName == shown.shortName else { return nil }
      let origin =
        type == shown.type ? nil : symbols.declaration(type).map { " of '\($0.file.module.name)'" }
      let library = other.library == shown.library ? "" : " with \(other.library)"
      return "near miss: \(other.quoted)\(origin ?? "") is registered\(library) at \(place)"
    }
  }

  /// The registrations that make such a value under another type.
  private var relatives: [String] {
    guard let wanted = shown.type else { return [] }
    return app.providers.filter { provider in
      guard let type = provider.dependency.type, type != wanted,
        provider.dependency.library == shown.library, !provider.isForwarding
      else { return false }
      return provider.implementation == wanted || symbols.supertypes(of: type).contains(wanted)
    }.map {
      "near miss: \($0.dependency.quoted) is registered at \(app.project.text(of: $0.location)), but only the exact type is found"
    }
  }

  /// For a type that the app's own target cannot name.
  private func placeToRegister(_ type: Symbols.Declaration) -> String? {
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
