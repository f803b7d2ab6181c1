/* Hot loops are plain C, compiled once per instruction set and chosen at run time. */
#ifndef BPARSE_SIMD_H
#define BPARSE_SIMD_H

#include <stddef.h>
#include <stdint.h>

#define CACHE_LINE 64 /* bytes: a load that straddles two takes twice as long */

typedef enum {
    ISA_PORTABLE,
    ISA_NEON_DOT,
    ISA_AVX2, /* from here on, each includes those before it */
    ISA_AVX512,
    ISA_AVX512_VNNI,
    ISA_AMX,
    ISA_COUNT
} Isa;

extern Isa active_isa;
int isa_supported(Isa isa);

#if defined(__GNUC__) || defined(__clang__)
#define HAVE_GNU_C 1
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address)
#define TARGET(instructions) __attribute__((target(instructions)))
#else
#define INLINE static __forceinline
#define PREFETCH(address) ((void)0)
#define TARGET(instructions) /* MSVC takes any intrinsic anywhere */
#endif

/* Clang in MSVC's guise hides the intrinsics that its command line does not name. */
#if defined(__GNUC__) && defined(__x86_64__) || defined(_M_X64) && !defined(__clang__)
#define HAVE_X86_KERNELS 1
#endif
#if defined(__linux__) && defined(__x86_64__) && (__GNUC__ >= 11 || __clang_major__ >= 12)
#define HAVE_AMX_KERNEL 1
#endif
#if defined(__AARCH64EL__) \
    && (defined(__ARM_FEATURE_DOTPROD) || __GNUC__ >= 9 || __clang_major__ >= 16)
#define HAVE_NEON_KERNEL 1
#endif

/* KERNEL(name, (parameters), (arguments)) defines `name` from the inline `name_body`.
   MSVC cannot vectorise one function for several instruction sets, and ARM needs only one. */
#if defined(HAVE_X86_KERNELS) && defined(HAVE_GNU_C)
#define KERNEL(name, parameters, arguments)                                                 \
    TARGET("avx2,fma") static void name##_avx2 parameters { name##_body arguments; }        \
    TARGET("avx512f,avx512dq,avx512vl,avx2,fma") static void name##_avx512 parameters {     \
        name##_body arguments;                                                              \
    }                                                                                       \
    void name parameters {                                                                  \
        if (active_isa >= ISA_AVX512) name##_avx512 arguments;                              \
        else if (active_isa == ISA_AVX2) name##_avx2 arguments;                             \
        else name##_body arguments;                                                         \
    }
#else
#define KERNEL(name, parameters, arguments) \
    void name parameters { name##_body arguments; }
#endif

INLINE uint8_t *at_cache_line(uint8_t *memory) {
    return memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE) % CACHE_LINE;
}

/* For rows that lie far apart, where the processor cannot foresee them. */
INLINE void prefetch_floats(const float *values, ptrdiff_t count) {
    for (ptrdiff_t k = 0; k < count; k += CACHE_LINE / sizeof *values) PREFETCH(values + k);
}

typedef struct {
    float top, bottom;
} Fraction;

/* 8 and 5, hidden from the optimiser: given a literal, GCC turns `clamped` into slow blends. */
extern const float tanh_limit, rough_tanh_limit;

INLINE float clamped(float x, float limit) {
    x = x < limit ? x : limit;
    return x > -limit ? x : -limit;
}

/* A minimax rational fit on [-8, 8], exact to float rounding. Unlike tanhf, it vectorises. */
INLINE Fraction tanh_fraction(float x) {
    x = clamped(x, tanh_limit);
    float z = x * x;
    float p = (((1.506204734e-8f * z + 2.177339875e-5f) * z + 3.564164854e-3f) * z
               + 1.343819835e-1f) * z + 1.0f;
    float q = (((8.453753096e-7f * z + 3.399194026e-4f) * z + 2.613604844e-2f) * z
               + 4.677151912e-1f) * z + 1.0f;
    return (Fraction){x * p, q};
}

/* Within 0.00006, which is far finer than the sums of 8-bit products. */
INLINE Fraction rough_tanh_fraction(float x) {
    x = clamped(x, rough_tanh_limit);
    float z = x * x;
    return (Fraction){x * ((6.718300834e-4f * z + 1.024916281e-1f) * z + 1.0f),
                      (1.283634950e-2f * z + 4.355589616e-1f) * z + 1.0f};
}

INLINE float fast_tanh(float x) {
    Fraction value = tanh_fraction(x);
    return value.top / value.bottom;
}

#endif
