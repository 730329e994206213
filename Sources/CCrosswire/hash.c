#include "CCrosswire.h"

#include <stdint.h>
#include <string.h>

static uint64_t mix(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9E3779B97F4A7C15u;
  return state ^ (state >> 29);
}

static uint64_t load(const unsigned char *bytes, size_t size) {
  uint64_t word = 0;
  memcpy(&word, bytes, size);
  return word;
}

/// The last loads overlap those before them. With the count, they still tell all texts apart.
unsigned long long cw_hash(const void *start, long count, unsigned long long seed) {
  const unsigned char *bytes = start, *end = bytes + count;
  uint64_t state = mix(seed, (uint64_t)count);
  if (count >= 8) {
#pragma nounroll
    for (; end - bytes > 8; bytes += 8) state = mix(state, load(bytes, 8));
    return mix(state, load(end - 8, 8));
  }
  if (count >= 4) return mix(state, load(bytes, 4) << 32 | load(end - 4, 4));
  return count == 0 ? state : mix(state, (uint64_t)(bytes[0] << 16 | bytes[count / 2] << 8 | end[-1]));
}
