/// An iOS app built on The Composable Architecture. Crosswire only guards its boundaries.
struct TCAStyle: Style {
  let frameworkTypes: [String] = [
    "AnyView", "BindingReducer", "ContentUnavailableView", "EmptyReducer", "EmptyView",
    "EquatableView", "HSplitView", "NavigationSplitView", "NavigationView", "ProgressView",
    "ScrollView", "SubscriptionView", "TabView", "TimelineView", "TupleView", "VSplitView",
  ]

  let appFolders: [String] = ["App"]

  let skeleton: Templates = [
    "Package.swift": PackageResources.TCAManifest_swift,
    "App/Main.swift": PackageResources.TCAMain_swift,
    "Sources/AppCore/AppReducer.swift": PackageResources.TCAEmptyReducer_swift,
    "Sources/AppCore/AppView.swift": PackageResources.TCAAppView_swift,
    "Sources/DesignSystem/Theme.swift": PackageResources.TCATheme_swift,
    "Sources/Services/Services.swift": PackageResources.TCAServices_swift,
  ]

  let clientFiles: Templates = [
    "Sources/Services/DOMAINClient.swift": PackageResources.TCAClient_swift,
    "Sources/Services/DOMAINClient+Live.swift": PackageResources.TCALive_swift,
    "Sources/Services/DOMAINClient+Mock.swift": PackageResources.TCAMock_swift,
  ]

  func packages(of feature: Scaffold.Feature) -> [String] { ["tca"] }

  func testPackages(of feature: Scaffold.Feature) -> [String] { ["tca"] }

  func files(of feature: Scaffold.Feature) -> Templates {
    var files: Templates = [
      "Sources/FEATUREFeature/FEATUREView.swift": feature.isStub
        ? PackageResources.TCAStubView_swift : PackageResources.TCAView_swift,
      "Tests/FEATUREFeatureTests/FEATUREFeatureTests.swift": feature.isStub
        ? PackageResources.TCAStubTests_swift : PackageResources.TCATests_swift,
    ]
    files["Sources/FEATUREFeature/FEATUREReducer.swift"] =
      feature.isStub ? PackageResources.TCAEmptyReducer_swift : PackageResources.TCAReducer_swift
    return files
  }

  func attach(_ feature: Scaffold.Feature, to parent: String, in change: inout Change) throws {
    let stem = "Sources/\(parent)/\(parent == "AppCore" ? "App" : parent.dropping("Feature"))"
    // The templates' own names must not be declared twice.
    let property =
      ["items", "failure", "appeared", "itemsLoaded", "loadingFailed"].contains(feature.property)
      ? feature.module.asProperty : feature.property
    let (reducer, scope) = (
      feature.name + "Reducer", "state: \\.\(property), action: \\.\(property)"
    )
    try change.editSwift(stem + "Reducer.swift") { file in
      file.addImport(feature.module)
      try file.addToBody(of: "State", "public var \(property): \(reducer).State = .init()")
      try file.addToBody(of: "Action", "case \(property)(\(reducer).Action)")
      try file.addToReducerBody("Scope(\(scope)) { \(reducer)() }")
    }
    try change.editSwift(stem + "View.swift") { file in
      let view = "\(feature.name)View(store: store.scope(\(scope)))"
      file.addImport(feature.module)
      if parent == "AppCore" {
        try file.addToClosure(of: "TabView", "\(view)\n  .tabItem { Text(\"\(feature.name)\") }")
      } else {
        try file.addToClosure(of: "VStack", view)
      }
    }
  }

  func addAccessor(for service: Scaffold.Client, to services: inout SwiftEdit) throws {
    let client = service.name
    try services.addToBody(
      of: "DependencyValues",
      "public var \(client.asProperty): \(client) {\n  get { self[\(client).self] }\n  set { self[\(client).self] = newValue }\n}"
    )
  }
}
