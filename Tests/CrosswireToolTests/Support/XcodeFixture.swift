@testable import CrosswireTool

/// A target of a `project.pbxproj` that a test writes.
struct FixtureTarget {
  let name: String
  var type = "application"
  var files: [String] = []
  /// The built products that it links, such as `Core.framework`.
  var links: [String] = []
  var embeds: [String] = []
  var resources: [String] = []
  var products: [String] = []
  var settings = "SDKROOT = iphoneos; SWIFT_VERSION = 5.0;"
  /// By configuration, the settings that it has besides.
  var configurations = ["Release": ""]
}

func pbxproj(_ targets: [FixtureTarget], packages: [String] = []) -> String {
  var objects: [String] = []
  func add(_ fields: String) -> String {
    objects.append("O\(objects.count) = {\(fields)};")
    return "O\(objects.count - 1)"
  }
  func list(_ ids: [String]) -> String { "(\(ids.joined(separator: ", ")))" }
  func phase(_ kind: String, _ paths: [String], in tree: String) -> String {
    let files = paths.map {
      add("isa = PBXFileReference; path = \($0.quoted); sourceTree = \(tree);")
    }
    .map { add("isa = PBXBuildFile; fileRef = \($0);") }
    return add("isa = PBX\(kind)BuildPhase; files = \(list(files));")
  }
  let ids = targets.map { target in
    let phases = [
      phase("Sources", target.files, in: "SOURCE_ROOT"),
      phase("Resources", target.resources, in: "SOURCE_ROOT"),
      phase("Frameworks", target.links, in: "BUILT_PRODUCTS_DIR"),
      phase("CopyFiles", target.embeds, in: "BUILT_PRODUCTS_DIR"),
    ]
    let ending = ["framework": "framework", "app-extension": "appex"][target.type] ?? "app"
    let product = add(
      "isa = PBXFileReference; path = \"\(target.name).\(ending)\"; sourceTree = BUILT_PRODUCTS_DIR;"
    )
    let settings = target.configurations.sorted(by: <).map {
      add("isa = XCBuildConfiguration; name = \($0); buildSettings = {\(target.settings) \($1)};")
    }
    let configurations = add("isa = XCConfigurationList; buildConfigurations = \(list(settings));")
    let products = target.products.map {
      add("isa = XCSwiftPackageProductDependency; productName = \($0.quoted);")
    }
    return add(
      """
      isa = PBXNativeTarget; name = \(target.name.quoted); productType = "com.apple.product-type.\(target.type)";
      buildPhases = \(list(phases)); productReference = \(product); buildConfigurationList = \(configurations);
      packageProductDependencies = \(list(products));
      """)
  }
  let references = packages.map {
    $0.hasPrefix("https:")
      ? add("isa = XCRemoteSwiftPackageReference; repositoryURL = \($0.quoted);")
      : add("isa = XCLocalSwiftPackageReference; relativePath = \($0.quoted);")
  }
  let root = add(
    "isa = PBXProject; mainGroup = \(add("isa = PBXGroup;")); targets = \(list(ids)); packageReferences = \(list(references));"
  )
  return
    "// !$*UTF8*$!\n{ objects = {\n\(objects.joined(separator: "\n"))\n}; rootObject = \(root); }\n"
}

func workspace(_ members: String...) -> String {
  "<Workspace version=\"1.0\">\(members.map { "<FileRef location=\"group:\($0)\"/>" }.joined())</Workspace>"
}
