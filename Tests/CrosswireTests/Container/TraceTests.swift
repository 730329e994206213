import Crosswire
import Foundation
import Testing

/// In processes of their own, since the hook is global.
@Suite struct TraceTests {
  @Test func theEnvironmentVariablePrintsEachResolveAsATree() async {
    let result = await #expect(processExitsWith: .success, observing: [\.standardOutputContent]) {
      setenv("CROSSWIRE_TRACE", "1", 1)
      let app = Container()
      app.register(Reader.self, fileID: "App/Wiring.swift", line: 1) {
        Reader(source: $0.values.source)
      }
      let child = Container(parent: app)
      child.register(Int.self, fileID: "App/Wiring.swift", line: 2) {
        $0.resolve(Reader.self).source.text.count
      }
      _ = (child.resolve(Int.self), app.resolve(Reader.self), app.resolve(Reader.self))
      _ = app.resolveIfRegistered(Token.self)
      _ = app.resolve(Reader?.self)
      app.register(Int.self, argument: Int?.self, fileID: "App/Wiring.swift", line: 3) { $1 ?? 0 }
      _ = app.resolve(Int.self, argument: 1)
    }
    let output = String(decoding: result?.standardOutputContent ?? [], as: UTF8.self)
    #expect(
      output.replacingOccurrences(of: "[0-9]+ µs", with: "n µs", options: .regularExpression) == """
        Int: built in n µs, registered in a child at App/Wiring.swift:2
          Reader: built in n µs, registered at App/Wiring.swift:1
            SourceKey: built in n µs, its test default
        Reader: cached, registered at App/Wiring.swift:1
        Reader: cached, registered at App/Wiring.swift:1
        Token: failed, nothing registers it
        Reader: cached, registered at App/Wiring.swift:1
        Int(Optional<Int>): built in n µs, registered at App/Wiring.swift:3

        """)
  }

  @Test func theHookMayResolveWhatIsBeingBuilt() async {
    await #expect(processExitsWith: .success) {
      alarm(60)
      for lifetime in [Lifetime.cached, .singleton] {
        let (app, seen) = (Container(), Log<Reader>())
        app.register((any Source).self, lifetime: lifetime) { Fixed("log") }
        app.register(Reader.self, lifetime: lifetime, using: Reader.init)
        Container.trace = { if $0.dependency == "Source" { seen.add(app.resolve(Reader.self)) } }
        let reader = app.resolve(Reader.self)
        Container.trace = nil
        #expect(seen.entries.map { $0 === reader } == [true, true])
        #expect(reader.source as AnyObject === app.resolve((any Source).self) as AnyObject)
      }
    }
  }

  @Test func theHookGetsBothEndsOfABuildAndMayItselfResolve() async {
    await #expect(processExitsWith: .success) {
      let app = Container()
      app.register(Log<TraceEvent>.self, instance: Log())
      app.register(Int.self) { throw Boom() }
      app.registerAsync(Bool.self) { (try? $0.tryResolve(Int.self)) == nil }
      Container.trace = { app.resolve(Log<TraceEvent>.self).add($0) }
      _ = try await app.resolveAsync(Bool.self)
      Container.trace = nil
      let events = app.resolve(Log<TraceEvent>.self).entries
      #expect(
        events.map { "\($0.depth) \($0.dependency) \($0.kind)" } == [
          "0 Bool began", "1 Int began", "1 Int failed", "0 Bool built",
        ])
      #expect(events.first?.id == events.last?.id && events.last?.children.count == 1)
    }
  }
}
