import Crosswire

// In a module of their own, with hidden implementations, as an app's services are.

public protocol Clock: Sendable { var value: Int { get } }
public protocol Store: Sendable { var value: Int { get } }
public protocol Feed: Sendable { var value: Int { get } }
public protocol Mailer: Sendable { var value: Int { get } }
public protocol Job: Sendable { var value: Int { get } }

private final class Service: Job {
  let value = 1
}

/// As large as a cache line, so that two threads' reference counts never share one.
private final class SharedService: Clock, Store, Feed, Mailer {
  let value = 1
  let padding = (SIMD8<Int>.zero, SIMD8<Int>.zero)
}

@inline(never) public func makeClock() -> any Clock { SharedService() }
@inline(never) public func makeStore() -> any Store { SharedService() }
@inline(never) public func makeFeed() -> any Feed { SharedService() }
@inline(never) public func makeMailer() -> any Mailer { SharedService() }
@inline(never) public func makeJob() -> any Job { Service() }

public enum Statics {
  public static let clock: any Clock = makeClock()
  public static let store: any Store = makeStore()
  public static let feed: any Feed = makeFeed()
}

public enum StoreKey: InjectedKey {
  public static var liveValue: any Store { makeStore() }
}

public enum FeedKey: InjectedKey {
  public static var liveValue: any Feed { makeFeed() }
}

extension InjectedValues {
  public var store: any Store {
    get { self[StoreKey.self] }
    set { self[StoreKey.self] = newValue }
  }

  public var keyedFeed: any Feed { self[FeedKey.self] }
}

extension Container {
  public var feed: Factory<any Feed> { self { makeFeed() }.cached }
  public var madeStore: Factory<any Store> { self { makeStore() }.cached }
  public var job: Factory<any Job> { self { makeJob() } }
}
