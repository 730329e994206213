@available(macOS 15, iOS 18, tvOS 18, watchOS 11, visionOS 2, *)
extension TaskExecutor {
  /// Invariant: the job was enqueued on this executor, and has not run yet.
  package func runOnThisThread(_ job: UnownedJob) {
    job.runSynchronously(on: asUnownedTaskExecutor())
  }
}
