import Crosswire
import CrosswireEvents
import CrosswireTesting
import Testing

private struct Number: Event, Equatable { let value: Int }
private enum Elsewhere { struct Number: Event {} }

@Suite(.freshContainer, .stopsIfHung) struct EventTests {
  let bus: any EventBus = LocalEventBus()
  let log = Log<String>()

  @Test func handlersRunInOrderOfSubscriptionAndMatchByType() {
    bus.subscribeToAll { _ in log.add("all") }
    bus.subscribe(Number.self) { log.add("number \($0.value)") }
    let last = bus.subscribeToAll { _ in log.add("last") }
    bus.publish(Number(value: 1) as any Event)
    last.cancel()
    bus.publish(Elsewhere.Number())
    #expect(log.entries == ["all", "number 1", "last", "all"])
  }

  @Test(arguments: [true, false])
  func aModulesSubscribersAndPublishersOutlastItsInclusion(appHasBus: Bool) {
    let (app, module) = (Container.shared, Container())
    let early = module.values.eventBus
    let subscription = early.subscribe(Number.self) { log.add("module \($0.value)") }
    if appHasBus { _ = app.values.eventBus }
    app.include(module)
    app.include(module)
    app.values.eventBus.subscribe(Number.self) { log.add("app \($0.value)") }
    app.values.eventBus.publish(Number(value: 1))
    early.publish(Number(value: 2))
    subscription.cancel()
    module.values.eventBus.publish(Number(value: 3))
    #expect(log.entries == ["module 1", "app 1", "module 2", "app 2", "app 3"])
  }

  @Test func clearingCachesLeavesABusThatWasBuiltFromACachedValue() {
    let app = Container.shared
    app.register(Token.self) { Token() }
    app.register((any EventBus).self) {
      _ = $0.resolve(Token.self)
      return LocalEventBus()
    }
    app.values.eventBus.subscribe(Number.self) { log.add("\($0.value)") }
    app.resetCaches()
    app.values.eventBus.publish(Number(value: 1))
    #expect(log.entries == ["1"])
  }

  @Test func aHandlerMayPublishSubscribeAndCancel() {
    let later = Locked<EventSubscription?>(nil)
    bus.subscribe(Number.self) { number in
      log.add("first \(number.value)")
      guard number.value == 1 else { return }
      later.withLock { $0 }?.cancel()
      bus.subscribe(Number.self) { log.add("new \($0.value)") }
      bus.publish(Number(value: 2))
    }
    later.withLock { $0 = bus.subscribe(Number.self) { _ in log.add("cancelled") } }
    bus.publish(Number(value: 1))
    #expect(log.entries == ["first 1", "first 2", "new 2"])
  }

  @Test func theOrderHoldsWhileCancelledHandlersAreSweptOut() {
    let subscriptions = (0..<100).map { number in
      bus.subscribe(Number.self) { _ in log.add("\(number)") }
    }
    for number in 0..<100 where number % 25 != 0 { subscriptions[number].cancel() }
    subscriptions[1].cancel()
    bus.publish(Number(value: 1))
    #expect(log.entries == ["0", "25", "50", "75"])
  }

  @Test func aSubscriptionEndsWithItsOwnerAndFreesItsHandler() {
    do {
      let (owner, canary) = (Token(), Canary { [log] in log.add("freed") })
      bus.subscribe(Number.self, owner: owner) { _, _ in
        withExtendedLifetime(canary) { log.add("heard") }
      }
      withExtendedLifetime(owner) { bus.publish(Number(value: 1)) }
    }
    bus.publish(Number(value: 2))
    #expect(log.entries == ["heard", "freed"])
  }

  @Test func mainActorDeliveryKeepsTheOrder() async {
    let done = Signal()
    let subscription = bus.subscribeOnMainActor(Number.self) { number in
      MainActor.assertIsolated()
      log.add("\(number.value)")
      if number.value == 99 { done.fire() }
    }
    for value in 0..<100 { bus.publish(Number(value: value)) }
    await done.wait()
    subscription.cancel()
    #expect(log.entries == (0..<100).map(String.init))
  }

  @Test func aSequenceFollowsItsBufferingPolicy() async {
    var all = bus.events(of: Number.self).makeAsyncIterator()
    var newest = bus.events(of: Number.self, bufferingPolicy: .bufferingNewest(1))
      .makeAsyncIterator()
    for value in 1...3 { bus.publish(Number(value: value)) }
    #expect(await [all.next(), newest.next()] == [Number(value: 1), Number(value: 3)])
  }

  @Test func aRecorderKeepsWhatTheContainersBusCarries() async throws {
    let recorder = EventRecorder()
    let bus = Container.shared.values.eventBus
    bus.publish(Elsewhere.Number())
    Task { for value in 1...2 { bus.publish(Number(value: value)) } }
    #expect(try await recorder.first(Number.self) { $0.value == 2 } == Number(value: 2))
    #expect(recorder.events(of: Number.self).map(\.value) == [1, 2] && recorder.events.count == 3)
  }

  @Test func publishingOftenDoesNotDeepenTheStack() {
    let count = Locked(0)
    bus.subscribe(Number.self) { _ in count.withLock { $0 += 1 } }
    onAnotherThread(stackSize: 2 << 20) {
      for value in 0..<100_000 { bus.publish(Number(value: value)) }
    }
    #expect(count.withLock { $0 } == 100_000)
  }

  @Test func threadsPublishAndCancelTogether() {
    let heard = Log<Int>()
    bus.subscribe(Number.self) { heard.add($0.value) }
    Threads(4) { _ in
      for value in 0..<200 {
        let subscription = bus.subscribeToAll { _ in }
        bus.publish(Number(value: value))
        subscription.cancel()
      }
    }.join()
    #expect(heard.entries.count == 800)
  }
}
