import Crosswire

extension DOMAINClient: InjectedKey {
  public static var liveValue: DOMAINClient {
    let database = Container.shared.resolve(DOMAINDatabase.self)
    return DOMAINClient(
      fetch: { await database.items },
      save: { await database.save($0) }
    )
  }
}
