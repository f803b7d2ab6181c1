#define _DEFAULT_SOURCE /* for syscall */
#include "simd.h"

const float tanh_limit = 8.0f, rough_tanh_limit = 5.0f;
Isa active_isa = ISA_PORTABLE;

#ifdef HAVE_AMX_KERNEL
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TILE_AND_INT8_BITS (3u << 24)
#define REQUEST_PERMISSION 0x1023
#define TILE_DATA 18

/* Linux lends the tiles only to a process that asks for them. */
static int amx_granted(void) {
    unsigned a, b, c, d;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || ~d & TILE_AND_INT8_BITS) return 0;
    return !syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA);
}
#endif

int isa_supported(Isa isa) {
#ifdef HAVE_X86_KERNELS
    int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == ISA_AVX2) return avx2;
    int avx512 = avx2 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (isa == ISA_AVX512) return avx512;
    if (isa == ISA_AVX512_VNNI) return avx512 && __builtin_cpu_supports("avx512vnni");
#endif
#ifdef HAVE_AMX_KERNEL
    if (isa == ISA_AMX) return isa_supported(ISA_AVX512_VNNI) && amx_granted();
#endif
    return isa == ISA_PORTABLE;
}
