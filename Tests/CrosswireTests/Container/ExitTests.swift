import Crosswire
import Foundation
import Testing

#if os(macOS) || os(Linux)
  /// Serialized, because the end of one child process can interrupt the wait for another.
  @Suite(.serialized) struct ExitTests {
    @Test func theRealTrapCallsTheHookFirstAndIsNotRescued() async throws {
      let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
        fatalErrorClosure = { message, _, line in
          FileHandle.standardError.write(Data("hook \(line): \(message)\n".utf8))
          throw Boom()
        }
        _ = Container().resolve(Token.self, line: 7)
      }
      let output = String(decoding: try #require(result).standardErrorContent, as: UTF8.self)
      #expect(output.hasPrefix("hook 7: Crosswire: nothing registers 'Token'."))
      #expect(output.contains("\(#fileID):7: Fatal error: Crosswire: nothing registers 'Token'."))
    }

    @Test func aHookThatFailsItselfLeavesBothMessages() async throws {
      let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
        fatalErrorClosure = { _, _, _ in _ = Container().resolve(Reader.self) }
        _ = Container().resolve(Token.self)
      }
      let output = String(decoding: try #require(result).standardErrorContent, as: UTF8.self)
      #expect(output.contains("Fatal error: Crosswire: nothing registers 'Token'."))
      #expect(output.contains("failed too. Crosswire: nothing registers 'Reader'."))
    }

    @Test func anUnstubbedClosureTrapsWithoutTheTestKit() async throws {
      let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
        let send: @Sendable (Int) -> Void = unstubbed("Client.send")
        send(1)
      }
      let output = String(decoding: try #require(result).standardErrorContent, as: UTF8.self)
      #expect(output.contains("'Client.send' was called, but this test has not stubbed it."))
    }

    // In a process of its own, since any live override sends first builds down another path.
    @Test func threadsBuildOnceWithNoOverrideAlive() async {
      await #expect(processExitsWith: .success) {
        let (asking, builds) = (Latch(16), Log<Int>())
        for name in (0..<200).map(String.init) {
          Container.shared.register(Int.self, name: name) {
            builds.add(1)
            return $0.resolveIfRegistered(Int.self) ?? 0
          }
        }
        Threads(16) { _ in
          asking.meet()
          for name in 0..<200 { _ = Container.shared.resolve(Int.self, name: "\(name)") }
        }.join()
        Container.shared.register(Int.self, instance: 7)
        #expect(builds.entries.count == 200 && Container.shared.resolve(Int.self, name: "0") == 7)
      }
    }

    #if os(Linux)
      // In a process of its own, where no other test allocates.
      @Test func aMillionOverridesAndRegistrationsLeaveMemoryFlat() async {
        await #expect(processExitsWith: .success) {
          func residentBytes() throws -> Int {
            let fields = try String(contentsOfFile: "/proc/self/statm", encoding: .utf8).split(
              separator: " ")
            return try #require(Int(fields[1])) * Int(getpagesize())
          }
          let root = Container.shared
          root.register(Reader.self, using: Reader.init)
          root.register(Fixed.self, lifetime: .transient) { Fixed($0.values.city) }
          @Injected var held: Fixed
          func play(_ rounds: Range<Int>) {
            for round in rounds {
              root.register((any Source).self, instance: Fixed("root"))
              withInjectedValues {
                $0.city = "Rome"
              } operation: {
                guard round.isMultiple(of: 20) else { return }
                Container.shared.register((any Source).self, name: "\(round)", instance: held)
                Container.shared.register((any Source).self, instance: held)
                _ = Container.shared.resolve(Reader.self)
              }
            }
          }
          play(0..<50_000)
          let before = try residentBytes()
          play(50_000..<1_050_000)
          let growth = try residentBytes() - before
          #expect(growth < 1 << 20)
        }
      }
    #endif
  }
#endif
