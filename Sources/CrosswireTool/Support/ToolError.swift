/// Something that keeps the tool from doing its job. It ends in exit status 2.
struct ToolError: Error, CustomStringConvertible, Hashable {
  let description: String

  init(_ description: String) { self.description = description }
}

/// What is wrong with one file or folder, and what to do about it.
struct FileError: Error, CustomStringConvertible, Hashable {
  let path: Path
  let cause: String
  let cure: String?

  init(_ path: Path, _ cause: String, cure: String? = nil) {
    self.path = path
    self.cause = cause
    self.cure = cure
  }

  init(_ error: any Error, at path: Path) {
    self = error as? FileError ?? FileError(path, "\(error)")
  }

  var description: String { "\(path): \(cause)" + (cure.map { "; " + $0 } ?? "") }
}
