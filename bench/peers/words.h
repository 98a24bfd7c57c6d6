// Lines of cells as 64-bit words. Cell 0 is bit 0, and each line ends with at least one clear bit.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t word;

typedef struct {
    uint16_t x, y, w, h;
} rectangle;

static inline int lowest(word bits) { return __builtin_ctzll(bits); }
static inline int highest(word bits) { return 63 - __builtin_clzll(bits); }
static inline bool bit(const word *line, int at) { return line[at >> 6] >> (at & 63) & 1; }

// The bits of a word from `at` up, and from `at` down.
static inline word from(int at) { return ~(word)0 << (at & 63); }
static inline word up_to(int at) { return ~(word)0 >> (~at & 63); }

// The part of word `w` that lies from `first` to `last`, both included.
static inline word span(int w, int first, int last) {
    return (w == first >> 6 ? from(first) : ~(word)0) & (w == last >> 6 ? up_to(last) : ~(word)0);
}

// The last set bit of a line at or before `at`. There must be one.
static inline int last_set(const word *line, int at) {
    int w = at >> 6;
    word bits = line[w] & up_to(at);
    while (!bits) bits = line[--w];
    return 64 * w + highest(bits);
}

// Each bit's neighbour to the west. `before` keeps the word for the next call.
static inline word west(word bits, word *before) {
    word shifted = bits << 1 | *before >> 63;
    *before = bits;
    return shifted;
}

// One word of a long sum.
static inline word add(word a, word b, bool *carry) {
    word sum;
    bool first = __builtin_add_overflow(a, b, &sum);
    *carry = first | __builtin_add_overflow(sum, *carry, &sum);
    return sum;
}
