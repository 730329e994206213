import Foundation

/// What to tell someone whose app lacks a registration.
struct WiringAdvice {
  private static let hintLimit = 3

  private let judgement: Judgement
  private let app: AppWiring
  private let key: Key

  init(_ judgement: Judgement, in app: AppWiring) {
    self.judgement = judgement
    self.app = app
    key = judgement.key
  }

  static func singletonNote(registeredAt place: String) -> String {
    "a singleton or a key's default needs it, and does not see the child, scope or override that has it at \(place); take it through an @Injected property"
  }

  var notes: [String] {
    let own = judgement.need.key
    let wanted =
      (own.kind == .type || key.kind == .type ? key.type : own.slot?.valueType ?? .unknown)
      .unwrapped
    let conformer =
      wanted.isProtocol
      ? wanted.decl?.subtypes.first { $0.isConcrete && !$0.path.isTestDouble } : nil
    let maker = conformer ?? wanted.decl.flatMap { $0.isConcrete && $0.kind != .enum ? $0 : nil }
    let declared = own.kind == .type ? nil : own.slot?.member?.location ?? own.type.decl?.location
    let promise = declared.map { "promised as '\(own.subject)' at \(app.project.text(of: $0))" }
    let cure =
      (conformer.map { "'\($0.path)' in '\(app.module(of: $0.unit).name)' conforms to it; " } ?? "")
      + "add: " + registration(value: maker.map(value) ?? "...")
    let hints: [String] = defaults + nearMisses + relatives + otherTargets
    let closing: [String?] = [cure, root, maker.flatMap(placeToRegister)]
    var notes: [String] = promise.map { [$0] } ?? []
    notes += hints.uniqued { $0 }.prefix(Self.hintLimit)
    return notes + closing.compactMap { $0 }
  }

  /// In the spelling of its library.
  func registration(value: String) -> String {
    guard let advice = key.space.library?.advice else {
      let example = app.liveRegistrations.first { $0.key.space === key.space }
      return "a registration of '\(key.subject)' in '\(key.space.name)'"
        + (example.map { ", as at \(app.text(of: $0.site))" } ?? "")
    }
    let count = key.arguments?.count ?? 0
    let template =
      switch key.kind {
      case .key
      where key.slot == nil && judgement.need.fallback != nil && key.space.library?.isOurs == false:
        "prepareDependencies { $0[TYPE.self] = VALUE }"
      case .key where key.slot == nil: advice.registeringKey
      case .factory: advice.registeringFactory
      default: (count > 0 ? advice.registeringWithArguments : nil) ?? advice.registering
      }
    let name = key.name.source.map { "name: \($0)" }
    let parameters: [String] = (0..<count).map { ", argument\($0 + 1)" }
    var filled: [String: String] = ["TYPE": key.subject, "VALUE": value]
    filled["OWNER"] = key.slot?.member?.owner?.path ?? "Container"
    filled["PARAMETERS"] = "_" + parameters.joined()
    filled["SELF"] =
      [.composition, .function].contains(key.type.form)
      ? "(\(key.subject)).self" : "\(key.subject).self"
    if let name { filled["NAME"] = name } else { (filled[", NAME"], filled["(NAME)"]) = ("", "") }
    return Template(Array(template.utf8)).filled(filled)
  }

  private var root: String? {
    let asked = judgement.need.targets[0].containers.known
    guard asked.count == 1, key.space.library != nil, !asked[0].decl.isModel else { return nil }
    return
      "it is asked of '\(asked[0].decl.path)', so register it there and not in the app's container"
  }

  private func value(of type: TypeDecl) -> String {
    let written = type.members(named: "init").filter { !$0.isRequirement }
    let isPlain =
      written.contains { $0.fits([]) }
      || written.isEmpty
        && type.memberwise?.map(Member.Parameter.init(setting:)).contains(where: \.isRequired)
          != true
    return type.path + (isPlain ? "()" : "(...)")
  }

  /// Why the default that it has does not serve.
  private var defaults: [String] {
    guard let fallback = judgement.need.fallback else { return [] }
    if let unit = fallback.unit, let file = unit.file, !unit.droppedBuilds.isEmpty {
      return [
        "its live value is in the static library '\(file.module.name)', and the linker leaves out \(file.path.name), which nothing refers to; add -ObjC to the app's linker flags"
      ]
    }
    return [
      fallback.builds.isSuperset(of: app.program.builds)
        ? "its default stops the program" : "its default is not compiled for this build"
    ]
  }

  /// The registrations of the same name.
  private var nearMisses: [String] {
    let names = judgement.need.targets.map(\.key.shortName)
    return app.findings.registrations.filter { names.contains($0.key.shortName) }.map {
      registration in
      let (other, place) = (registration.key, app.text(of: registration.site))
      guard judgement.need.targets.contains(where: { other.serves($0.key) != .no }) else {
        if other.type == key.type, other.name == key.name, other.space === key.space,
          other.arguments?.count == key.arguments?.count
        {
          let (taken, given) = (other.arguments ?? [], key.arguments ?? [])
          let cast = zip(taken, given).first { $0.isProtocol && $1.form != .optional && $0 != $1 }
            .map {
              "; a generic argument has the type of its value, so write 'as any \($0.0.text)'"
            }
          return
            "near miss: it takes \(taken.map(\.text).asList) at \(place), and is given \(given.map(\.text).asList)\(cast ?? "")"
        }
        let origin =
          other.type.decl === key.type.decl
          ? nil : other.type.decl?.unit.map { " of '\(app.module(of: $0).name)'" }
        let library =
          other.space === key.space
          ? "" : " with \(other.space.store.map { "'\($0.title)'" } ?? other.space.name)"
        return "near miss: \(other.quoted)\(origin ?? "") is registered\(library) at \(place)"
      }
      if registration.conforms == false {
        return
          "the 'implements' at \(place) gives nil, because '\((registration.original?.implementation ?? registration.original?.key.type.decl)?.path ?? "")' does not conform to it"
      }
      guard let builds = app.program.reach.registrations[registration] else {
        return "the registration at \(place) is in code that the app never runs"
      }
      return builds.isDisjoint(with: judgement.shortfall ?? app.program.builds)
        ? "the registration at \(place) is not compiled or not called in that build"
        : judgement.need.targets[0].containers.seesScopes
          ? "the registration at \(place) goes to another container"
          : Self.singletonNote(registeredAt: place)
    }
  }

  /// The registrations that make such a value under another type.
  private var relatives: [String] {
    guard key.kind == .type, let wanted = key.type.decl else { return [] }
    return app.liveRegistrations.filter { registration in
      registration.key.kind == .type && registration.key.type.decl !== wanted
        && registration.key.space === key.space && registration.original == nil
        && (registration.implementation === wanted
          || registration.key.type.decl?.inherits(from: wanted) == true)
    }.map {
      "near miss: \($0.key.quoted) is registered at \(app.text(of: $0.site)), but only the exact type is found"
    }
  }

  /// The registrations in code that this app does not have.
  private var otherTargets: [String] {
    let own = Set(app.program.modules.flatMap { $0.files.map(\.path) })
    return app.neighbours().flatMap(\.registrations).filter { $0.key.quoted == key.quoted }
      .compactMap { registration in
        guard let file = registration.site.unit.file, !own.contains(file.path) else { return nil }
        let place = app.text(of: registration.site)
        return file.module.isApp
          ? "the target '\(file.module.name)' registers it at \(place), but this one does not compile that file"
          : "'\(file.module.name)' registers it at \(place), but the app does not depend on that module"
      }
  }

  /// For a type that the app's own target cannot name.
  private func placeToRegister(_ type: TypeDecl) -> String? {
    guard let module = type.unit?.module, module !== app.program.app,
      !type.traits.contains(.isPublic)
    else { return nil }
    let symbols = app.program.symbols
    let wiring = symbols.members.first { member in
      member.unit.module === module
        && symbols.type(member.parameters.first?.annotation, in: member.context).isContainer
    }
    return wiring?.location.map {
      "'\(type.path)' is internal, so add that in '\(module.name)', as in '\(wiring?.name ?? "")' at \(app.project.text(of: $0))"
    }
  }
}

extension String {
  fileprivate var isTestDouble: Bool {
    ["Mock", "Stub", "Fake", "Preview", "Spy"].contains(where: contains)
  }
}
