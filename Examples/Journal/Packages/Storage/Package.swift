// swift-tools-version: 6.2
import PackageDescription

let package = Package(
  name: "Storage",
  platforms: [.iOS(.v17), .macOS(.v14)],
  products: [.library(name: "Storage", targets: ["Storage"])],
  dependencies: [.package(path: "../JournalKit")],
  targets: [
    .target(name: "Storage", dependencies: [.product(name: "Entries", package: "JournalKit")])
  ]
)
