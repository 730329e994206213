import Crosswire
import CrosswireTesting
import FEATUREFeature
import Models
import Services
import Testing

@Test("FEATURE lists items by title", .freshContainer)
func listsItemsByTitle() async throws {
  Container.shared.values.itemsClient.fetch = {
    [Item(id: 1, title: "B"), Item(id: 2, title: "A")]
  }
  #expect(try await FEATUREView().lines() == ["A", "B"])
}
