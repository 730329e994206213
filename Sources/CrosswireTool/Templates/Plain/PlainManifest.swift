// swift-tools-version: 6.2
import PackageDescription

let crosswire = Target.Dependency.product(name: "Crosswire", package: PACKAGE)
let crosswireTesting = Target.Dependency.product(name: "CrosswireTesting", package: PACKAGE)

let package = Package(
  name: "APPNAME",
  platforms: [.iOS(.v17), .macOS(.v14)],
  products: [
    .executable(name: "APPNAME", targets: ["APPNAME"]),
    .library(name: "AppCore", targets: ["AppCore"]),
    .library(name: "DesignSystem", targets: ["DesignSystem"]),
    .library(name: "Models", targets: ["Models"]),
    .library(name: "Services", targets: ["Services"]),
  ],
  dependencies: [
    LIBRARY
  ],
  targets: [
    .executableTarget(
      name: "APPNAME",
      dependencies: [
        "AppCore",
        "Services",
        crosswire,
      ],
      plugins: [.plugin(name: "CrosswireCheck", package: PACKAGE)]
    ),
    .target(
      name: "AppCore",
      dependencies: ["DesignSystem"]
    ),
    .target(
      name: "Services",
      dependencies: [
        "Models",
        crosswire,
      ]
    ),
    .target(name: "DesignSystem"),
    .target(name: "Models"),
  ]
)
