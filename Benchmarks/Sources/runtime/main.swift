import Foundation
import Harness

// usage: [ROUNDS=33] runtime [CASE]   With a case's name, runs that case alone, for a profiler.
let count = Int(ProcessInfo.processInfo.environment["ROUNDS"] ?? "") ?? 33
let rounds = Rounds()
addCachedCases(to: rounds)
addHarderCachedCases(to: rounds)
addTransientCases(to: rounds)
addOverrideCases(to: rounds)
addScopeCases(to: rounds)
addThreadCases(to: rounds)
addRegistrationCases(to: rounds)
addEventCases(to: rounds)

if let name = CommandLine.arguments.dropFirst().first {
  rounds.run(count, only: name)
  print(format(rounds[name]), "ns")
} else {
  rounds.run(count)
  printTable(of: rounds)
  for growth in Growth.all {
    let (ratio, bytes) = try await growth.measure()
    report(
      "ten times the \(growth.name); \(Int(bytes)) bytes left of each", ["", "", ""], ratio: ratio,
      of: "x", target: 15)
  }
}

func printTable(of rounds: Rounds) {
  func row(
    _ work: String, _ name: String, beside group: String, against base: String, _ unit: String,
    _ target: Double?
  ) {
    let figures = ["floor \(group)", "baseline \(group)", name].map { format(rounds[$0]) }
    report(work, figures, ratio: rounds[name] / rounds[base], of: unit, target: target)
  }
  func inB(_ work: String, _ name: String, beside group: String, _ target: Double?) {
    row(work, name, beside: group, against: "baseline cached", "B", target)
  }
  func inBaselines(_ work: String, _ name: String, beside group: String, _ target: Double?) {
    row(work, name, beside: group, against: "baseline \(group)", "x baseline", target)
  }
  print(
    "| Work (ns) | Floor | Baseline | Crosswire | Ratio | Target |\n| --- | --- | --- | --- | --- | --- |"
  )
  inB("cached, by type", "type", beside: "cached", 0.4)
  inB("cached, by type, from inside an override", "type in override", beside: "cached", nil)
  inB("cached, by key", "key", beside: "cached", 0.6)
  inB("cached, by factory", "factory", beside: "cached", 0.6)
  for style in ["type", "key", "factory"] {
    inB("read a property again, by \(style)", "property \(style)", beside: "property", 0.5)
  }
  inB("cached, read again inside a factory", "in factory", beside: "cached", 1)
  inB("the same, read for the first time", "first in factory", beside: "cached", 1)
  inB("cached, weak", "weak", beside: "cached", 1)
  inB("cached, through resolveAsync", "async", beside: "cached", 1)
  for style in ["type", "factory"] {
    inBaselines("transient, by \(style)", "transient \(style)", beside: "transient", 1.5)
  }
  inBaselines("object with three properties, each read", "object", beside: "object", 1)
  inBaselines("10-node transient graph", "graph", beside: "graph", nil)
  inB("enter an override, resolve, leave", "override", beside: "", 4.5)
  inB("the same over 10,000 registrations", "override crowded", beside: "", 4.5)
  inB("open a scope, build one value, close", "scope", beside: "", 15)
  inB("the same in `withScope`", "scope in a child", beside: "", 15)
  for style in ["type", "key", "factory"] {
    row(
      "two threads, by \(style)", "threads \(style) 2 threads", beside: "2 threads",
      against: "threads \(style) 1 thread", "x one thread", 1.5)
  }
  inBaselines("register and resolve 1,000 types", "register 1000", beside: "register 1000", nil)
  row(
    "the same with 10,000", "register 10000", beside: "register 10000", against: "register 1000",
    "x 1,000", 15)
  report(
    "memory for each of those", ["", "", ""], ratio: bytesPerRegistration(), of: "bytes",
    target: nil)
  row(
    "publish to one subscriber", "publish 0", beside: "publish", against: "baseline publish",
    "x NotificationCenter", nil)
  row(
    "the same beside 1,000 others", "publish 1000", beside: "", against: "publish 0", "x alone", nil
  )
}
