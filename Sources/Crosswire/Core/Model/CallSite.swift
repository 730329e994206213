/// A line of source code, for failure messages.
///
/// ```swift
/// resolver.resolve(Mailer.self, name: nil, at: CallSite())
/// ```
@frozen
public struct CallSite: Sendable {
  /// The module and file, as `#fileID` gives them.
  public let fileID: StaticString
  /// The line in that file.
  public let line: UInt

  /// The place of the call, unless another is given.
  @inlinable
  public init(fileID: StaticString = #fileID, line: UInt = #line) {
    self.fileID = fileID
    self.line = line
  }

  var text: String { "\(fileID):\(line)" }
}
