import Dependencies

extension DOMAINClient: DependencyKey {
  public static var liveValue: DOMAINClient {
    let database = DOMAINDatabase()
    return DOMAINClient(
      fetch: { await database.items },
      save: { await database.save($0) }
    )
  }
}
