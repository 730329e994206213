enum Dialects {
  /// Where a file imports several, the first that knows a call has it.
  static let all: [any Dialect] = [
    FactoryDialect.ours, CrosswireDialect(), SwinjectDialect(), ResolverDialect(),
    DependenciesDialect(),
    FactoryDialect.original, WeaveDialect(),
  ]
}
