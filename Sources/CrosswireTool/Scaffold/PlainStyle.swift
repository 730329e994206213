/// A command-line app wired with Crosswire.
struct PlainStyle: Style {
  let frameworkTypes: [String] = []

  let appFolders: [String] = []

  let skeleton: Templates = [
    "Package.swift": PackageResources.PlainManifest_swift,
    "Sources/APPNAME/main.swift": PackageResources.PlainMain_swift,
    "Sources/DesignSystem/Screen.swift": PackageResources.PlainScreen_swift,
    "Sources/AppCore/AppView.swift": PackageResources.PlainAppView_swift,
    "Sources/DesignSystem/Theme.swift": PackageResources.PlainTheme_swift,
    "Sources/Services/Services.swift": PackageResources.PlainServices_swift,
  ]

  let clientFiles: Templates = [
    "Sources/Services/DOMAINClient.swift": PackageResources.PlainClient_swift,
    "Sources/Services/DOMAINClient+Live.swift": PackageResources.PlainLive_swift,
    "Sources/Services/DOMAINClient+Mock.swift": PackageResources.PlainMock_swift,
  ]

  func packages(of feature: Scaffold.Feature) -> [String] { feature.isStub ? [] : ["crosswire"] }

  func testPackages(of feature: Scaffold.Feature) -> [String] {
    feature.isStub ? [] : ["crosswire", "crosswireTesting"]
  }

  func files(of feature: Scaffold.Feature) -> Templates {
    var files: Templates = [
      "Sources/FEATUREFeature/FEATUREView.swift": feature.isStub
        ? PackageResources.PlainStubView_swift : PackageResources.PlainView_swift,
      "Tests/FEATUREFeatureTests/FEATUREFeatureTests.swift": feature.isStub
        ? PackageResources.PlainStubTests_swift : PackageResources.PlainTests_swift,
    ]
    if !feature.isStub {
      files["Sources/FEATUREFeature/FEATUREModel.swift"] = PackageResources.PlainModel_swift
    }
    return files
  }

  func attach(_ feature: Scaffold.Feature, to parent: String, in change: inout Change) throws {
    try change.editSwift(
      "Sources/\(parent)/\(parent == "AppCore" ? "App" : parent.dropping("Feature"))View.swift"
    ) { view in
      view.addImport(feature.module)
      try view.addToArray("children", "\(feature.name)View()")
    }
  }

  func addAccessor(for service: Scaffold.Client, to services: inout SwiftEdit) throws {
    let client = service.name
    try services.addToBody(
      of: "registerServices",
      "container.register(\(service.database).self) { \(service.database)() }")
    try services.addToBody(
      of: "InjectedValues",
      "public var \(client.asProperty): \(client) {\n  get { self[\(client).self] }\n  set { self[\(client).self] = newValue }\n}"
    )
  }
}
