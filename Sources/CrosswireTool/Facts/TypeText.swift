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

  /// The type itself, or what it wraps if it is optional.
  var unwrapped: String { wrappedType ?? self }

  /// `T`, for the type of `T.self`.
  var instanceType: String? { hasPrefix("(type)<") ? genericArguments.first : nil }

  /// The parts of a function's type.
  var signature: (parameters: [String], result: String)? {
    let parts = hasPrefix("(function)<") ? genericArguments.dropFirst() : []
    return parts.last.map { (Array(parts.dropLast()), $0) }
  }

  /// `T`, for `Factory<T>` or `ParameterFactory<A, T>`.
  var factoryValueType: String? {
    guard utf8.last == UInt8(ascii: ">"),
      ["Factory", "ParameterFactory"].contains(withoutGenericArguments.lastComponent)
    else { return nil }
    return genericArguments.last
  }

  /// Whether a type's id has a part that is unknown (`_`), that is only known to come from outside the
  /// repository (`?`), or that is a generic parameter (`$`).
  var isUncertain: Bool {
    isEmpty
      || utf8.split(whereSeparator: "<>,&.".utf8.contains).contains {
        $0.count == 1 && "_?$".utf8.contains($0[$0.startIndex])
      }
  }

  /// Whether it names a generic parameter.
  var isOpen: Bool { utf8.contains(UInt8(ascii: "$")) }

  var isWellKnownType: Bool {
    [
      "String", "Int", "Double", "Bool", "URL", "Date", "Data", "UUID", "Array", "Dictionary",
      "Set", "Optional",
    ].contains(withoutGenericArguments)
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
