/// Keeps an instance registered in an override. The instance may hold an object that was made there, and so
/// the override and itself. It therefore stays only while the override runs or a later object lives.
final class Lease {
  private let (home, id, serial): (Container, DependencyID, UInt64)

  init(_ new: Registration, in home: Container) {
    (self.home, id, serial) = (home, new.id, new.serial)
  }
  deinit { home.change { $0.remove($0.registrations(id).filter { $0.serial == serial }) } }
}

extension TaskBinding {
  func lease(_ new: Registration, in home: Container) {
    if home === container { Engine.keep(leases?.updateValue(Lease(new, in: home), forKey: new.id)) }
  }

  func leasesForNewObject() -> [Lease] {
    if container.kind == .override, leases == nil { leases = [:] }
    return (leases ?? [:]).values + (outer?.leasesForNewObject() ?? [])
  }
}
