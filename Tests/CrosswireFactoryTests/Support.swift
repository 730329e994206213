import CrosswireFactory
import Foundation

final class Item: Sendable {
  let text: String
  init(_ text: String = "default") { self.text = text }
}

final class Tally: @unchecked Sendable {
  private let lock = NSLock()
  private var stored: [String] = []
  var entries: [String] { lock.withLock { stored } }
  func add(_ entry: String) { lock.withLock { stored.append(entry) } }
}

extension Scope { static let session = Cached() }

extension Container {
  var item: Factory<Item> { self { Item() } }
  var cachedItem: Factory<Item> { self { Item() }.cached }
  var sharedItem: Factory<Item> { self { Item() }.shared }
  var singleItem: Factory<Item> { self { Item(self.item().text) }.singleton }
  var sessionItem: Factory<Item> { self { Item() }.scope(.session) }
  var graphItem: Factory<Item> { self { Item() }.graph }
  var pair: Factory<[Item]> { self { [self.graphItem(), self.graphItem()] } }
  var user: Factory<Item> { self { Item("of " + self.cachedItem().text) }.cached }
  var page: ParameterFactory<Int, Item> { self { Item("\($0)") } }
  var promisedItem: Factory<Item?> { promised() }
  var sealed: Factory<Item> { self { Item() }.cached.once() }
  var hen: Factory<Item> { self { self.egg() }.singleton }
  var egg: Factory<Item> { self { self.hen() } }
}

final class Services: SharedContainer, AutoRegistering, Resolving {
  @TaskLocal static var shared = Services()
  let manager = ContainerManager()

  var item: Factory<Item> { self { Item() } }
  var automatic: Factory<Item> { self { Item() }.singleton }

  func autoRegister() {
    automatic.register { Item("auto") }
    manager.defaultScope = .cached
    item.register { Item("services") }
  }
}

/// Declared in Factory's spelling, for the tests that import Crosswire alone.
enum Legacy {
  static func texts() -> [String] {
    @Injected(\.moved) var moved
    @LazyInjected(\.moved) var lazy
    return [moved.text, lazy.text, resolve(\.moved).text, Container.shared.usesMoved().text]
  }

  static func replaceMoved(with text: String) {
    @DynamicInjected(\.moved) var moved
    $moved.register { Item(text) }
  }

  static func resetSingletons() { Scope.singleton.reset() }
}

extension Container {
  var usesMoved: Factory<Item> { self { Item(self.moved().text) }.cached }
}
