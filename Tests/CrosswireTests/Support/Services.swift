import Crosswire

protocol Source: Sendable { var text: String { get } }

final class Fixed: Source {
  let text: String
  init(_ text: String) { self.text = text }
}

/// Keeps whichever source it was built with.
final class Reader: Sendable {
  let source: any Source
  init(source: any Source) { self.source = source }
}

/// Resolves its source at each read.
final class LazyReader: @unchecked Sendable {
  @Injected var source: any Source
  @Injected(\.container) var container
}

final class Token: Sendable {}

/// Runs a closure when it is freed.
final class Canary: Sendable {
  private let onDeinit: @Sendable () -> Void
  init(_ onDeinit: @escaping @Sendable () -> Void) { self.onDeinit = onDeinit }
  deinit { onDeinit() }
}

struct Boom: Error, Equatable {}

enum SourceKey: InjectedKey {
  static var liveValue: any Source { Fixed("live") }
  static var previewValue: any Source { Fixed("preview") }
  static var testValue: any Source { Fixed("test") }
}

enum CityKey: InjectedKey { static var liveValue: String { "Oslo" } }

enum PromisedSourceKey: PromisedKey { typealias Value = any Source }

enum WiredKey: InjectedKey { static var liveValue: String { "live" } }

enum WiredDoubleKey: PromisedKey { static var testValue: String { "double" } }

extension InjectedValues {
  var source: any Source {
    get { self[SourceKey.self] }
    set { self[SourceKey.self] = newValue }
  }

  var city: String {
    get { self[CityKey.self] }
    set { self[CityKey.self] = newValue }
  }
}

extension Container {
  var origin: Factory<any Source> { self { Fixed("default") } }
  var promisedSource: Factory<any Source> { promised() }
  var optionalSource: Factory<(any Source)?> { promised() }
  var reader: Factory<Reader> { self { Reader(source: self.origin()) } }
  var cachedReader: Factory<Reader> { self { Reader(source: self.origin()) }.cached }
  var wired: Factory<String> { promised() }
  var startCount: Factory<UInt8> { self { 0 } }
  var wiredDouble: Factory<String> { promised().onTest { "double" } }
}

extension Container: AutoRegistering {
  /// Lets one test add to what its own root registers.
  @TaskLocal static var extraWiring: (any AutoRegistering & Sendable)?

  public func autoRegister() {
    wired.register { "auto" }
    startCount.register { 1 }
    wiredDouble.register { "auto" }
    register(key: WiredKey.self) { "auto" }
    register(key: WiredDoubleKey.self) { "auto" }
    Container.extraWiring?.autoRegister()
  }
}

extension Container {
  /// Opens a session whose `Source` has the user's name.
  func logIn(_ name: String) {
    open(.session) { $0.register((any Source).self, instance: Fixed(name)) }
  }
}
