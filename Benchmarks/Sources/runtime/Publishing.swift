import CrosswireEvents
import Foundation
import Harness

private struct Tick: Event { let number: Int }
private struct Other<Kind>: Event {}

func addEventCases(to rounds: Rounds) {
  let (center, name) = (NotificationCenter(), Notification.Name("tick"))
  let observer = center.addObserver(forName: name, object: nil, queue: nil) { keep($0) }
  rounds.add("baseline publish", times: 20_000) {
    withExtendedLifetime(observer) { center.post(name: name, object: nil) }
  }
  for others in [0, 1000] {
    let bus: any EventBus = LocalEventBus()
    func subscribe<Kind: Numbered>(_: Kind.Type) { bus.subscribe(Other<Kind>.self) { keep($0) } }
    for type in manyTypes.prefix(others) { subscribe(type) }
    bus.subscribe(Tick.self) { keep($0) }
    rounds.add("publish \(others)") { bus.publish(Tick(number: 1)) }
  }
}
