import Crosswire

// This file stands for a module that has moved on to Crosswire's spelling.
extension Container {
  var moved: Crosswire.Factory<Item> { self { Item("moved") } }
  var usesLegacy: Crosswire.Factory<Item> {
    self { Item(self.cachedItem().text + self.singleItem().text) }.cached
  }
}
