/* Recoders in base 2, and joint ones, as functions for a kl_recoder. The top bit of each integer's
 * bytes is clear. Table entry i is the digit 2i + 1, and options[0] a width from 2 to 16. */

size_t kl_recode_binary(kl_term *terms, const kl_recoder *, const uint8_t *k, size_t bytes);
size_t kl_recode_mof(kl_term *terms, const kl_recoder *, const uint8_t *k, size_t bytes);
size_t kl_recode_wnaf(kl_term *terms, const kl_recoder *, const uint8_t *k, size_t bytes);
size_t kl_recode_wmof(kl_term *terms, const kl_recoder *, const uint8_t *k, size_t bytes);

/* One move of a transducer: it writes `count` symbols, from outputs[first] on. */
typedef struct {
    int32_t next_row, first, count;
} kl_move;

/* A transducer as a table. A state's row has a move for each symbol, then the one that finishes;
 * the first row is the start. All passes together lengthen a row by a few columns at most.
 * KL_SYMBOLS_AT_ONCE more outputs follow the last one. */
#define KL_SYMBOLS_AT_ONCE 8
typedef struct kl_pass kl_pass;
struct kl_pass {
    bool from_high_end;
    int32_t symbols;
    const kl_move *moves;
    const int32_t *outputs;
    const kl_pass *next;
};

/* A joint recoder, whose `data` is its first pass. That one reads the column (u, v) as the symbol
 * 3u + v + 4 in base 2, where each scalar's top bit is its sign. In base tau it reads 2u + v, from
 * the remainders' digits in `window`, which are 0 and 1. The last pass writes kl_refs, or zero. */
size_t kl_recode_passes(kl_term *terms, const kl_recoder *, const uint8_t *k, size_t bytes);
