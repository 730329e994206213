import DependenciesMacros
import Models

@DependencyClient
public struct DOMAINClient: Sendable {
  public var fetch: @Sendable () async throws -> [MODEL]
  public var save: @Sendable (MODEL) async throws -> Void
}
