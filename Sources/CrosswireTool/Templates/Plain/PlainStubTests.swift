import FEATUREFeature
import Testing

@Test("FEATURE shows a placeholder") func showsAPlaceholder() async throws {
  #expect(try await FEATUREView().lines() == ["Coming soon"])
}
