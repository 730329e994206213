import Foundation

/// Source that a product is or may be built from, and that was not read.
struct Gap: Sendable {
  /// What the finding is about: a path, or the name of a product.
  let subject: String
  /// A whole sentence, with paths relative to the project.
  let cause: String
  let cure: String?
  let file: Path
  var position: Position = .start
  /// Set if the tool failed to read what is there, which ends in exit status 2.
  var failure: FileError?
  /// Whether it could hold a registration for the module that lacks it.
  var mayHoldWiring: Bool = true
}

extension Gap {
  /// With `isFatal` false, the failure is only reported.
  init(_ failure: FileError, root: Path, isFatal: Bool = true) {
    let subject = failure.path.relative(to: root)
    self.init(
      subject: subject, cause: "\(subject): \(failure.cause)", cure: failure.cure,
      file: failure.path, failure: isFatal ? failure : nil)
  }

  /// The same, for a gap that leaves an app unchecked.
  var asFailure: Gap {
    var gap = self
    gap.failure = FileError(file, cause, cure: cure)
    return gap
  }

  /// The same, for a gap that cannot hold a registration.
  var withoutWiring: Gap {
    var gap = self
    gap.mayHoldWiring = false
    return gap
  }

  /// Placed on the first line of `file` that has `word`.
  init(subject: String, cause: String, cure: String?, in file: Path, at word: String) {
    let data = (try? Files.read(file)) ?? Data()
    let start = word.isEmpty ? nil : data.offsets(of: word).first { _ in true }
    let line = data.offsets(of: "\n").prefix { $0 < start ?? 0 }.count
    self.init(
      subject: subject, cause: cause, cure: cure, file: file,
      position: Position(line: line + 1, column: 1))
  }
}
