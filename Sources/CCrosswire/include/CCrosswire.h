// Atomics, locks, thread state and the environment, which the standard library of iOS 15 lacks.
// This header includes no system header, so that it type-checks without an SDK.
#ifndef CCROSSWIRE_H
#define CCROSSWIRE_H

#pragma clang assume_nonnull begin

// Also under a sanitizer, which would otherwise check code of another shape than users run.
#define CW_INLINE static inline __attribute__((always_inline))

// MARK: Atomics (all sequentially consistent, which the reader protocol below relies on)

CW_INLINE void *_Nullable cw_load_pointer(const void *slot) {
  return __atomic_load_n((void *const *)slot, __ATOMIC_SEQ_CST);
}

CW_INLINE void cw_store_pointer(void *slot, void *_Nullable value) {
  __atomic_store_n((void **)slot, value, __ATOMIC_SEQ_CST);
}

CW_INLINE void *_Nullable cw_exchange_pointer(void *slot, void *_Nullable value) {
  return __atomic_exchange_n((void **)slot, value, __ATOMIC_SEQ_CST);
}

/// Enough where the store only makes something visible, and retires nothing.
CW_INLINE void cw_publish_pointer(void *slot, void *_Nullable value) {
  __atomic_store_n((void **)slot, value, __ATOMIC_RELEASE);
}

/// Process-wide counters, each on a cache line of its own.
typedef struct {
  _Alignas(128) unsigned long long serial;
  _Alignas(128) long async_builds;
  void *_Nullable constants[3];
  _Alignas(128) long bindings;
} cw_counters;

extern cw_counters cw_global_counters;

/// Holds a lazily made constant, which Swift would guard with a call on every read.
CW_INLINE void *cw_constant_slot(long index) { return &cw_global_counters.constants[index]; }

CW_INLINE unsigned long long cw_next_serial(void) {
  return __atomic_add_fetch(&cw_global_counters.serial, 1, __ATOMIC_RELAXED);
}

CW_INLINE unsigned long long cw_last_serial(void) {
  return __atomic_load_n(&cw_global_counters.serial, __ATOMIC_RELAXED);
}

CW_INLINE void cw_count_async_builds(long change) {
  __atomic_add_fetch(&cw_global_counters.async_builds, change, __ATOMIC_RELAXED);
}

CW_INLINE _Bool cw_has_async_builds(void) {
  return __atomic_load_n(&cw_global_counters.async_builds, __ATOMIC_RELAXED) != 0;
}

CW_INLINE void cw_count_bindings(long change) {
  __atomic_add_fetch(&cw_global_counters.bindings, change, __ATOMIC_RELAXED);
}

CW_INLINE _Bool cw_has_bindings(void) {
  return __atomic_load_n(&cw_global_counters.bindings, __ATOMIC_RELAXED) != 0;
}

// MARK: Threads

/// One per live thread. Records are never freed; a new thread takes over that of a finished one.
typedef struct cw_thread {
  /// Odd while the thread reads shared tables without the lock.
  unsigned long sequence;
  void *_Nullable frame;
  void *_Nullable free_slot;
  void *_Nullable stage;
  void *_Nullable observer;
  /// The lowest address of its stack, once `cw_stack_room` has looked.
  unsigned long stack_floor;
  struct cw_thread *_Nullable next;
  _Bool in_use;
} cw_thread;

cw_thread *cw_thread_current(void);

CW_INLINE void cw_read_begin(cw_thread *thread) {
  __atomic_add_fetch(&thread->sequence, 1, __ATOMIC_SEQ_CST);
}

/// Never inlined: the optimizer moves a retain past an atomic store, but not past an unknown call.
__attribute__((noinline)) void cw_read_end(cw_thread *thread);

/// Returns once every read that had begun before the call has ended.
void cw_await_readers(void);

/// The bytes left on the calling thread's stack.
unsigned long cw_stack_room(cw_thread *thread);

_Bool cw_is_main_thread(void);

// MARK: Locks

void cw_engine_lock(void);
void cw_engine_unlock(void);
void cw_engine_wait(void);
void cw_engine_wake_all(void);

void *cw_lock_create(void);
void cw_lock_destroy(void *lock);
void cw_lock_acquire(void *lock);
void cw_lock_release(void *lock);

// MARK: Environment

const char *_Nullable cw_environment(const char *name);
double cw_wall_clock_seconds(void);
double cw_monotonic_seconds(void);

#pragma clang assume_nonnull end

#endif
