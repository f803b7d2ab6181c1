/* Hot loops are plain C, compiled once per instruction set and chosen at run time. */
#ifndef BPARSE_SIMD_H
#define BPARSE_SIMD_H

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

extern Isa active_isa;
int isa_supported(Isa isa);

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

/* KERNEL(name, (parameters), (arguments)) defines `name` from the inline `name_body`. */
#if defined(__GNUC__) && defined(__x86_64__)
#define HAVE_X86_KERNELS 1
#define KERNEL(name, parameters, arguments)                                                 \
    __attribute__((target("avx2,fma"))) static void name##_avx2 parameters {                \
        name##_body arguments;                                                              \
    }                                                                                       \
    __attribute__((target("avx512f,avx2,fma"))) static void name##_avx512 parameters {      \
        name##_body arguments;                                                              \
    }                                                                                       \
    void name parameters {                                                                  \
        if (active_isa == ISA_AVX512) name##_avx512 arguments;                              \
        else if (active_isa == ISA_AVX2) name##_avx2 arguments;                             \
        else name##_body arguments;                                                         \
    }
#else
#define KERNEL(name, parameters, arguments) \
    void name parameters { name##_body arguments; }
#endif

/* A minimax rational fit on [-8, 8], exact to float rounding. Unlike tanhf, it vectorises. */
INLINE float fast_tanh(float x) {
    x = x < 8.0f ? x : 8.0f;
    x = x > -8.0f ? x : -8.0f;
    float z = x * x;
    float p = (((1.506204734e-8f * z + 2.177339875e-5f) * z + 3.564164854e-3f) * z
               + 1.343819835e-1f) * z + 1.0f;
    float q = (((8.453753096e-7f * z + 3.399194026e-4f) * z + 2.613604844e-2f) * z
               + 4.677151912e-1f) * z + 1.0f;
    return x * p / q;
}

INLINE float fast_sigmoid(float x) { return 0.5f + 0.5f * fast_tanh(0.5f * x); }

#endif
