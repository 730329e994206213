/// What a build is to run, and for whom.
struct FactoryCall {
  let label: Label
  let site: CallSite
  /// Where the factory resolves.
  let container: Container
  /// Tells apart the decorators and contributions that share an id.
  let source: Registration?
  var parent: Build?
  var argument: Value?
  var inner: (any InnerResolve)?
  /// With none, the build passes on the value of `inner`.
  let maker: Maker?
  var mayHop = false
  /// False where the build is only a part of the step before it.
  var startsStep = true
}

/// The resolve that a decorator, or a property that holds its value, wraps.
protocol InnerResolve: AnyObject {
  func value(in container: Container) throws -> Value
}
