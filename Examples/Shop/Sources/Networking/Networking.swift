import Crosswire
import Foundation
import SharedModels

public enum NetworkingModule {
  public static func register(in container: Container) {
    container.register((any ShopAPI).self) { try BundledAPI() }
  }
}

/// Stands in for a server, so that the shop runs with no network.
struct BundledAPI: ShopAPI {
  private struct Catalogue: Decodable {
    let users: [User]
    let products: [Product]
  }

  private let catalogue: Catalogue

  init() throws {
    guard let file = SharedModelsBundle.bundle.url(forResource: "catalogue", withExtension: "json")
    else {
      throw CocoaError(.fileNoSuchFile)
    }
    catalogue = try JSONDecoder().decode(Catalogue.self, from: Data(contentsOf: file))
  }

  func user(named name: String) throws -> User {
    guard let user = catalogue.users.first(where: { $0.name == name }) else {
      throw ShopError.unknownUser(name)
    }
    return user
  }

  func product(named name: String) throws -> Product {
    guard let product = catalogue.products.first(where: { $0.name == name }) else {
      throw ShopError.unknownProduct(name)
    }
    return product
  }
}
