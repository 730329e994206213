import Foundation

/// A value that the cache can keep. What every file has is packed by hand, since `Codable` takes
/// longer to decode it than the rest of loading does.
protocol Packable {
  func pack(into packer: inout Packer)
  init(from unpacker: inout Unpacker) throws
}

struct Packer {
  fileprivate(set) var bytes: [UInt8] = []

  mutating func add(_ values: any Packable...) {
    for value in values { value.pack(into: &self) }
  }

  fileprivate mutating func add(run: some Collection<UInt8>) {
    run.count.pack(into: &self)
    bytes.append(contentsOf: run)
  }
}

/// Gives the values back in the order in which they were added.
struct Unpacker {
  struct Truncated: Error {}

  private var rest: ArraySlice<UInt8>

  init(_ data: Data) { rest = Array(data)[...] }

  mutating func next<Value: Packable>() throws -> Value { try Value(from: &self) }

  fileprivate mutating func byte() throws -> UInt8 {
    guard let byte = rest.popFirst() else { throw Truncated() }
    return byte
  }

  fileprivate mutating func run() throws -> ArraySlice<UInt8> {
    let count: Int = try next()
    guard (0...rest.count).contains(count) else { throw Truncated() }
    defer { rest = rest[(rest.startIndex + count)...] }
    return rest[..<(rest.startIndex + count)]
  }
}

/// Seven bits to a byte, whose eighth says that more follow.
extension Int: Packable {
  func pack(into packer: inout Packer) {
    let bits = UInt(bitPattern: self)
    packer.bytes.append(UInt8(bits & 0x7F) | (bits > 0x7F ? 0x80 : 0))
    if bits > 0x7F { Int(bits >> 7).pack(into: &packer) }
  }

  init(from unpacker: inout Unpacker) throws {
    let byte = try unpacker.byte()
    self = try Int(byte & 0x7F) | (byte > 0x7F ? Int(from: &unpacker) << 7 : 0)
  }
}

extension Bool: Packable {
  func pack(into packer: inout Packer) { packer.bytes.append(self ? 1 : 0) }
  init(from unpacker: inout Unpacker) throws { self = try unpacker.byte() == 1 }
}

extension String: Packable {
  func pack(into packer: inout Packer) { packer.add(run: utf8) }
  init(from unpacker: inout Unpacker) throws {
    self.init(decoding: try unpacker.run(), as: UTF8.self)
  }
}

extension Data: Packable {
  func pack(into packer: inout Packer) { packer.add(run: self) }
  init(from unpacker: inout Unpacker) throws { self.init(try unpacker.run()) }
}

extension Array: Packable where Element: Packable {
  func pack(into packer: inout Packer) {
    count.pack(into: &packer)
    for element in self { element.pack(into: &packer) }
  }

  init(from unpacker: inout Unpacker) throws {
    self = try (0..<Swift.max(unpacker.next(), 0)).map { _ in try unpacker.next() }
  }
}

/// For what is rare. A value that fails to encode fails to decode too, and is then computed again.
protocol PackedAsPropertyList: Packable, Codable {}

extension PackedAsPropertyList {
  func pack(into packer: inout Packer) {
    packer.add((try? PropertyListEncoder().encode(self)) ?? Data())
  }

  init(from unpacker: inout Unpacker) throws {
    self = try PropertyListDecoder().decode(Self.self, from: unpacker.next())
  }
}
