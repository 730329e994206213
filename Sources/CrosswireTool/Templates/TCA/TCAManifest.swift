// swift-tools-version: 6.2
import PackageDescription

let tca = Target.Dependency.product(
  name: "ComposableArchitecture", package: "swift-composable-architecture")
let dependencies = Target.Dependency.product(
  name: "Dependencies", package: "swift-dependencies")
let dependenciesMacros = Target.Dependency.product(
  name: "DependenciesMacros", package: "swift-dependencies")
let navigation = Target.Dependency.product(
  name: "SwiftUINavigation", package: "swift-navigation")

let package = Package(
  name: "APPNAME",
  platforms: [.iOS(.v17), .macOS(.v14)],
  products: [
    .library(name: "AppCore", targets: ["AppCore"]),
    .library(name: "DesignSystem", targets: ["DesignSystem"]),
    .library(name: "Models", targets: ["Models"]),
    .library(name: "Services", targets: ["Services"]),
  ],
  dependencies: [
    LIBRARY,
    .package(url: "https://github.com/pointfreeco/swift-composable-architecture", from: "1.25.0"),
    .package(url: "https://github.com/pointfreeco/swift-dependencies", from: "1.4.0"),
    .package(url: "https://github.com/pointfreeco/swift-navigation", from: "2.7.0"),
  ],
  targets: [
    .target(
      name: "AppCore",
      dependencies: [
        "DesignSystem",
        tca,
        navigation,
      ],
      plugins: [.plugin(name: "CrosswireCheck", package: PACKAGE)]
    ),
    .target(
      name: "Services",
      dependencies: [
        "Models",
        dependencies,
        dependenciesMacros,
      ]
    ),
    .target(name: "DesignSystem"),
    .target(name: "Models"),
  ]
)
