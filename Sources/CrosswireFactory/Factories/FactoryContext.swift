import Crosswire

#if DEBUG
  let isDebugBuild = true
#else
  let isDebugBuild = false
#endif

/// A situation in which a factory has another closure, as in `.context(.test, .preview) { Fake() }`.
public enum FactoryContextType: Equatable, Sendable {
  /// The process has this argument.
  case arg(String)
  /// The process has one of these arguments.
  case args([String])
  /// An Xcode preview, in a debug build.
  case preview
  /// A test run, in a debug build.
  case test
  /// Any debug build.
  case debug
  /// The simulator.
  case simulator
  /// Anywhere but the simulator.
  case device
}

/// What decides which of a factory's contexts applies.
///
/// ```swift
/// FactoryContext.setArg("dark", forKey: "theme")
/// ```
public struct FactoryContext: Sendable {
  /// The arguments that `onArg` looks for. They start as the process's own.
  public var arguments: [String] = CommandLine.arguments
  /// Further arguments, which ``setArg(_:forKey:)`` sets.
  public var runtimeArguments: [String: String] = [:]
  /// Whether `onPreview` applies.
  public var isPreview: Bool = Family.detectedContext == .preview
  /// Whether `onTest` applies.
  public var isTest: Bool = Family.detectedContext == .test
  /// Whether `onSimulator` applies, and not `onDevice`.
  public var isSimulator: Bool = System.environment("SIMULATOR_UDID") != nil
  /// Whether this is a debug build.
  public var isDebug: Bool = isDebugBuild

  private static let state: Locked<FactoryContext> = Locked(FactoryContext())

  /// The context in force, as in `FactoryContext.current.isPreview`.
  public static var current: FactoryContext {
    get { state.withLock { $0 } }
    set { state.withLock { $0 = newValue } }
  }

  /// Adds an argument, in place of the last one for this key: `setArg("dark", forKey: "theme")`.
  public static func setArg(_ arg: String, forKey key: String) {
    state.withLock { $0.runtimeArguments[key] = arg }
  }

  /// Takes that argument away again: `removeArg(forKey: "theme")`.
  public static func removeArg(forKey key: String) {
    state.withLock { $0.runtimeArguments[key] = nil }
  }

  /// The contexts that apply, in order of precedence.
  var active: [FactoryContextType] {
    (arguments + runtimeArguments.values.sorted()).map(FactoryContextType.arg)
      + (isPreview ? [.preview] : []) + (isTest ? [.test] : [])
      + [isSimulator ? .simulator : .device, .debug]
  }
}

extension FactoryContextType {
  /// What it is filed under. A release build keeps no double of a debug one.
  var entries: [FactoryContextType] {
    switch self {
    case .args(let arguments): arguments.map(Self.arg)
    case .arg, .simulator, .device: [self]
    case .preview, .test, .debug: isDebugBuild ? [self] : []
    }
  }
}
