import AppCore
import Crosswire
import Services

registerServices(in: Container.shared)
print(try await AppView().render().joined(separator: "\n"))
