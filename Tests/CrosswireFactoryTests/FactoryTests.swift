import CrosswireFactoryTesting
import Foundation
import Testing

@testable import CrosswireFactory

extension Trait where Self == ContainerTrait<Services> {
  static var services: Self { Self(shared: Services.$shared, container: Services()) }
}

@Suite(.container) struct FactoryTests {
  let app = Container.shared

  init() { Scope.singleton.reset() }

  @Test func eachScopeKeepsItsValueForItsOwnTime() {
    let (cached, session, single) = (app.cachedItem(), app.sessionItem(), app.singleItem())
    #expect(app.item() !== app.item() && app.cachedItem() === cached)
    app.manager.reset(scope: .session)
    #expect(app.sessionItem() !== session && app.cachedItem() === cached)
    app.reset()
    #expect(
      app.cachedItem() !== cached && app.singleItem() === single
        && Container().singleItem() === single)
    Scope.singleton.reset()
    #expect(app.singleItem() !== single)

    weak var shared: Item?
    withExtendedLifetime(app.sharedItem()) { held in
      shared = held
      #expect(app.sharedItem() === held)
    }
    let pair = app.pair()
    #expect(shared == nil && pair[0] === pair[1] && app.pair()[0] !== pair[0])
  }

  @Test func aCachedValueKeepsWhatItWasBuiltFromButNilIsNotKept() {
    let user = app.user()
    app.cachedItem.register { Item("new") }
    #expect(app.cachedItem().text == "new" && app.user() === user)
    let builds = Tally()
    app.promisedItem.cached.register {
      builds.add("build")
      return builds.entries.count < 2 ? nil : Item()
    }
    #expect(
      app.promisedItem() == nil && app.promisedItem() === app.promisedItem()
        && builds.entries.count == 2)
  }

  @Test(arguments: [true, false]) func eachResetOptionRemovesItsOwnPart(ofContainer: Bool) {
    func reset(_ what: FactoryResetOptions) {
      if ofContainer { app.reset(options: what) } else { app.cachedItem.reset(what) }
    }
    app.cachedItem.register { Item("registered") }.onDevice { Item("context") }.onSimulator {
      Item("context")
    }
    var texts = [app.cachedItem().text]
    for what in [FactoryResetOptions.none, .context, .scope, .registration, .scope] {
      reset(what)
      texts.append(app.cachedItem().text)
    }
    #expect(texts == ["context", "context", "context", "registered", "registered", "default"])
    reset(.all)
    #expect(app.manager.isEmpty(.all))
  }

  @Test func popPutsBackRegistrationsValuesAndModifiers() {
    app.item.register { Item("before") }
    let (cached, page) = (app.cachedItem(), app.page.scopeOnParameters.cached(1))
    app.manager.push()
    app.reset()
    app.item.singleton.register { Item("after") }
    #expect(app.item().text == "after" && app.cachedItem() !== cached)
    app.manager.pop()
    app.manager.pop()
    #expect(app.item().text == "before" && app.item() !== app.item())
    #expect(app.cachedItem() === cached && app.page(1) === page)
  }

  @Test func aScopeKeepsOneValueUnlessItIsOnParameters() {
    #expect(app.page.cached(1) === app.page(2))
    let two = app.page.scopeOnParameters(2)
    #expect(two.text == "2" && app.page(2) === two && app.page(3).text == "3")
    app.page.register { Item("page \($0)") }
    #expect(app.page(2).text == "page 2")
    app.page.unique.register { $0 == 0 ? Item("") : Item(Container.shared.page($0 - 1).text + "+") }
    #expect(dependency(\.page, parameter: 3).text == "+++")
  }

  @Test func aValueIsDroppedWhenItsTimeIsUp() {
    let first = app.cachedItem.timeToLive(3600)()
    #expect(app.cachedItem() === first)
    #expect(app.cachedItem.timeToLive(0)() !== first)
  }

  @Test func aFactorysDecoratorTakesThePlaceOfItsContainers() {
    let calls = Tally()
    app.decorator { calls.add("any \(type(of: $0))") }
    app.cachedItem.decorator { calls.add("\($0.text) \($1)") }
    _ = (app.cachedItem(), app.cachedItem(), app.item())
    #expect(calls.entries == ["default true", "default false", "any Item"])
  }

  @Test func aFactoryThatIsHeldSeesLaterChanges() {
    let (held, calls) = (app.cachedItem, Tally())
    #expect(held() === held())
    app.cachedItem.decorator { calls.add($0.text) }
    _ = held()
    app.reset()
    #expect(calls.entries == ["default"] && held() !== held())
  }

  @Test func aDeclaredModifierIsAppliedAgainUnlessOnceFollowsIt() {
    app.cachedItem.scope(.unique)
    app.sealed.scope(.unique)
    #expect(app.cachedItem() === app.cachedItem() && app.sealed() !== app.sealed())
  }

  @Test func contextsOutrankARegistrationInTheirOrder() {
    let argument = UUID().uuidString
    app.item.register { Item("registered") }.onDebug { Item("debug") }.onPreview { Item("preview") }
    #expect(app.item().text == (isDebugBuild ? "debug" : "registered"))
    app.item.onTest { Item("test") }.onArgs([argument]) { Item("argument") }
    #expect(app.item().text == (isDebugBuild ? "test" : "registered"))
    FactoryContext.setArg(argument, forKey: argument)
    #expect(app.item().text == "argument")
    FactoryContext.removeArg(forKey: argument)
    #expect(app.item().text != "argument")
  }

  @Test func autoRegisterRunsForEachContainerAndLeavesASingleton() {
    let services = Services()
    let first = services.automatic()
    #expect(first.text == "auto" && Services().automatic() === first)
    #expect(services.item().text == "services" && services.item() === services.item())
    services.reset()
    #expect(services.item().text == "services" && services.item() !== Services().item())
  }

  @Test func eachWrapperResolvesAtItsOwnTime() {
    @Injected(\.item) var eager
    @LazyInjected(\.item) var lazy
    @DynamicInjected(\.item) var dynamic
    @WeakLazyInjected(\.cachedItem) var weak
    @InjectedContainer var container
    #expect($lazy.resolvedOrNil() == nil && container === app)
    $eager.factory.register { Item("second") }
    #expect(
      [eager.text, lazy.text, dynamic.text, weak?.text] == [
        "default", "second", "second", "default",
      ])
    app { $0.item { Item("third") } }
    app.reset(options: .scope)
    #expect(
      [eager.text, lazy.text, dynamic.text, weak?.text] == ["default", "second", "third", nil])
    $eager.resolve()
    $lazy.resolve(reset: .all)
    $weak.resolve()
    #expect(
      [eager.text, lazy.text, $weak.resolvedOrNil()?.text] == ["third", "default", "default"])
  }

  @Test(.services { $0.item.register { Item("trait") } })
  func aContainerOfOnesOwnHasItsTraitAndResolvesByType() {
    @Injected(\Services.item) var item
    #expect(item.text == "trait" && resolve(\Services.item) === item)
    #expect(Services.shared.resolve(Int.self) == nil)
    Services.shared.register { 7 }
    @InjectedType(Services.shared) var number: Int?
    #expect(number == 7)
  }

  @Test func manyThreadsBuildOneValue() {
    let (builds, services) = (Tally(), Services())
    services.item.register {
      builds.add("build")
      Thread.sleep(forTimeInterval: 0.02)
      return Item()
    }
    DispatchQueue.concurrentPerform(iterations: 8) { _ in _ = services.item() }
    #expect(builds.entries.count == 1)
  }

  @Test func theTraceSaysWhereEachValueCameFrom() async {
    await #expect(processExitsWith: .success) {
      let (app, lines) = (Container(), Tally())
      app.cachedItem.register { Item() }
      app.manager.logger = lines.add
      app.manager.trace = true
      _ = (app.user(), app.user())
      #expect(
        lines.entries.map {
          $0.replacingOccurrences(of: ":[0-9]+ ", with: " ", options: .regularExpression)
        } == [
          "0: Container.user<Item> = F Item", "1:     Container.cachedItem<Item> = R Item",
          "0: Container.user<Item> = C Item",
        ])
    }
  }
}
