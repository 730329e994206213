/// The names that make a piece of code worth noting as a `UseFact`.
struct Vocabulary: Sendable {
  /// A team's own helpers are mostly named like this, which saves reading their callers twice.
  private static let stems: [String] = ["regist", "resolv", "inject", "dependenc"]

  /// Functions, attributes and types, besides those with a usual stem.
  var names: Set<String> = []
  /// The calls whose closure builds a value.
  var builders: Set<String> = []
  /// The types of a bag of values, and the properties that give one.
  var bags: Set<String> = []
  /// The calls, and the labels, whose closure is given a bag of values.
  var overriders: Set<String> = []
  /// The calls and properties whose code serves only tests and previews.
  var doubles: Set<String> = []
  /// The calls that name a type, and do not run it.
  var inquiries: Set<String> = []
  /// The properties that are noted wherever they are read.
  var questions: Set<String> = []
  /// The properties whose value matters.
  var properties: Set<String> = []
  /// Any call on a container may be that of a factory.
  var hasFactories: Bool = false

  /// The same for the same vocabulary, in every process.
  var text: String {
    [names, builders, bags, overriders, doubles, inquiries, questions, properties].map {
      $0.sorted().joined(separator: " ")
    }.joined(separator: "\n") + (hasFactories ? "+" : "")
  }

  func hasFunction(_ name: String) -> Bool {
    isKnown(name) || !name.isCapitalized && Self.hasStem(name)
  }

  func isKnown(_ name: String) -> Bool {
    names.contains(name) || builders.contains(name) || overriders.contains(name)
  }

  func hasAttribute(_ name: String) -> Bool { names.contains(name) || Self.hasStem(name) }

  static func hasStem(_ name: String) -> Bool {
    let bytes = name.utf8.map { $0 | 0x20 }
    return stems.contains { stem in
      bytes.indices.contains { bytes[$0...].starts(with: stem.utf8) }
    }
  }

  func merging(_ other: Vocabulary) -> Vocabulary {
    Vocabulary(
      names: names.union(other.names), builders: builders.union(other.builders),
      bags: bags.union(other.bags), overriders: overriders.union(other.overriders),
      doubles: doubles.union(other.doubles), inquiries: inquiries.union(other.inquiries),
      questions: questions.union(other.questions), properties: properties.union(other.properties),
      hasFactories: hasFactories || other.hasFactories)
  }
}
