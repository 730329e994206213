import Crosswire
import CrosswireFactory
import CrosswireTesting
import Testing

/// Modules in both spellings, under Crosswire's test trait.
@Suite(.freshContainer) struct MixedTests {
  let app = Container.shared

  @Test func crosswiresWrapperReadsAndHoldsAFactoryInTheOtherSpelling() {
    @Crosswire.Injected(\.item) var item
    @Crosswire.Injected(\.cachedItem) var cached
    @Crosswire.Injected(\Services.item) var services
    #expect(item === item && cached === app.cachedItem() && services.text == "services")
    app.cachedItem.register { Item("new") }
    #expect(cached.text == "new")
  }

  @Test func factorysWrappersReadAndReplaceAFactoryThatHasMoved() {
    #expect(Legacy.texts() == ["moved", "moved", "moved", "moved"])
    Legacy.replaceMoved(with: "fake")
    #expect(app.moved().text == "fake" && Legacy.texts() == ["fake", "fake", "fake", "moved"])
  }

  @Test(arguments: [true, false]) func anOverrideReachesBothAndOutlivesNeither(builtBefore: Bool) {
    app.cachedItem.onTest { Item() }
    if builtBefore { _ = (app.user(), app.usesLegacy(), Legacy.texts()) }
    withInjectedValues {
      $0.container.cachedItem.register { Item("fake") }
      $0.container.item.register { Item("unseen") }
      $0.container.moved.register { Item("fake") }
    } operation: {
      #expect(
        Container.shared.user().text == "of fake"
          && Container.shared.usesLegacy().text == "fakedefault")
      #expect(Legacy.texts() == ["fake", "fake", "fake", "fake"])
    }
    withInjectedValues {
      $0.container.singleItem.register { Item("own") }
    } operation: {
      #expect(
        Container.shared.singleItem().text == "own"
          && Container.shared.usesLegacy().text == "defaultown")
    }
    #expect(app.user().text == "of default" && app.usesLegacy().text == "defaultdefault")
    #expect(app.usesMoved().text == "moved" && app.singleItem().text == "default")
  }

  @Test func aValueInCrosswiresSpellingIsEvictedByARegistrationInFactorys() {
    _ = app.usesLegacy()
    app.cachedItem.register { Item("a") }
    #expect(app.usesLegacy().text == "adefault")
    app.singleItem.register { Item("b") }
    #expect(app.usesLegacy().text == "ab")
  }

  @Test(arguments: 0..<4) func aFreshContainerIsolatesSingletonsAndOtherContainers(number: Int) {
    #expect(app.singleItem().text == "default" && Services.shared.item().text == "services")
    app.singleItem.register { Item("\(number)") }
    Services.shared.item.reset(.scope).register { Item("\(number)") }
    #expect(app.singleItem().text == "\(number)" && Services.shared.item().text == "\(number)")
  }

  @Test func aCycleAndAnUnkeptPromiseAreNamed() {
    #expect(
      expectFatalError { _ = Container.shared.hen() }?.contains(
        "Container.hen -> Container.egg -> Container.hen") == true)
    #if DEBUG
      #expect(
        expectFatalError { _ = Container.shared.promisedItem() }?.contains(
          "'Container.promisedItem'") == true)
    #endif
    app.manager.promiseTriggersError = false
    #expect(app.promisedItem() == nil)
  }
}
