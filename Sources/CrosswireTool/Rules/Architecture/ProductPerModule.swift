enum ProductPerModule: Rule {
  static let id: String = "product-per-module"
  static let defaultSeverity: Severity? = nil
  static let explanation: Explanation = Explanation(
    finds: """
      A library target without a product of its own name.
      """,
    reason: """
      With one product for each module, an app, a preview or a scheme can build just the \
      module that it needs.
      """,
    faulty: """
      products: [.library(name: "Everything", targets: ["Home", "Models"])]
      """,
    fixed: """
      products: [
        .library(name: "Home", targets: ["Home"]),
        .library(name: "Models", targets: ["Models"]),
      ]
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.project.modules.filter { module in
      module.target.kind == .regular && !module.isApp
        && module.package?.products.contains {
          $0.name == module.name && $0.targets.contains(module.name)
        } == false
    }.compactMap { module in
      guard let package = module.package else { return nil }
      let fix: Fix =
        package.products.contains { $0.name == module.name }
        ? .byHand(
          "a product of that name holds other targets; rename it, or add '\(module.name)' to it")
        : .steps([Fix.Step(package: package.folder, action: .addProduct(module.name))])
      return Violation(
        module: module, subject: module.name, location: analysis.project.declaration(of: module),
        message: "'\(module.name)' has no product of its own name",
        notes: analysis.project.advice(for: fix, about: module), fix: fix)
    }
  }
}
