import Crosswire
import Models
import Services

struct FEATUREModel: Sendable {
  @Injected(\.itemsClient) private var client

  func load() async throws -> [Item] {
    try await client.fetch().sorted { $0.title < $1.title }
  }
}
