import Dependencies

extension DependencyValues {
}
