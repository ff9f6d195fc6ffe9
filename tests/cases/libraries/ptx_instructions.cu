// Each translated instruction on awkward operands, as a checksum a line.
#include <cstdio>

typedef unsigned long long u64;
__device__ unsigned words[] = {0, 1, 7, 31, 32, 33, 260, 0x8000, 0x7fffffff, 0x80000000, 0xdeadbeef, 0xffffffff};
__device__ float reals[] = {0, -0.5f, 1e-40f, 0.1f, 1.5f, 2.5f, -3.75f, 7, 65520, 3e9f, -1e20f, 1e-3f};

// %0 is a 32-bit result and %1 a 64-bit one; %2 to %4 are words, %5 and %6 are 64 bits, and %7 to %9 are floats.
#define SHOW(text)                                                                                                     \
    {                                                                                                                  \
        u64 sum = 0;                                                                                                   \
        for (int i = 0; i < 12 * 12 * 12; ++i) {                                                                       \
            const int x = i % 12, y = i / 12 % 12, z = i / 144;                                                        \
            unsigned narrow = 0;                                                                                       \
            u64 wide = 0;                                                                                              \
            asm("{ .reg .pred p, q; .reg .b32 t; .reg .b16 h; .reg .f64 d; " text " }"                                 \
                : "+r"(narrow), "+l"(wide)                                                                             \
                : "r"(words[x]), "r"(words[y]), "r"(words[z]), "l"(u64(words[x]) << 32 | words[z]),                    \
                  "l"(u64(words[y]) * words[z]), "f"(reals[x]), "f"(reals[y]), "f"(reals[z]));                         \
            sum = (sum ^ sum >> 29) * 1000003 + narrow + wide;                                                         \
        }                                                                                                              \
        printf("%016llx %s\n", sum, text);                                                                             \
    }

__global__ void integers() {
    SHOW("sub.s32 t, %2, %3; abs.s32 t, t; neg.s32 %0, t; add.u64 %1, %5, %6;")
    SHOW("mul.hi.s32 %0, %2, %3; mul.hi.u64 %1, %5, %6;")
    SHOW("mad.lo.u32 %0, %2, %3, %4; mad.wide.s32 %1, %2, %3, %5;")
    SHOW("min.s32 %0, %2, %3; max.u64 %1, %5, %6;")
    SHOW("div.s32 %0, %2, -7; rem.u64 %1, %5, 1000;")
    SHOW("shl.b32 %0, %2, %3; shr.s64 %1, %5, %3;")
    SHOW("shr.u32 %0, %2, %3; brev.b64 %1, %5;")
    SHOW("popc.b64 %0, %5; clz.b32 t, %3; cnot.b32 t, t; xor.b32 %0, %0, t;")
    SHOW("bfind.s32 %0, %2;")
    SHOW("bfind.shiftamt.u64 %0, %6;")
    SHOW("bfe.u32 %0, %2, %3, %4;")
    SHOW("bfe.s32 %0, %2, %3, %4;")
    SHOW("and.b32 t, %3, 63; bfe.s64 %1, %5, t, 9;")
    SHOW("bfi.b32 %0, %2, 0x12345678, %3, %4;")
    SHOW("bmsk.clamp.b32 %0, %2, %3;")
    SHOW("bmsk.wrap.b32 %0, %2, %3;")
    SHOW("shf.l.wrap.b32 %0, %2, %3, %4;")
    SHOW("shf.r.clamp.b32 %0, %2, %3, %4;")
    SHOW("prmt.b32 %0, %2, %3, %4;")
    SHOW("lop3.b32 %0, %2, %3, %4, 0x1a;")
    SHOW("mov.b64 {t, %0}, %5; mov.b64 %1, {%0, t};")
    SHOW("cvt.s8.s32 %0, %2; cvt.u16.u32 h, %3; cvt.s64.s16 %1, h;")
    SHOW("setp.lt.s32 p, %2, %3; setp.hs.xor.u32 p|q, %3, %4, !p; selp.b32 %0, %2, 5, p; @!q not.b64 %1, %5;")
}

__global__ void floats() {
    SHOW("fma.rn.f32 %0, %7, %8, %9;")
    SHOW("mul.rn.f32 t, %7, %8; add.rn.f32 %0, t, %9;")
    SHOW("add.ftz.f32 %0, %7, %8;")
    SHOW("sub.sat.f32 %0, %7, %8;")
    SHOW("div.rn.f32 t, %7, 0f40400000; max.f32 %0, t, -1.5;")
    SHOW("abs.f32 t, %7; sqrt.rn.f32 %0, t; cvt.f64.f32 d, %8; mul.f64 %1, d, 0.1;")
    SHOW("cvt.rni.s32.f32 %0, %7; cvt.rmi.u64.f32 %1, %8;")
    SHOW("cvt.rpi.f32.f32 %0, %7; cvt.rn.f64.s64 %1, %5;")
    SHOW("cvt.rn.f16.f32 h, %7; cvt.f32.f16 %0, h;")
    SHOW("setp.geu.f32 p, %7, %8; selp.u32 %0, 1, 0, p;")
}

__global__ void together(int4* data, int* total) {
    __shared__ int shared[32];
    int lane, a, b, c, d, got, was_inside;
    asm("mov.u32 %0, %%tid.x;" : "=r"(lane));
    const unsigned start = __cvta_generic_to_shared(shared);
    asm volatile("st.global.v4.s32 [%0], {%1, 2, 3, %1};" ::"l"(data + lane), "r"(lane) : "memory");
    asm volatile("st.shared.s32 [%0], %1; bar.sync 0;" ::"r"(start + 4 * lane), "r"(lane * lane) : "memory");
    asm volatile("ld.global.v4.s32 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(data + 31 - lane));
    asm volatile("ld.shared.s32 %0, [%1+124];" : "=r"(got) : "r"(start - 4 * lane));
    asm volatile("{ .reg .pred p; shfl.sync.down.b32 %0|p, %0, 3, 0x181f, -1; vote.sync.ballot.b32 %1, p, -1; }"
                 : "+r"(got), "=r"(was_inside));
    asm volatile("red.release.gpu.global.add.s32 [%0], %1;" ::"l"(total), "r"(a + b + c + d) : "memory");
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 4; @p exit; }" ::"r"(lane));
    printf("%d %x %d%d%d\n", got, was_inside, __isShared(shared + 1), __isGlobal(shared), __isGlobal(total));
}

int main() {
    int4* data;
    int* total;
    cudaMalloc(&data, 32 * sizeof(int4));
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    integers<<<1, 1>>>();
    floats<<<1, 1>>>();
    together<<<1, 32>>>(data, total);
    cudaDeviceSynchronize();
    printf("%d\n", *total);
}
