// The kernels of kernels.cu, line for line, for PoCL and Oclgrind.

kernel void add(global const float* a, global const float* b, global float* out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = a[i] + b[i];
}

kernel void reduce(global const float* a, global const float* b, global float* out, int n) {
    local float part[256];
    int t = get_local_id(0), i = get_global_id(0);
    part[t] = i < n ? a[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (t < step) part[t] += part[t + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = part[0];
}

kernel void matmul(global const float* a, global const float* b, global float* out, int n) {
    local float left[16][16], right[16][16];
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = get_global_id(1), col = get_global_id(0);
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[ty][tx] = a[row * n + start + tx];
        right[ty][tx] = b[(start + ty) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) sum += left[ty][k] * right[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + col] = sum;
}

kernel void stencil(global const float* a, global const float* b, global float* out, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        int i = y * n + x;
        out[i] = a[i - 1] + a[i + 1] + a[i - n] + a[i + n] - 4 * a[i];
    }
}

kernel void histogram(global const float* a, global const float* b, global int* out, int n) {
    local int bins[256];
    int t = get_local_id(0), i = get_global_id(0);
    bins[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) atomic_add(&bins[(int)a[i] * 16 + (int)b[i]], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[t], bins[t]);
}
