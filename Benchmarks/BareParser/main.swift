import Foundation
import SwiftParser

// The floor for the checker: parses every Swift file below a folder, on all cores, and does no more.
// `Benchmarks/tool` compiles it, since it needs the toolchain's SwiftSyntax.
let folder = CommandLine.arguments[1]
let paths = try FileManager.default.subpathsOfDirectory(atPath: folder).filter {
  $0.hasSuffix(".swift")
}
DispatchQueue.concurrentPerform(iterations: paths.count) { [folder, paths] index in
  let bytes = Array(FileManager.default.contents(atPath: "\(folder)/\(paths[index])") ?? Data())
  precondition(!bytes.withUnsafeBufferPointer { Parser.parse(source: $0) }.hasError)
}
