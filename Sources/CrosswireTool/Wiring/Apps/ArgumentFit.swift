/// Whether an argument converts to a factory's parameter when the program runs.
enum ArgumentFit: Comparable {
  case fails
  /// Both types are known, and nothing that was read says that it converts.
  case suspect
  case unknown
  case fits

  private static let plainTypes: Set<String> = [
    "Int8", "Int16", "Int32", "Int64", "UInt", "UInt8", "UInt16", "UInt32", "UInt64", "Float",
    "CGFloat", "Decimal", "Character", "Substring",
  ]

  init(_ given: String?, to taken: String?, _ symbols: Symbols) {
    guard let given, let taken, taken != "Any" else {
      self = .fits
      return
    }
    /// No other type converts to it.
    func isPlain(_ id: String) -> Bool {
      id.genericArguments.isEmpty && id != "Optional"
        && (id.isWellKnownType || Self.plainTypes.contains(id)
          || [.struct, .enum].contains(symbols.declaration(id)?.fact.kind))
    }
    // The facts do not show whether an optional has been unwrapped.
    let (from, to) = (given.unwrapped, taken.unwrapped)
    let converts =
      from == to || symbols.supertypes(of: from).isSuperset(of: to.splitOutsideBrackets(at: "&"))
    if from.isUncertain || to.isUncertain {
      self = .unknown
    } else if converts {
      self = .fits
    } else if isPlain(from), isPlain(to) {
      // A nil of any type is a nil of another.
      self = from != given && to != taken ? .suspect : .fails
    } else {
      self = symbols.declaration(to) != nil && isPlain(from) ? .suspect : .unknown
    }
  }
}
