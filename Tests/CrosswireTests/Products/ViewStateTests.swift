import Crosswire
import CrosswireTesting
import Testing

@testable import CrosswireSwiftUI

@Suite(.freshContainer, .stopsIfHung) struct ViewStateTests {
  let app = Container.shared

  @Test func aModelIsResolvedOnceAndKeepsItsSubtreesOverrides() {
    app.register(LazyReader.self, lifetime: .transient) { LazyReader() }
    let (subtree, runs) = (SubtreeContainer(), Log<Int>())
    var model = ResolvedOnce<LazyReader>()
    let renders = (0..<2).map { _ in
      let child = subtree.child(of: app) {
        runs.add(1)
        $0.container.register((any Source).self, instance: Fixed("demo"))
      }
      return model.get(in: child) { Container.shared.resolve() }
    }
    #expect(renders[0] === renders[1] && runs.entries.count == 1)
    #expect(renders[0].source.text == "demo" && !app.isRegistered((any Source).self))
  }

  @Test(arguments: [true, false]) func aScopeEndsWithItsViewOrItsParent(viewLeaves: Bool) async {
    let closed = Signal()
    app.register(Token.self, scope: .session) {
      Token()
    } teardown: { _ in
      closed.fire()
    }
    var subtree: SubtreeContainer? = SubtreeContainer()
    let child = subtree!.child(of: app, opening: .session)
    #expect(
      child.resolve(Token.self) === subtree?.child(of: app, opening: .session).resolve(Token.self))
    if viewLeaves { subtree = nil } else { _ = subtree?.child(of: Container(), opening: .session) }
    #expect(!child.isOpen(.session))
    await closed.wait()
  }

  @Test func aModelKeepsWhatItReadOnceItsViewHasLeft() {
    app.register((any Source).self, scope: .session) { Fixed("flow") }
    app.register(LazyReader.self, lifetime: .transient) { LazyReader() }
    var (subtree, once) = (SubtreeContainer() as SubtreeContainer?, ResolvedOnce<LazyReader>())
    let model = once.get(in: subtree!.child(of: app, opening: .session)) {
      Container.shared.resolve()
    }
    #expect(model.source.text == "flow")
    subtree = nil
    #expect(model.source.text == "flow")
  }

  @Test func aPreviewValueOutranksTheAppAndAnOverrideReachesNoOtherPreview() {
    app.context = .live
    app.register((any Source).self, instance: Fixed("app"))
    app.values.city = "Bergen"
    app.register(Reader.self, lifetime: .singleton) { Reader(source: $0.values.source) }
    let overridden = SubtreeContainer().preview(of: app) { $0.source = Fixed("override") }
    let plain = SubtreeContainer().preview(of: app) { _ in }
    let texts = [overridden, plain, app].map { $0.resolve(Reader.self).source.text }
    #expect(texts == ["override", "preview", "app"])
    #expect(plain.values.city == "Bergen" && plain.wired() == "auto")
  }
}
