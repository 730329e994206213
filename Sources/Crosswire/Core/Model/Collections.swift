extension Sequence {
  /// `sorted(by:)` with one copy of the algorithm for all element types, which keeps the library
  /// small. Nothing that is sorted is on a fast path.
  @inline(never) @_semantics("optimize.sil.specialize.generic.never")
  func sorted<Key: Comparable>(on key: (Element) -> Key) -> [Element] {
    sorted { key($0) < key($1) }
  }
}

extension Sequence where Element: AnyObject {
  func has(_ object: Element?) -> Bool { contains { $0 === object } }
}

extension Optional {
  /// Its value, which is made and kept first if there is none.
  mutating func filled(with make: @autoclosure () -> Wrapped) -> Wrapped {
    if self == nil { self = make() }
    return self!
  }
}

extension Array {
  /// Empties the array, and returns what it had.
  mutating func take() -> Self { exchange(&self, with: []) }
}
