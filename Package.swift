// swift-tools-version: 6.2
import PackageDescription

let package = Package(
  name: "Crosswire",
  platforms: [.iOS(.v15), .macOS(.v12), .tvOS(.v15), .watchOS(.v8), .visionOS(.v1)],
  products: [
    .library(name: "Crosswire", targets: ["Crosswire"]),
    .library(name: "CrosswireEvents", targets: ["CrosswireEvents"]),
    .library(name: "CrosswireTesting", targets: ["CrosswireTesting"]),
  ],
  targets: [
    .target(
      name: "CCrosswire",
      linkerSettings: [.linkedLibrary("dispatch", .when(platforms: [.linux, .android]))]),
    .target(name: "Crosswire", dependencies: ["CCrosswire"]),
    .target(name: "CrosswireEvents", dependencies: ["Crosswire"]),
    .target(name: "CrosswireTesting", dependencies: ["Crosswire", "CrosswireEvents"]),

    // Clients in other language modes, which must compile with no warning.
    .target(
      name: "Swift5Fixture", dependencies: ["Crosswire", "CrosswireEvents"],
      path: "Tests/Swift5Fixture", swiftSettings: [.swiftLanguageMode(.v5)]),
    .target(
      name: "MainActorFixture", dependencies: ["Crosswire", "CrosswireEvents"],
      path: "Tests/MainActorFixture", swiftSettings: [.defaultIsolation(MainActor.self)]),
    .testTarget(
      name: "CrosswireTests",
      dependencies: [
        "Crosswire", "CrosswireEvents", "CrosswireTesting", "Swift5Fixture", "MainActorFixture",
      ]),
  ]
)
