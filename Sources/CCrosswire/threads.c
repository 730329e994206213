#define _GNU_SOURCE
#include "CCrosswire.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef __APPLE__
#include <sys/syscall.h>
#include <unistd.h>
extern const char *dispatch_queue_get_label(void *queue);
#endif

enum { cache_line = 128, spins_before_sleeping = 1000 };

cw_counter cw_counters[7];

static cw_thread *all_threads;
static _Thread_local cw_thread *current_thread;
static pthread_key_t exit_key;
static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;

static void give_up_record(void *record) {
  current_thread = NULL;
  __atomic_store_n(&((cw_thread *)record)->in_use, 0, __ATOMIC_RELEASE);
}

static void create_exit_key(void) { pthread_key_create(&exit_key, give_up_record); }

static cw_thread *claim_record(void) {
  cw_thread *head = __atomic_load_n(&all_threads, __ATOMIC_SEQ_CST);
  for (cw_thread *record = head; record; record = record->next) {
    if (!__atomic_load_n(&record->in_use, __ATOMIC_RELAXED) &&
        !__atomic_exchange_n(&record->in_use, 1, __ATOMIC_ACQUIRE))
      return record;
  }
  // A cache line each, so that readers never write to memory that another thread uses.
  void *memory;
  if (posix_memalign(&memory, cache_line, cache_line) != 0) abort();
  cw_thread *record = memory;
  *record = (cw_thread){.next = head, .in_use = 1};
  while (!__atomic_compare_exchange_n(&all_threads, &record->next, record, 0, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST)) {
  }
  return record;
}

static _Bool is_first_thread(void) {
#ifdef __APPLE__
  return pthread_main_np() != 0;
#else
  return syscall(SYS_gettid) == getpid();
#endif
}

__attribute__((noinline, cold)) static cw_thread *adopt_thread(void) {
  pthread_once(&exit_key_once, create_exit_key);
  current_thread = claim_record();
  current_thread->stack_floor = 0;
  current_thread->is_first = is_first_thread();
  pthread_setspecific(exit_key, current_thread);
  return current_thread;
}

cw_thread *cw_thread_current(void) {
  cw_thread *thread = current_thread;
  return thread ? thread : adopt_thread();
}

void cw_read_end(cw_thread *thread) {
  unsigned long sequence = __atomic_load_n(&thread->sequence, __ATOMIC_RELAXED);
  __atomic_store_n(&thread->sequence, sequence + 1, __ATOMIC_RELEASE);
}

void cw_await_readers(void) {
  cw_thread *head = __atomic_load_n(&all_threads, __ATOMIC_SEQ_CST);
  for (cw_thread *record = head; record; record = record->next) {
    unsigned long seen = __atomic_load_n(&record->sequence, __ATOMIC_SEQ_CST);
    if (seen % 2 == 0) continue;
    // A read takes nanoseconds unless its thread was preempted. Sleeping, unlike yielding, lets a
    // thread of lower priority finish.
    for (int spins = 0; __atomic_load_n(&record->sequence, __ATOMIC_SEQ_CST) == seen;) {
      if (spins < spins_before_sleeping) spins++;
      else nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
  }
}

static unsigned long find_stack_floor(void) {
#ifdef __APPLE__
  pthread_t thread = pthread_self();
  return (unsigned long)pthread_get_stackaddr_np(thread) - pthread_get_stacksize_np(thread);
#else
  pthread_attr_t attributes;
  void *floor;
  size_t size;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 1;
  pthread_attr_getstack(&attributes, &floor, &size);
  pthread_attr_destroy(&attributes);
  return (unsigned long)floor;
#endif
}

unsigned long cw_stack_room(cw_thread *thread) {
  if (!thread->stack_floor) thread->stack_floor = find_stack_floor();
  return (unsigned long)__builtin_frame_address(0) - thread->stack_floor;
}

typedef struct {
  void (*run)(void *);
  void *context;
} job;

static void *run_job(void *given) {
  ((job *)given)->run(((job *)given)->context);
  return NULL;
}

void cw_run_on_new_stack(void (*run)(void *), void *context) {
  pthread_attr_t attributes;
  pthread_t thread;
  job job = {run, context};
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 4 << 20);
  if (pthread_create(&thread, &attributes, run_job, &job) == 0) pthread_join(thread, NULL);
  else run(context);
  pthread_attr_destroy(&attributes);
}

_Bool cw_is_main_thread(void) {
  if (cw_thread_current()->is_first) return 1;
#ifdef __APPLE__
  return 0;
#else
  // After dispatch_main() the main actor runs on whichever thread drains the main queue.
  return strcmp(dispatch_queue_get_label(NULL), "com.apple.main-thread") == 0;
#endif
}
