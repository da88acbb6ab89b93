/* Recoders in base 2, as functions for a kl_recoder. */

size_t kl_recode_binary(kl_term *terms, const kl_recoder *, const uint8_t *k, size_t bytes);
