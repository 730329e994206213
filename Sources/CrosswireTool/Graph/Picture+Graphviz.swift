import Foundation

extension Picture {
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
        "a diagram needs Graphviz's 'dot': 'apt install graphviz' or 'brew install graphviz'. The other formats work without it"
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
