/// The places where an app asks whether something is there, and the needs that they may protect.
struct Guards {
  private unowned let app: AppWiring
  private let inquiries: [Dependency: [Need]]

  init(_ app: AppWiring) {
    self.app = app
    inquiries = Dictionary(
      grouping: app.needs.filter { $0.absence == .isHandled }, by: \.dependency)
  }

  /// The need comes under a condition after an inquiry, or its factory is registered in that
  /// inquiry's branch.
  func covers(_ need: Need) -> Bool {
    let site = need.place.site
    return !need.isPropertyWrapper
      && inquiries(about: need).contains {
        (!need.isEager || $0.place.site.guardedBranch.map(site.branches.contains) == true)
          && $0.place.isInSameMember(as: need.place)
          && $0.place.site.position.line <= site.position.line
      }
  }

  /// An answer can be passed on in ways that syntax does not follow.
  func doubt(about need: Need, registeredBy providers: [Provider]) -> String? {
    let direct = inquiries(about: need).filter {
      $0.isQuestion
        || need.isPropertyWrapper && $0.file === need.file && $0.place.site.guardedBranch != nil
          && $0.place.site.owner == need.place.site.owner
    }
    let modules = providers.compactMap(\.place.member).map(app.wiring.symbols.owner)
    let questions = direct.map(\.place) + modules.flatMap { app.wiring.loadQuestions[$0] ?? [] }
    let runsAnyway = need.isEager && need.place.builder == nil && !need.isPropertyWrapper
    let question = questions.first {
      app.isReferred($0) && !(runsAnyway && $0.isInSameMember(as: need.place))
    }
    return question.map {
      "no registration is sure to run, but \(app.project.text(of: $0.location)) asks about it, which may guard this"
    }
  }

  private func inquiries(about need: Need) -> [Need] {
    app.candidates(for: need.dependency).flatMap { inquiries[$0] ?? [] }
  }
}
