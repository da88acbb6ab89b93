#include "backends.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif
#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

static const int nist_degrees[] = {163, 233, 283, 409, 571};

#define NIST_ENGINES(use, backend)                                                                 \
    use(backend##_163), use(backend##_233), use(backend##_283), use(backend##_409),                \
        use(backend##_571)
#define NAME(engine) kl_engine_##engine
#define ADDRESS(engine) &kl_engine_##engine

extern const kl_engine NIST_ENGINES(NAME, portable), NAME(portable_0), NIST_ENGINES(NAME, counting),
    NAME(counting_0), NAME(emulated_0);

static bool always(void) {
    return true;
}

#ifdef __x86_64__
extern const kl_engine NIST_ENGINES(NAME, pclmul), NAME(pclmul_0), NIST_ENGINES(NAME, pclmul_avx2),
    NIST_ENGINES(NAME, vpclmul256), NIST_ENGINES(NAME, vpclmul512);

/* The compiler's test also asks whether the system saves the wide registers. */
#define HAS __builtin_cpu_supports

static bool has_pclmul(void) {
    return HAS("pclmul") && HAS("sse4.1");
}

static bool has_pclmul_avx2(void) {
    return has_pclmul() && HAS("avx2") && HAS("bmi") && HAS("bmi2");
}

static bool has_vpclmul256(void) {
    return has_pclmul_avx2() && HAS("vpclmulqdq");
}

static bool has_vpclmul512(void) {
    return has_vpclmul256() && HAS("gfni") && HAS("avx512f") && HAS("avx512bw") &&
           HAS("avx512dq") && HAS("avx512vl") && HAS("avx512vbmi") && HAS("avx512vbmi2");
}
#endif

#ifdef __aarch64__
extern const kl_engine NIST_ENGINES(NAME, pmull), NAME(pmull_0);

static bool has_pmull(void) {
#if defined(__linux__)
    return getauxval(AT_HWCAP) & HWCAP_PMULL;
#elif defined(__APPLE__)
    return true;
#else
    return false;
#endif
}
#endif

typedef struct {
    const char *name;
    bool (*usable)(void);
    const kl_engine *any_degree, *nist[LENGTH(nist_degrees)];
} backend;

static const backend backends[] = {
#ifdef __x86_64__
    {"vpclmul512", has_vpclmul512, ADDRESS(pclmul_0), {NIST_ENGINES(ADDRESS, vpclmul512)}},
    {"vpclmul256", has_vpclmul256, ADDRESS(pclmul_0), {NIST_ENGINES(ADDRESS, vpclmul256)}},
    /* The same back end twice: AVX's three operands spare it a third of its instructions. */
    {"pclmul", has_pclmul_avx2, ADDRESS(pclmul_0), {NIST_ENGINES(ADDRESS, pclmul_avx2)}},
    {"pclmul", has_pclmul, ADDRESS(pclmul_0), {NIST_ENGINES(ADDRESS, pclmul)}},
#endif
#ifdef __aarch64__
    {"pmull", has_pmull, ADDRESS(pmull_0), {NIST_ENGINES(ADDRESS, pmull)}},
#endif
    {"portable", always, ADDRESS(portable_0), {NIST_ENGINES(ADDRESS, portable)}},
    {"counting", always, ADDRESS(counting_0), {NIST_ENGINES(ADDRESS, counting)}},
    {"emulated", always, ADDRESS(emulated_0), {NULL}},
};

static const backend *usable_backend(const char *name) {
    for (const backend *b = backends; b < backends + LENGTH(backends); b++) {
        if (!strcmp(b->name, name) && b->usable())
            return b;
    }
    return NULL;
}

const char *kl_backend_name(int index) {
    return (size_t)index < LENGTH(backends) ? backends[index].name : NULL;
}

bool kl_backend_usable(const char *name) {
    return usable_backend(name);
}

#ifdef __x86_64__
bool kl_backend_has_mulx(const char *name) {
    const backend *b = usable_backend(name);
    const unsigned wanted = bit_BMI | bit_BMI2 | bit_ADX;
    unsigned eax, ebx, ecx, edx; /* not every compiler's own test knows ADX */
    return b && b->usable != always && __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) &&
           (ebx & wanted) == wanted;
}

bool kl_backend_has_ifma(const char *name) {
    const backend *b = usable_backend(name);
    return b && b->usable == has_vpclmul512 && HAS("avx512ifma");
}
#endif

const kl_engine *kl_binary_engine(const char *name, int m) {
    const backend *b = usable_backend(name);
    for (size_t i = 0; b && i < LENGTH(nist_degrees); i++) {
        if (m == nist_degrees[i] && b->nist[i])
            return b->nist[i];
    }
    return b ? b->any_degree : NULL;
}
