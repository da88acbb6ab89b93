/* The hooks of the counting build. In every other build they vanish. */
#ifndef KL_COUNTING_H
#define KL_COUNTING_H

#include "core.h"

typedef struct {
    kl_counts counts, inside_inversions;
    bool inverting;
} kl_counters;

extern _Thread_local kl_counters kl_thread_counters;

#ifdef KL_COUNTING
#define COUNTERS kl_thread_counters
#define COUNT(what, n)                                                                             \
    ((COUNTERS.inverting ? &COUNTERS.inside_inversions : &COUNTERS.counts)->what += (n))
#define COUNT_INVERTING(state) (COUNTERS.inverting = (state))
#else
#define COUNT(what, n) ((void)0)
#define COUNT_INVERTING(state) ((void)0)
#endif

#endif
