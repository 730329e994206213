/// The signs that an app injects through a library that the checker does not know, and a first entry
/// under `containers` that describes it.
struct UnknownInjection {
  private var wrappers: [String] = []
  private var resolves: [String] = []
  /// The names of the types that the app asks for, and the calls that may register a type.
  private var asked: Set<String> = []
  private var calls: [(spelling: String, type: String)] = []
  /// The app's own wrappers and lookups, which lead to no container that was recognised.
  private var own: [String] = []
  private var module: String = "TheLibrary"
  private var declaresResolve: Bool = false

  /// Nil if nothing plainly injects.
  init?(in analysis: Analysis) {
    let project = analysis.project
    let files = project.linked.reachable(from: analysis.judgedApps).sorted().flatMap(\.files)
      .filter(\.facts.mayInject)
    let declared = Set(files.flatMap(\.facts.types).map(\.node.text))
    declaresResolve = files.contains { $0.facts.members.contains { $0.node.text == "resolve" } }
    var imports: [String: Int] = [:]
    for file in files {
      let before = wrappers.count + resolves.count
      for node in file.facts.skeleton.root.descendants { note(node, besides: declared) }
      guard wrappers.count + resolves.count > before else { continue }
      for name in file.facts.imports.map(\.module) where !SystemNames.isModule(name) {
        imports[name, default: 0] += 1
      }
    }
    let registers = analysis.apps.contains {
      !$0.liveRegistrations.isEmpty && $0.findings.unread.hasFetchedCode
    }
    guard !wrappers.isEmpty || !resolves.isEmpty || !own.isEmpty || registers else { return nil }
    let local = Set(project.modules.map(\.importName))
    let fetched = imports.filter { !local.contains($0.key) }
    module = fetched.max { ($0.value, $1.key) < ($1.value, $0.key) }?.key ?? module
    if fetched.isEmpty, own.contains("resolve") { resolves = [] }
  }

  private mutating func note(_ node: Node, besides declared: Set<String>) {
    if node.kind == .attribute, node.text.hasStem(of: ["inject", "resolved", "autowire"]),
      node.text != "ObserveInjection"
    {
      if declared.contains(node.text) {
        own.append("@" + node.text)
      } else {
        wrappers.append("@" + node.text)
      }
    }
    if node.kind == .variable, node[.attribute] != nil, let type = node.annotation {
      asked.insert(type.withoutOptional?.text ?? "")
    }
    if node.kind == .function, node.text == "resolve", !node.all(.genericParameter).isEmpty {
      own.append("resolve")
    }
    if node.kind.isTypeDeclaration, node.text.namesContainer,
      node.all(.function).contains(where: { $0.text == "register" && $0[.genericParameter] != nil })
    {
      own.append(node.text)
    }
    if node.kind == .call, node.first?.text == "resolve", node.rest.head == nil,
      node.first?.first?.text.hasStem(of: ["container"]) == true, !declaresResolve
    {
      resolves.append("resolve(_:)")
    }
    guard node.kind == .call, let name = node.first?.text, let first = node.rest.head,
      first.kind.isType
    else { return }
    let spelling = "\(name)(\(first.label.isEmpty ? "_" : first.label):)"
    if name == "resolve" {
      resolves.append(spelling)
      asked.insert(first.text)
    } else if name == "register" || node[.closure] != nil {
      calls.append((spelling, first.text))
    }
  }

  /// The call that is most often given a type which the app asks for. A table's `register` never is.
  private var registration: String {
    let counts = Dictionary(grouping: calls.filter { asked.contains($0.type) }, by: \.spelling)
    return counts.max { ($0.value.count, $1.key) < ($1.value.count, $0.key) }?.key ?? "register(_:)"
  }

  var lines: [String] {
    func list(_ spellings: [String]) -> String {
      "[\(spellings.uniqued { $0 }.prefix(4).map(\.quoted).joined(separator: ", "))]"
    }
    guard !wrappers.isEmpty || !resolves.isEmpty else {
      return [
        own.isEmpty
          ? "The app registers dependencies, but only a fetched package could be asking for them."
          : "The app injects through its own \(own.uniqued { $0 }.sample(2)), behind which the checker found no container that it can follow."
      ]
    }
    return [
      "The app injects through \((wrappers + resolves).uniqued { $0 }.sample(2)), of a library that the checker does not know. Describe it in \(Configuration.fileName), starting from:",
      "  \"containers\": [{\"module\": \(module.quoted), \"register\": \(list([registration])), \"resolve\": \(list(wrappers + resolves))}]",
    ]
  }
}
