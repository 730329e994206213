import Foundation

/// Makes commands that change one project take turns. The lock is on the folder itself, so it leaves
/// no file behind, and it ends with its process.
enum FolderLock {
  static func holding<Result>(
    _ folder: Path, patience: TimeInterval = 300, onWait: () -> Void, _ body: () throws -> Result
  ) throws -> Result {
    let descriptor = open(folder.text, O_RDONLY | O_CLOEXEC)
    defer {
      flock(descriptor, LOCK_UN)
      close(descriptor)
    }
    // Where a disk has no locks, `Change` still refuses a file that has changed since it was read.
    func isTaken() -> Bool { flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK }
    let deadline = Date() + patience
    if isTaken() { onWait() }
    while isTaken() {
      guard Date() < deadline else {
        throw ToolError("\(folder): another command is still changing it; nothing was changed")
      }
      usleep(50_000)
    }
    return try body()
  }
}
