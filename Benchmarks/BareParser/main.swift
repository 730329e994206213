import Foundation
import SwiftParser

// The yardstick for the checker: parses every Swift file below some folders, on all cores, and does no
// more. `Benchmarks/tool` compiles it, since it needs the toolchain's SwiftSyntax.
let paths = try CommandLine.arguments.dropFirst().flatMap { folder in
  try FileManager.default.subpathsOfDirectory(atPath: folder).filter { $0.hasSuffix(".swift") }
    .map { "\(folder)/\($0)" }
}
DispatchQueue.concurrentPerform(iterations: paths.count) { [paths] index in
  let bytes = Array(FileManager.default.contents(atPath: paths[index]) ?? Data())
  precondition(
    bytes.withUnsafeBufferPointer { Parser.parse(source: $0) }.totalLength.utf8Length == bytes.count
  )
}
