/* The choice of an engine at run time. */
#ifndef KL_BACKENDS_H
#define KL_BACKENDS_H

#include "core.h"

/* The back end's engine for GF(2^m), or NULL if the processor cannot run it. For NIST's degrees
 * the engine assumes NIST's polynomial. */
const kl_engine *kl_binary_engine(const char *backend, int m);

/* Whether the back end may use MULX and ADX for prime fields, and the processor has them. */
bool kl_backend_has_mulx(const char *backend);
/* Likewise for AVX-512 IFMA. */
bool kl_backend_has_ifma(const char *backend);

#endif
