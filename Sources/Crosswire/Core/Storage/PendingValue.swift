/// What a layer knows about a value that is being built. The caller holds the engine lock.
protocol PendingValue: AnyObject {
  var registration: Registration? { get }
  /// The layer that would cache it, as far as is known yet.
  var owner: Layer { get }
  /// The lookups whose change would outdate it.
  var followedReads: [Read] { get }
  var isSpoiled: Bool { get }
  /// Its place in the list of the layer that it resolves from.
  var position: Int { get set }
  /// The next one that may fill the same slot.
  var nextOffered: (any PendingValue)? { get set }

  /// Keeps the value out of every cache.
  func spoil(_ cause: Change.Cause)
  /// Takes it off its slot, and wakes those who wait for it.
  func withdraw(_ change: inout Change)
}
