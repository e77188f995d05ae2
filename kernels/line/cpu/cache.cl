// How a CPU's transform uses the cache. Between its butterflies it fetches about one line's worth of data for the next
// transform, so that the wait for memory overlaps with arithmetic. Such a fetch is only a hint, and harmless at any
// address.
//
// Builds on: codegen/numbers.cl
// Parameters:
//   SKIPS_FETCHES  whether to fetch nothing, because all data stay in the cache anyway

// Memory that will be needed soon: runs of `run` values of type `cplx`, which lie `step` bytes apart. The runs start
// `stride` bytes apart.
typedef struct {
  size_t address, step, stride;
  uint run, done;
} Ahead;

INLINE Ahead ahead_of(global const cplx* first, uint run, uint stride) {
  const Ahead ahead = {(size_t)first, sizeof(cplx), sizeof(cplx) * stride, run, 0};
  return ahead;
}

INLINE void fetch_ahead(Ahead* ahead, int cells) {
#if defined(__x86_64__) || defined(__aarch64__)
  UNROLL for (int n = 0; n < 16; ++n) {
    if (n >= cells || SKIPS_FETCHES) continue;
    UNROLL for (uint byte = 0; byte < sizeof(cplx); byte += 64)
        __builtin_prefetch((const char*)(ahead->address + byte), 0, 2);
    ahead->done = ahead->run > 1 && ahead->done + 1 < ahead->run ? ahead->done + 1 : 0;
    ahead->address += ahead->done != 0 ? ahead->step : ahead->stride - (ahead->run - 1) * ahead->step;
  }
#endif
}

// Where a line keeps an element. At a power of two, the inputs of a butterfly would all fall into one set of the cache,
// and push each other out; so a gap follows every 32 elements.
INLINE size_t spaced(int length, size_t position) {
  return length >= 256 && (length & (length - 1)) == 0 ? position + position / 32 : position;
}
