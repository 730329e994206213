import Foundation

extension Picture {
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
}
