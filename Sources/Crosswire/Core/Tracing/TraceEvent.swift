/// One step of a resolve, as ``Container/trace`` reports it.
///
/// ```swift
/// Container.trace = { event in
///   if event.depth == 0, event.kind != .began { print(event) }
/// }
/// ```
///
/// A build is reported twice under one ``id``, as it begins and as it ends, which suits signposts.
public struct TraceEvent: Sendable, CustomStringConvertible {
  /// What happened, as in `event.kind == .built`. More kinds may be added.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    /// The kind's name.
    public let description: String

    /// A factory is about to run.
    public static let began: Kind = Kind(description: "began")
    /// A factory has returned.
    public static let built: Kind = Kind(description: "built")
    /// The value existed already.
    public static let cached: Kind = Kind(description: "cached")
    /// There is no value: nothing registers it, or it could not be built.
    public static let failed: Kind = Kind(description: "failed")
  }

  /// What happened.
  public internal(set) var kind: Kind
  /// A number that no other resolve has.
  public let id: UInt64
  /// The dependency, as failure messages name it.
  public let dependency: String
  /// Which registration or default answered, such as `registered at Shop/Wiring.swift:12`.
  public let source: String
  /// How many builds enclose this resolve.
  public let depth: Int
  /// How long the factory ran, with those that it called.
  public internal(set) var seconds: Double = 0
  /// What the factory resolved, in order.
  public internal(set) var children: [TraceEvent] = []

  /// This event and its children as a tree, one line for each.
  public var description: String {
    let time = kind == .built ? " in \(String(Int(seconds * 1e6))) µs" : ""
    let line =
      "\(String(repeating: "  ", count: depth))\(dependency): \(kind.description)\(time), \(source)"
    return children.reduce(line) { $0 + "\n" + $1.description }
  }
}
