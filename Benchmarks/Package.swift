// swift-tools-version: 6.2
import PackageDescription

let crosswire = Target.Dependency.product(name: "Crosswire", package: "Crosswire")
let events = Target.Dependency.product(name: "CrosswireEvents", package: "Crosswire")

let package = Package(
  name: "Benchmarks",
  platforms: [.macOS(.v13)],
  dependencies: [.package(name: "Crosswire", path: "..")],
  targets: [
    .target(name: "Services", dependencies: [crosswire]),
    .target(name: "Baseline"),
    .target(name: "Harness"),
    .target(name: "CHeap"),
    .executableTarget(
      name: "runtime",
      dependencies: ["Services", "Baseline", "Harness", "CHeap", crosswire, events]),
    .executableTarget(name: "stress", dependencies: [crosswire, events]),
  ]
)
