// A tree of ten services: N0 needs N1 to N3, and each of those needs two leaves.

public protocol N0: Sendable {}
public protocol N1: Sendable {}
public protocol N2: Sendable {}
public protocol N3: Sendable {}
public protocol N4: Sendable {}
public protocol N5: Sendable {}
public protocol N6: Sendable {}
public protocol N7: Sendable {}
public protocol N8: Sendable {}
public protocol N9: Sendable {}

private final class Leaf: N4, N5, N6, N7, N8, N9 {}

private final class Branch<Left: Sendable, Right: Sendable>: N1, N2, N3 {
  let children: (Left, Right)
  init(_ left: Left, _ right: Right) { children = (left, right) }
}

private final class Trunk: N0 {
  let children: (any N1, any N2, any N3)
  init(_ children: (any N1, any N2, any N3)) { self.children = children }
}

@inline(never) public func makeN0(_ a: any N1, _ b: any N2, _ c: any N3) -> any N0 {
  Trunk((a, b, c))
}
@inline(never) public func makeN1(_ a: any N4, _ b: any N5) -> any N1 { Branch(a, b) }
@inline(never) public func makeN2(_ a: any N6, _ b: any N7) -> any N2 { Branch(a, b) }
@inline(never) public func makeN3(_ a: any N8, _ b: any N9) -> any N3 { Branch(a, b) }
@inline(never) public func makeN4() -> any N4 { Leaf() }
@inline(never) public func makeN5() -> any N5 { Leaf() }
@inline(never) public func makeN6() -> any N6 { Leaf() }
@inline(never) public func makeN7() -> any N7 { Leaf() }
@inline(never) public func makeN8() -> any N8 { Leaf() }
@inline(never) public func makeN9() -> any N9 { Leaf() }
