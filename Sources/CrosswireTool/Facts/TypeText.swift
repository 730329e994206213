// Types are text in the form that `TypeSpelling` gives. These read bytes, since they run so often.
extension String {
  var withoutGenericArguments: String {
    utf8.firstIndex(of: UInt8(ascii: "<")).map { String(self[..<$0]) } ?? self
  }

  var genericArguments: [String] {
    guard utf8.last == UInt8(ascii: ">"), let open = utf8.firstIndex(of: UInt8(ascii: "<")) else {
      return []
    }
    return String(Substring(utf8[open...].dropFirst().dropLast())).splitOutsideBrackets(at: ",")
  }

  /// `T`, for `Optional<T>`.
  var wrappedType: String? { hasPrefix("Optional<") ? genericArguments.first : nil }

  /// Whether a type's id has an unknown part.
  var isUncertain: Bool {
    isEmpty
      || utf8.split(whereSeparator: "<>,&.".utf8.contains).contains {
        $0.elementsEqual(TypeSpelling.unknown.utf8)
      }
  }

  func splitOutsideBrackets(at separator: Unicode.Scalar) -> [String] {
    let mark = UInt8(ascii: separator)
    guard utf8.contains(mark) else { return [self] }
    var depth = 0
    return utf8.split(omittingEmptySubsequences: false) { byte in
      depth += byte == UInt8(ascii: "<") ? 1 : byte == UInt8(ascii: ">") ? -1 : 0
      return byte == mark && depth == 0
    }.map { String(Substring($0)) }
  }
}
