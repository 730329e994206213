import Dependencies
import Models

extension DOMAINClient: TestDependencyKey {
  /// Each closure fails the test until it is overridden.
  public static var testValue: DOMAINClient { DOMAINClient() }

  public static var previewValue: DOMAINClient {
    DOMAINClient(fetch: { [MODEL(id: 1, title: "Preview")] }, save: { _ in })
  }
}
