/* No header that declares these functions is included, so each can pass its registers on without knowing their types.
 */
#include "watched_calls.h"

#include <stdint.h>

void* dlsym(void* library, const char* name);

typedef intptr_t Word;
typedef Word (*Function)(Word, Word, Word, Word, Word, Word, Word);

static _Thread_local int is_watching;
static _Thread_local const char* first_call;

void start_watching(void) {
  first_call = "";
  is_watching = 1;
}

const char* stop_watching(void) {
  is_watching = 0;
  return first_call;
}

#define WATCH(name)                                                                                                    \
  Word watched_##name(Word, Word, Word, Word, Word, Word, Word) __asm__(#name);                                        \
  __attribute__((visibility("default"))) Word watched_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g) { \
    static _Atomic(Function) real;                                                                                     \
    if (!real) real = (Function)dlsym((void*)-1 /* RTLD_NEXT */, #name);                                               \
    if (is_watching && !*first_call) first_call = #name;                                                               \
    return real(a, b, c, d, e, f, g);                                                                                  \
  }

WATCH(malloc)
WATCH(calloc)
WATCH(realloc)
WATCH(aligned_alloc)
WATCH(posix_memalign)
WATCH(free)
WATCH(mmap)
WATCH(munmap)
WATCH(madvise)
WATCH(pthread_mutex_lock)
WATCH(pthread_mutex_trylock)
WATCH(pthread_mutex_clocklock)
WATCH(pthread_rwlock_rdlock)
WATCH(pthread_rwlock_wrlock)
WATCH(pthread_create)
WATCH(sched_yield)
WATCH(nanosleep)
WATCH(syscall)
WATCH(read)
WATCH(write)
