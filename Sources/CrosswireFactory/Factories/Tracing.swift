import Crosswire

/// The trace in Factory's format, which `manager.trace` turns on.
enum Tracing {
  struct State {
    var logger: (String) -> Void = { print($0) }
    var testsForCycles = true
  }

  /// The engine's lock guards it, since a resolve holds that anyway.
  final class Switch: @unchecked Sendable {
    var isOn = false
  }

  static let state: Locked<State> = Locked(State())
  static let output: Switch = Switch()

  @TaskLocal private static var outer: (lines: Locked<[String]>, depth: Int)?

  /// Logs a line for each resolve, outermost first, once the outermost has ended.
  static func trace<T>(_ id: AdaptedID?, report: OriginBox, _ resolve: () -> T) -> T {
    guard let id else { return resolve() }
    let (lines, depth) = (outer?.lines ?? Locked([]), outer.map { $0.depth + 1 } ?? 0)
    let index = lines.withLock { lines in
      lines.append(
        "\(depth): \(String(repeating: "    ", count: depth))\(id.description)<\(T.self)>")
      return lines.count - 1
    }
    let value = $outer.withValue((lines, depth), operation: resolve)
    let address = Int(bitPattern: ObjectIdentifier(value as AnyObject))
    let ending = " = \(report.origin.rawValue):\(address) \(type(of: value as Any))"
    lines.withLock { $0[index] += ending }
    if depth == 0 { lines.withLock { $0 }.forEach(state.withLock { $0 }.logger) }
    return value
  }
}
