#include "counting.h"

_Thread_local kl_counters kl_thread_counters;

void kl_counts_take(kl_counts *counts, kl_counts *inside_inversions) {
    *counts = kl_thread_counters.counts;
    *inside_inversions = kl_thread_counters.inside_inversions;
    memset(&kl_thread_counters, 0, sizeof kl_thread_counters);
}
