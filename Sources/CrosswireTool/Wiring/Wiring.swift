/// Every registration and need in the project, with names resolved across files.
final class Wiring {
  let symbols: Symbols
  private(set) var providers: [Provider] = []
  private(set) var needs: [Need] = []
  private(set) var slots: [Dependency: Slot] = [:]
  /// The roots whose registrations each module copies into the app.
  private(set) var included: [Module: [Holder]] = [:]
  private(set) var requirements: [Requirement] = []
  private(set) var openings: [Opening] = []
  /// The places that ask whether each module of registrations is loaded.
  private(set) var loadQuestions: [String: [Place]] = [:]

  private(set) lazy var providersByShortName: [String: [Provider]] = Dictionary(
    grouping: providers, by: \.dependency.shortName)

  /// Nil if the project uses none of these dialects.
  init?(_ project: Project, dialects: [any Dialect]) {
    let libraries = Libraries(project, knowing: dialects)
    guard !libraries.dialects.isEmpty else { return nil }
    project.readInFull(libraries.files, noting: libraries.vocabulary)
    symbols = Symbols(project, libraries: libraries)
    let helpers = Helpers(symbols)
    for file in libraries.files where !file.isTestAmongAppSources {
      let dialects = libraries.dialects(of: file)
      let frame = Frame(symbols, Symbols.Context(file: file, owner: ""))
      dialects.flatMap { $0.declarations(in: frame) }.forEach(add)
      for fact in dialects.isEmpty ? [] : file.facts.uses {
        helpers.meanings(of: Call(fact, in: file, symbols)) { call in
          dialects.lazy.compactMap { $0.read(call) }.first?.map { meaning in
            guard case .needs(var need) = meaning, need.absence == .isThrown else { return meaning }
            let failure = helpers.failure(of: call)
            need.absence = failure == .caught ? .isHandled : .stops
            need.isEager = need.isEager && failure == .escapes
            if failure == .passedOn {
              need.doubt = "the code that it throws to may catch the error"
            }
            return .needs(need)
          }
        }.forEach(add)
      }
    }
    keepSurest()
  }

  private func add(_ meaning: Meaning) {
    switch meaning {
    case .provides(let provider): providers.append(provider)
    case .needs(let need): needs.append(need)
    case .declares(let slot): slots[slot.dependency] = slots[slot.dependency] ?? slot
    case .includes(let holder, let place): included[place.file.module, default: []].append(holder)
    case .requires(let requirement): requirements.append(requirement)
    case .opens(let opening): openings.append(opening)
    case .asksWhetherLoaded(let module, let place): loadQuestions[module, default: []].append(place)
    }
  }

  /// One place may be read both as a library's call and as a helper's, or along two ways through one.
  private func keepSurest() {
    func key(_ place: Place, _ dependency: Dependency) -> [AnyHashable] {
      [place.file, place.site.position, dependency, place.site.platforms]
    }
    func rank(_ need: Need) -> Int {
      (need.doubt == nil ? 0 : 2) + (need.absence == .stops ? 0 : 1)
    }
    let best = Dictionary(
      needs.map { (key($0.place, $0.dependency), rank($0)) }, uniquingKeysWith: min)
    needs = needs.filter { best[key($0.place, $0.dependency)] == rank($0) }.uniqued {
      key($0.place, $0.dependency) + [$0.place.helpers]
    }
    providers = providers.uniqued {
      key($0.place, $0.dependency) + [$0.holder, $0.place.helpers, $0.place.site.isDebugOnly]
    }
  }
}
