import Foundation
import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct PackingTests {
  private func packed(_ value: some Packable) -> Data {
    var packer = Packer()
    packer.add(value)
    return Data(packer.bytes)
  }

  private func unpacked<Value: Packable>(_ data: Data) throws -> Value {
    var unpacker = Unpacker(data)
    return try unpacker.next()
  }

  @Test func numbersAndTextsComeBack() throws {
    let numbers = [0, 127, 128, 70_000, -1, .max, .min]
    let texts = ["", "naïve", String(repeating: "x", count: 300)]
    #expect(try unpacked(packed(numbers)) == numbers)
    #expect(try unpacked(packed(texts)) == texts)
  }

  @Test func whatIsCutShortIsRefused() {
    let whole = packed(["one", "two"])
    for count in whole.indices {
      #expect(throws: Unpacker.Truncated.self) { try unpacked(whole.prefix(count)) as [String] }
    }
  }

  @Test func theFactsOfAFileComeBack() throws {
    let folder = try Folder([
      "A.swift": """
      #if os(iOS)
        @testable import UIKit
      #else
        @_exported import AppKit
      #endif
      let icon = Image("icon", bundle: .module)  // crosswire:ignore foreign-bundle
      struct Screen { @Injected var api: API }
      func broken( {
      """
    ])
    let request = FactsReader.Request(path: folder.path / "A.swift")
    let reader = FactsReader(cacheFolder: folder.path / ".build")
    let facts = try #require(reader.facts(of: [request], depth: .whole)[request]).get()
    let again: FileFacts = try unpacked(packed(facts))
    #expect(facts.imports.count == 2 && facts.damage != nil && !facts.bundleUses.isEmpty)
    #expect("\(again)" == "\(facts)")
    #expect(again.members.map(\.position) == facts.members.map(\.position))
    #expect(again.skeleton.strings == facts.skeleton.strings)
  }
}
