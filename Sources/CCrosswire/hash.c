#include "CCrosswire.h"

#include <stdint.h>
#include <string.h>

static uint64_t mix(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9E3779B97F4A7C15u;
  return state ^ (state >> 29);
}

static uint64_t word_at(const unsigned char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

unsigned long long cw_hash(const void *start, long count, unsigned long long seed) {
  const unsigned char *bytes = start;
  uint64_t state = mix(seed, (uint64_t)count), last = 0;
  for (long offset = 0; offset + 8 < count; offset += 8) state = mix(state, word_at(bytes + offset));
  if (count >= 8) last = word_at(bytes + count - 8);
  else for (long offset = 0; offset < count; offset++) last = last << 8 | bytes[offset];
  return mix(mix(state, last), 0);
}
