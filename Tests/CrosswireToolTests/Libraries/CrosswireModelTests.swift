import Foundation
import Testing

@testable import CrosswireTool

/// The checker passes over a call that fits nothing in its model, so that must keep up with the library.
@Suite(.ownThreads) struct CrosswireModelTests {
  /// The compiler fills these, or only the library's own code passes them.
  private static let unwritten: Set<String> = ["fileID", "line", "at"]

  @Test func eachPublicMethodOfAContainerOrAFactoryIsInTheModel() throws {
    let root = repository / "Sources/Crosswire"
    let texts = try FileManager.default.subpathsOfDirectory(atPath: root.text)
      .filter { $0.hasSuffix(".swift") }.map {
        try String(contentsOf: (root / $0).url, encoding: .utf8)
      }
    let model = try functions(in: [Library.crosswire.model])
    let real = try functions(in: texts).filter {
      ["Container", "DIResolver", "Factory", "ParameterFactory"].contains($0.owner)
        && $0.node.traits.contains(.isPublic)
    }
    let missing = real.compactMap { function -> String? in
      let labels = function.node.all(.parameter).filter { $0.text != "isolation" }.map(\.label)
        .filter { !Self.unwritten.contains($0) }
      let isModelled = model.contains {
        $0.name == function.name
          && $0.node.all(.parameter).map(Member.Parameter.init).ranges(for: labels) != nil
      }
      return isModelled ? nil : "\(function.name) \(labels)"
    }
    #expect(real.count > 50)
    #expect(missing == [])
  }

  private func functions(in texts: [String]) throws -> [MemberFact] {
    let folder = try Folder([:])
    let skeletons = withExtendedLifetime(folder) {
      FactsReader(cacheFolder: folder.path).skeletons(of: texts)
    }
    return skeletons.values.flatMap { FileFacts(skeleton: $0).members }.filter {
      $0.node.kind == .function
    }
  }
}
