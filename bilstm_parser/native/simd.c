/* Which instruction sets the processor has, and the system allows. */
#define _DEFAULT_SOURCE /* for syscall */
#include "simd.h"

const float tanh_limit = 8.0f, rough_tanh_limit = 5.0f;
Isa active_isa = ISA_PORTABLE;

#if defined(HAVE_X86_KERNELS)
/* Not __builtin_cpu_supports, which MSVC lacks, and which needs a library that Zig lacks. */
#include <immintrin.h>
#ifdef HAVE_GNU_C
#include <cpuid.h>
#else
#include <intrin.h>
#endif
#ifdef HAVE_AMX_KERNEL
#include <sys/syscall.h>
#include <unistd.h>
#endif

enum { EAX, EBX, ECX, EDX };
#define FMA_XSAVE_AVX (1u << 12 | 1u << 27 | 1u << 28)
#define AVX2 (1u << 5)
#define AVX512_F_DQ_BW_VL (1u << 16 | 1u << 17 | 1u << 30 | 1u << 31)
#define AVX512_VNNI (1u << 11)
#define AMX_TILE_INT8 (3u << 24)
#define REGISTERS_OF_AVX 0x06u
#define REGISTERS_OF_AVX512 0xE6u
#define REQUEST_PERMISSION 0x1023
#define TILE_DATA 18

static unsigned cpuid(int leaf, int part) {
    int parts[4];
#ifdef HAVE_GNU_C
    __cpuid_count(leaf, 0, parts[EAX], parts[EBX], parts[ECX], parts[EDX]);
#else
    __cpuidex(parts, leaf, 0);
#endif
    return parts[part];
}

static int has(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

TARGET("xsave") static unsigned saved_registers(void) { return (unsigned)_xgetbv(0); }

int isa_supported(Isa isa) {
    switch (isa) {
    case ISA_AVX2:
        return cpuid(0, EAX) >= 7 && has(cpuid(1, ECX), FMA_XSAVE_AVX) && has(cpuid(7, EBX), AVX2)
               && has(saved_registers(), REGISTERS_OF_AVX);
    case ISA_AVX512:
        return isa_supported(ISA_AVX2) && has(cpuid(7, EBX), AVX512_F_DQ_BW_VL)
               && has(saved_registers(), REGISTERS_OF_AVX512);
    case ISA_AVX512_VNNI: return isa_supported(ISA_AVX512) && has(cpuid(7, ECX), AVX512_VNNI);
#ifdef HAVE_AMX_KERNEL
    case ISA_AMX: /* Linux lends the tiles only to a process that asks for them */
        return isa_supported(ISA_AVX512_VNNI) && has(cpuid(7, EDX), AMX_TILE_INT8)
               && !syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA);
#endif
    default: return isa == ISA_PORTABLE;
    }
}

#elif defined(HAVE_NEON_KERNEL)
#if defined(__ARM_FEATURE_DOTPROD) /* as on all Apple silicon */
#define HAS_DOT_PRODUCTS 1
#elif defined(__linux__)
#include <sys/auxv.h>
#define HAS_DOT_PRODUCTS (getauxval(AT_HWCAP) & 1 << 20) /* HWCAP_ASIMDDP */
#elif defined(_WIN32)
#include <windows.h>
#define HAS_DOT_PRODUCTS IsProcessorFeaturePresent(43) /* PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE */
#else
#define HAS_DOT_PRODUCTS 0
#endif

int isa_supported(Isa isa) {
    return isa == ISA_PORTABLE || (isa == ISA_NEON_DOT && HAS_DOT_PRODUCTS);
}

#else
int isa_supported(Isa isa) { return isa == ISA_PORTABLE; }
#endif
