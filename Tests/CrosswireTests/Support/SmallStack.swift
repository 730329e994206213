import Foundation

/// Runs `body` on exactly 512 KiB. Asked only for that size, glibc may reuse a larger stack.
func onSmallStack<T>(_ body: @escaping () -> T) -> T {
  let size = 512 << 10
  let stack = UnsafeMutableRawPointer.allocate(byteCount: size, alignment: 1 << 14)
  defer { stack.deallocate() }
  // An overflow is to crash, not to write over the heap.
  mprotect(stack, 1 << 12, PROT_NONE)
  defer { mprotect(stack, 1 << 12, PROT_READ | PROT_WRITE) }
  var attributes = pthread_attr_t()
  pthread_attr_init(&attributes)
  defer { pthread_attr_destroy(&attributes) }
  pthread_attr_setstack(&attributes, stack, size)
  var result: T?
  var job = { result = body() }
  withUnsafeMutablePointer(to: &job) { job in
    #if canImport(Darwin)
      var thread: pthread_t!
    #else
      var thread = pthread_t()
    #endif
    pthread_create(
      &thread, &attributes,
      { (job: UnsafeMutableRawPointer?) in
        job?.assumingMemoryBound(to: (() -> Void).self).pointee()
        return nil
      }, job)
    pthread_join(thread, nil)
  }
  return result!
}
