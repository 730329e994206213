import Crosswire
import Models

extension DOMAINClient {
  public static var testValue: DOMAINClient {
    DOMAINClient(
      fetch: unstubbed("DOMAINClient.fetch"),
      save: unstubbed("DOMAINClient.save")
    )
  }

  public static var previewValue: DOMAINClient {
    DOMAINClient(fetch: { [MODEL(id: 1, title: "Preview")] }, save: { _ in })
  }
}
