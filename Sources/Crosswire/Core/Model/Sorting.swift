extension Array {
  /// `sorted(by:)` with one copy of the algorithm for all element types, which keeps the library
  /// small. Nothing that is sorted is on a fast path.
  @inline(never) @_semantics("optimize.sil.specialize.generic.never")
  func inOrder(by precedes: (Element, Element) -> Bool) -> [Element] { sorted(by: precedes) }
}
