/// Something that the app shows, as lines of text.
public protocol Screen: Sendable {
  var title: String { get }
  var children: [any Screen] { get }
  func lines() async throws -> [String]
}

extension Screen {
  public func lines() async throws -> [String] { [] }

  public func render() async throws -> [String] {
    var body = try await lines()
    for child in children { body += try await child.render() }
    return [title] + body.map { Spacing.indent + $0 }
  }
}
