// An app's use of Factory's SwiftUI spellings, which must type-check against the stand-ins.
import CrosswireFactory
import Observation
import SwiftUI

@Observable @MainActor final class SearchModel { var query = "" }
@MainActor final class CartModel: ObservableObject { var count = 0 }

extension Container {
  @MainActor var search: Factory<SearchModel> { self { SearchModel() } }
  @MainActor var cart: Factory<CartModel> { self { CartModel() }.shared }
}

struct Home: View {
  @InjectedObservable(\.search) var search
  @InjectedObject(\.cart) var cart

  var bindings: (Binding<String>, Binding<Int>) { ($search.query, $cart.count) }
  var body: some View { Container.shared.cart { CartModel() } }
  var preview: some View { Container.preview { $0.search.register { SearchModel() } } }
}
