/// One resolve on the way to a failure.
struct PathStep {
  /// Deep enough for any real graph, and shallow enough for a 512 KiB stack in a debug build.
  static var limit: Int { 200 }

  let label: Label
  let site: CallSite
}
