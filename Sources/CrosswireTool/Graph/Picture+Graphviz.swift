import Foundation

extension Picture {
  /// With more nodes than this, routing every edge between the layers leaves a tangle.
  private static let crowd: Int = 40
  private static let bandWidth: Int = 7
  private static let tints: [String] = [
    "#eef4ff", "#effaf0", "#fff8e6", "#f7f0ff", "#e9f9fa", "#f4f4f5",
  ]

  func dot(withTests: Bool, withTransitive: Bool) -> String {
    dot(
      groups(withTests: withTests),
      drawnEdges(withTests: withTests, withTransitive: withTransitive).map(line))
  }

  func svg(withTests: Bool, withTransitive: Bool) throws -> String {
    try Self.render(dot(withTests: withTests, withTransitive: withTransitive))
  }

  /// A crowded picture has a band for each layer, users above what they use, and only the edges
  /// within a band. The page draws the others over it.
  func svgForPage(withTests: Bool) throws -> String {
    let groups = groups(withTests: withTests)
    guard nodes.count > Self.crowd, groups.contains(where: { $0.title != nil }) else {
      return try svg(withTests: withTests, withTransitive: false)
    }
    let heights = DirectedGraph(Dictionary(grouping: edges, by: \.from).mapValues { $0.map(\.to) })
      .heights
    func height(_ members: [Int]) -> Double {
      if members.allSatisfy({ ["test", "app"].contains(nodes[$0].kind) }) { return .infinity }
      return Double(members.reduce(0) { $0 + (heights[$1] ?? 0) }) / Double(members.count)
    }
    let titles: [String: String] = ["test": "tests", "app": "apps"]
    let bands = groups.flatMap { group -> [(title: String?, members: [Int])] in
      guard group.title == nil else { return [group] }
      let kinds = Dictionary(grouping: group.members) { titles[nodes[$0].kind] ?? "in no layer" }
      return kinds.keys.sorted().map { ($0, kinds[$0] ?? []) }
    }.sorted { height($0.members) < height($1.members) }
    let drawn = drawnEdges(withTests: withTests, withTransitive: false)
    let lines = bands.flatMap { _, members in
      let inside = drawn.filter { members.contains($0.from) && members.contains($0.to) }
      let loose = members.filter { node in !inside.contains { $0.from == node || $0.to == node } }
      let rows = loose.indices.dropFirst().filter { $0 % Self.bandWidth != 0 }
      return inside.map(line) + rows.map { "  n\(loose[$0 - 1]) -> n\(loose[$0]) [style=invis];" }
    }
    return try Self.render(dot(bands, lines))
  }

  private func dot(_ groups: [(title: String?, members: [Int])], _ edgeLines: [String]) -> String {
    var lines = [
      "digraph modules {",
      "  graph [rankdir=LR, newrank=true, nodesep=0.12, ranksep=0.45, fontname=Helvetica, fontsize=16, labeljust=l, bgcolor=white];",
      "  node [shape=box, style=\"rounded,filled\", fillcolor=white, color=\"#57606a\", fontname=Helvetica, fontsize=13, height=0.3];",
      "  edge [color=\"#8c959f\", arrowsize=0.6, fontname=Helvetica, fontsize=11];",
    ]
    let looks = [
      "dependency": ", shape=ellipse", "test": ", style=\"rounded,dashed,filled\"",
      "executable": ", penwidth=2", "app": ", penwidth=2",
    ]
    for (number, group) in groups.enumerated() {
      let members = group.members.map {
        "  n\($0) [id=n\($0), label=\(Self.label(nodes[$0].name))\(looks[nodes[$0].kind] ?? "")];"
      }
      guard let title = group.title else {
        lines += members
        continue
      }
      let tint = Self.tints[number % Self.tints.count]
      lines += [
        "  subgraph cluster_\(number) {",
        "    label=\(Self.label(title)); style=\"rounded,filled\"; color=\"\(tint)\";",
      ]
      lines += members.map { "  " + $0 } + ["  }"]
    }
    return (lines + edgeLines + ["}\n"]).joined(separator: "\n")
  }

  private func line(_ edge: Edge) -> String {
    let label = edge.label.map { ", label=\(Self.label($0))" } ?? ""
    let look = edge.violations.isEmpty ? "" : ", color=\"#cf222e\", penwidth=1.6"
    return "  n\(edge.from) -> n\(edge.to) [id=e\(edge.from)_\(edge.to)\(label)\(look)];"
  }

  /// Graphviz reads entities and backslash sequences in a label.
  private static func label(_ name: String) -> String {
    let escaped = name.unicodeScalars.map { scalar -> String in
      switch scalar {
      case "&": "&amp;"
      case "\\", "\"": "\\\(scalar)"
      default: scalar.value < 32 ? " " : String(scalar)
      }
    }
    return "\"\(escaped.joined())\""
  }

  private static func render(_ dot: String) throws -> String {
    guard let program = Subprocess.find("dot") else {
      throw ToolError(
        "SVG and HTML need Graphviz's 'dot': 'apt install graphviz' or 'brew install graphviz'. The other formats work without it"
      )
    }
    let output = try Subprocess.run(program, input: dot) { _ in ["-Tsvg"] }
    let text = String(decoding: output.standardOutput, as: UTF8.self)
    guard let start = text.range(of: "<svg") else {
      throw ToolError("'dot' failed: \(output.standardError)")
    }
    return String(text[start.lowerBound...])
  }
}
