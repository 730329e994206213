import Crosswire
import Foundation
import Testing

@Suite struct MemoryTests {
  @Test func replacedEvictedAndResetValuesAreReleasedAtOnce() {
    let freed = Log<String>()
    let root = Container()
    let property = Injected<Canary>(from: root)
    root.register(Int.self, instance: 1)
    root.register(Canary.self) { container in
      let number: Int = container.resolve()
      return Canary { freed.add("built from \(number)") }
    }
    _ = property()
    root.register(Int.self, instance: 2)
    #expect(freed.entries == ["built from 1"])
    _ = property()
    root.register(Canary.self, instance: Canary { freed.add("given") })
    #expect(freed.entries.last == "built from 2")
    root.reset()
    #expect(freed.entries.last == "given")
  }

  @Test func aClosureThatCapturesItsContainerHoldsItUntilReset() {
    weak var container: Container?
    do {
      let strong = Container()
      strong.register(Bool.self) { strong.context == .test }
      container = strong
    }
    #expect(container != nil)
    container?.reset()
    #expect(container == nil)
  }
}
