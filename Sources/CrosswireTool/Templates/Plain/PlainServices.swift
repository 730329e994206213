import Crosswire

public func registerServices(in container: Container) {
}

extension InjectedValues {
}
