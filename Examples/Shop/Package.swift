// swift-tools-version: 6.2
import PackageDescription

let crosswire = Target.Dependency.product(name: "Crosswire", package: "Crosswire")
let events = Target.Dependency.product(name: "CrosswireEvents", package: "Crosswire")
let testing = Target.Dependency.product(name: "CrosswireTesting", package: "Crosswire")

let package = Package(
  name: "Shop",
  platforms: [.macOS(.v13)],
  products: [.executable(name: "Shop", targets: ["App"])],
  dependencies: [.package(name: "Crosswire", path: "../..")],
  targets: [
    .executableTarget(
      name: "App", dependencies: ["DI", "SharedModels", crosswire],
      plugins: [.plugin(name: "CrosswireCheck", package: "Crosswire")]),
    .target(
      name: "DI",
      dependencies: [
        "UserFeature", "OrderFeature", "PaymentFeature", "Networking", "Database", "SharedModels",
        crosswire,
      ]),
    .target(name: "UserFeature", dependencies: ["SharedModels", crosswire, events]),
    .target(name: "OrderFeature", dependencies: ["SharedModels", crosswire, events]),
    .target(name: "PaymentFeature", dependencies: ["SharedModels", crosswire, events]),
    .target(name: "Networking", dependencies: ["SharedModels", crosswire]),
    .target(name: "Database", dependencies: ["SharedModels", crosswire]),
    .target(
      name: "SharedModels", dependencies: [crosswire, events], resources: [.copy("catalogue.json")]),

    .testTarget(
      name: "UserFeatureTests", dependencies: ["UserFeature", "SharedModels", crosswire, testing]),
    .testTarget(
      name: "OrderFeatureTests",
      dependencies: ["OrderFeature", "SharedModels", crosswire, events, testing]),
    .testTarget(
      name: "PaymentFeatureTests",
      dependencies: ["PaymentFeature", "SharedModels", crosswire, testing]),
    .testTarget(
      name: "ShopTests", dependencies: ["DI", "PaymentFeature", "SharedModels", crosswire, testing]),
  ]
)
