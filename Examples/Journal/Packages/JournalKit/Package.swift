// swift-tools-version: 6.2
import PackageDescription

let package = Package(
  name: "JournalKit",
  platforms: [.iOS(.v17), .macOS(.v14)],
  products: [
    .library(name: "Entries", targets: ["Entries"]),
    .library(name: "Timeline", targets: ["Timeline"]),
  ],
  dependencies: [.package(name: "Crosswire", path: "../../../..")],
  targets: [
    .target(name: "Entries"),
    .target(
      name: "Timeline",
      dependencies: ["Entries", .product(name: "Crosswire", package: "Crosswire")]),
  ]
)
