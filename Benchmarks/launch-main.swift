// Compiled by `launch` with each client. It prints the first launch's time, then the best of 20 more.
import Client
import Harness

func timeOneLaunch() -> Double {
  var container: AnyObject?
  defer { keep(container) }
  return seconds { container = launch() }
}

let cold = timeOneLaunch()
print(cold, (0..<20).map { _ in timeOneLaunch() }.min()!)
