/// A file of the folder `Templates`, which the build embeds as a member of `PackageResources`.
struct Template {
  private let bytes: [UInt8]

  init(_ bytes: [UInt8]) { self.bytes = bytes }

  /// Replaces each placeholder in one pass, so that a value is never taken for a placeholder.
  func filled(_ values: [String: String] = [:]) -> String {
    var (result, rest) = ([UInt8](), bytes[...])
    while let byte = rest.first {
      let match = values.first { $0.key.utf8.first == byte && rest.starts(with: $0.key.utf8) }
      if let match { result += match.value.utf8 } else { result.append(byte) }
      rest = rest.dropFirst(match?.key.utf8.count ?? 1)
    }
    return String(decoding: result, as: UTF8.self)
  }
}
