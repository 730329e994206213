/// What a build is to run, and for whom.
struct FactoryCall: ~Copyable {
  let label: Label
  let site: CallSite
  let container: Container
  /// With none, the build passes on the value of `inner`.
  let maker: Maker?
  let source: Registration?
  var parent: Build?
  var argument: Value?
  var inner: (any InnerResolve)?
  var mayHop = false
  var startsStep = true
}

/// The resolve that a decorator, or a property that holds its value, wraps.
protocol InnerResolve: AnyObject {
  func value(in container: Container) throws -> Value
}
