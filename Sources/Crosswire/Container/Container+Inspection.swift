/// One registration, decorator or contribution, as ``Container/registrations`` lists it.
///
/// ```swift
/// let names = container.registrations.map(\.name)
/// ```
public struct RegistrationInfo: Sendable, CustomStringConvertible {
  /// The dependency, as failure messages name it.
  public let name: String
  /// How long its value is kept. Nil for a decorator, which follows what it wraps.
  public let lifetime: Lifetime?
  /// The module and file where it was made.
  public let fileID: String
  /// The line where it was made.
  public let line: UInt

  /// For example `Mailer (cached) at Shop/Wiring.swift:12`.
  public var description: String {
    "\(name) (\(lifetime.map(String.init(describing:)) ?? "decorator")) at \(fileID):\(line)"
  }
}

extension Container {
  /// What this container itself registers, sorted by name. Defaults are not registrations.
  ///
  /// ```swift
  /// for registration in container.registrations { print(registration) }
  /// ```
  public final var registrations: [RegistrationInfo] {
    change(\.registrations).sorted(on: \.label.description).map {
      RegistrationInfo(
        name: "\($0.label)", lifetime: $0.role == .decorator ? nil : $0.lifetime,
        fileID: "\($0.site.fileID)", line: $0.site.line)
    }
  }
}
