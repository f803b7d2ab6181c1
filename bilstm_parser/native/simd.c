#include "simd.h"

const float tanh_limit = 8.0f;
Isa active_isa = ISA_PORTABLE;

int isa_supported(Isa isa) {
#ifdef HAVE_X86_KERNELS
    int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == ISA_AVX2) return avx2;
    int avx512 = avx2 && __builtin_cpu_supports("avx512f");
    if (isa == ISA_AVX512) return avx512;
    if (isa == ISA_AVX512_VNNI) return avx512 && __builtin_cpu_supports("avx512vnni");
#endif
    return isa == ISA_PORTABLE;
}
