enum LineDifference {
  private static let context: Int = 2

  /// The changed lines after `-` or `+`, with their neighbours, and `...` between distant ones.
  static func hunks(from old: [Substring], to new: [Substring]) -> [String] {
    var lines = old.map { (mark: " ", text: $0) }
    for change in new.difference(from: old) {
      switch change {
      case .remove(let offset, _, _): lines[offset].mark = "-"
      case .insert(let offset, let text, _):
        let kept = lines.indices.filter { lines[$0].mark != "-" }
        lines.insert(("+", text), at: offset < kept.count ? kept[offset] : lines.count)
      }
    }
    if lines.last?.text.isEmpty == true { lines.removeLast() }
    let shown = lines.indices.filter { index in
      lines[max(0, index - context)...].prefix(min(index, context) + 1 + context).contains {
        $0.mark != " "
      }
    }
    return shown.indices.flatMap { position in
      let line = lines[shown[position]]
      let isAfterGap = position > 0 && shown[position - 1] + 1 != shown[position]
      return (isAfterGap ? ["..."] : []) + [line.mark + line.text]
    }
  }
}
