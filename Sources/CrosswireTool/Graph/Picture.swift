import Foundation

/// A graph to draw. Its fields are those of the JSON output.
struct Picture: Encodable {
  struct Node: Encodable {
    let name: String
    /// A target's kind, or `dependency` in a picture of the wiring.
    let kind: String
    var layer: String?
    var package: String?
    var provides: [String] = []
    var needs: [String] = []
    /// How many other modules rebuild when it changes, tests included.
    var rebuilds: Int = 0
  }

  struct Edge: Encodable {
    /// Indices into `nodes`, since two packages may use one name.
    let from: Int
    let to: Int
    var label: String?
    /// A longer path leads there too.
    var isTransitive: Bool = false
    var violations: [String] = []
  }

  let version: Int = 1
  var nodes: [Node] = []
  var edges: [Edge] = []

  /// The nodes to draw, by layer, or by package if there are no layers and several packages.
  private func groups(withTests: Bool) -> [(title: String?, members: [Int])] {
    let isByPackage =
      nodes.allSatisfy { $0.layer == nil }
      && Dictionary(grouping: nodes.filter { $0.kind != "test" }, by: \.package).values.count {
        $0.count > 1
      } > 1
    let shown = nodes.indices.filter { withTests || nodes[$0].kind != "test" }
    return Dictionary(grouping: shown) { isByPackage ? nodes[$0].package : nodes[$0].layer }.map {
      ($0.key, $0.value)
    }.sorted { $0.members[0] < $1.members[0] }
  }

  private func drawnEdges(withTests: Bool, withTransitive: Bool) -> [Edge] {
    edges.filter {
      (withTests || nodes[$0.from].kind != "test" && nodes[$0.to].kind != "test")
        && (withTransitive || !$0.isTransitive || !$0.violations.isEmpty)
    }
  }

  func dot(withTests: Bool, withTransitive: Bool) -> String {
    // Graphviz reads entities and backslash sequences in a label.
    func text(_ name: String) -> String {
      let escaped = name.lines.joined(separator: " ").unicodeScalars.map {
        "&\\\"".unicodeScalars.contains($0)
          ? ($0 == "&" ? "&amp;" : "\\\($0)") : $0.value < 32 ? " " : String($0)
      }
      return "\"\(escaped.joined())\""
    }
    var lines = [
      "digraph modules {",
      "  graph [rankdir=LR, newrank=true, nodesep=0.12, ranksep=0.55, fontname=Helvetica, fontsize=16, bgcolor=white];",
      "  node [shape=box, style=\"rounded,filled\", fillcolor=white, color=\"#57606a\", fontname=Helvetica, fontsize=13, height=0.3];",
      "  edge [color=\"#8c959f\", arrowsize=0.6, fontname=Helvetica, fontsize=11];",
    ]
    let tints = ["#eef4ff", "#effaf0", "#fff8e6", "#f7f0ff", "#e9f9fa", "#f4f4f5"]
    for (number, group) in groups(withTests: withTests).enumerated() {
      let members = group.members.map { index in
        let look = [
          "dependency": ", shape=ellipse", "test": ", style=\"rounded,dashed,filled\"",
          "executable": ", penwidth=2", "app": ", penwidth=2",
        ]
        return
          "  n\(index) [id=n\(index), label=\(text(nodes[index].name))\(look[nodes[index].kind] ?? "")];"
      }
      guard let title = group.title else {
        lines += members
        continue
      }
      lines +=
        [
          "  subgraph cluster_\(number) {",
          "    label=\(text(title)); style=\"rounded,filled\"; color=\"\(tints[number % tints.count])\";",
        ] + members.map { "  " + $0 } + ["  }"]
    }
    lines += drawnEdges(withTests: withTests, withTransitive: withTransitive).map { edge in
      let look =
        (edge.label.map { ", label=\(text($0))" } ?? "")
        + (edge.violations.isEmpty ? "" : ", color=\"#cf222e\", penwidth=1.6")
      return "  n\(edge.from) -> n\(edge.to) [id=e\(edge.from)_\(edge.to)\(look)];"
    }
    return (lines + ["}\n"]).joined(separator: "\n")
  }

  func mermaid(withTests: Bool, withTransitive: Bool) -> String {
    func text(_ name: String) -> String {
      "\"\(name.unicodeScalars.map { CharacterSet.alphanumerics.contains($0) || " .-".unicodeScalars.contains($0) ? String($0) : "#\($0.value);" }.joined())\""
    }
    var lines = ["flowchart LR"]
    for (number, group) in groups(withTests: withTests).enumerated() {
      let members = group.members.map {
        nodes[$0].kind == "dependency"
          ? "  n\($0)([\(text(nodes[$0].name))])" : "  n\($0)[\(text(nodes[$0].name))]"
      }
      lines +=
        group.title.map {
          ["  subgraph g\(number)[\(text($0))]"] + members.map { "  " + $0 } + ["  end"]
        } ?? members
    }
    let drawn = drawnEdges(withTests: withTests, withTransitive: withTransitive)
    lines += drawn.map { "  n\($0.from) -->\($0.label.map { "|\(text($0))|" } ?? "") n\($0.to)" }
    lines += drawn.indices.filter { !drawn[$0].violations.isEmpty }.map {
      "  linkStyle \($0) stroke:#cf222e"
    }
    return lines.joined(separator: "\n") + "\n"
  }

  func svg(withTests: Bool, withTransitive: Bool) throws -> String {
    guard let program = Subprocess.find("dot") else {
      throw ToolError(
        "SVG and HTML need Graphviz's 'dot': 'apt install graphviz' or 'brew install graphviz'. The other formats work without it"
      )
    }
    let output = try Subprocess.run(
      program, input: dot(withTests: withTests, withTransitive: withTransitive)
    ) { _ in ["-Tsvg"] }
    let text = String(decoding: output.standardOutput, as: UTF8.self)
    guard let start = text.range(of: "<svg") else {
      throw ToolError("'dot' failed: \(output.standardError)")
    }
    return String(text[start.lowerBound...])
  }
}
