// Usage: fp_exhaustive [STRIDE]
// Runs exp2, log2, recip and rsqrt on all 2^32 inputs, or on every STRIDE-th. It fails if the fast
// and the plain kernels differ, or if an error is over the specification's bound.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/otpu/encoding.h"
#include "sim/otpu/fp32.h"
#include "sim/otpu/kernels.h"
#include "sim/support/alloc.h"

enum { BATCH = 4096 };

// Each gives NaN where the specification fixes the result instead of approximating it.
static double exact_exp2(double x) {
    return x >= -126 && x < 128 ? exp2(x) : NAN;
}

static double exact_log2(double x) {
    return x > 0 && isfinite(x) ? log2(x) : NAN;
}

static double exact_recip(double x) {
    return x != 0 && fabs(x) < 0x1p126 ? 1 / x : NAN;
}

static double exact_rsqrt(double x) {
    return x > 0 && isfinite(x) ? 1 / sqrt(x) : NAN;
}

typedef struct {
    const char *name;
    unsigned code;
    double (*exact)(double x);
    double bound; // In ulp, to the two decimals that the specification gives.
} function;

static const function functions[] = {{"exp2", OTPU_VOP_EXP2, exact_exp2, 1.61},
                                     {"log2", OTPU_VOP_LOG2, exact_log2, 2.3},
                                     {"recip", OTPU_VOP_RECIP, exact_recip, 1.16},
                                     {"rsqrt", OTPU_VOP_RSQRT, exact_rsqrt, 1.03}};

typedef struct {
    uint64_t inputs, differences;
    double worst_error;
    uint32_t worst_input;
} findings;

// In units of the last place of the exact value's binade.
static double error_in_ulp(uint32_t result, double exact) {
    if (fp32_is_nan(result))
        return INFINITY;
    if (exact == 0)
        return result ? INFINITY : 0;
    int exponent;
    double fraction = frexp(exact, &exponent);
    return fabs((fp32_value(result) - exact) * (fraction / exact)) * 0x1p24;
}

static void check_batch(const function *tested, const uint32_t *x, size_t count, findings *found) {
    uint32_t plain[BATCH], fast[BATCH];
    plain_kernels.map(tested->code, plain, each_of(x), each_of(x), count);
    fastest_kernels()->map(tested->code, fast, each_of(x), each_of(x), count);
    found->inputs += count;
    for (size_t i = 0; i < count; i++) {
        found->differences += plain[i] != fast[i];
        double exact = tested->exact(fp32_operand(x[i]));
        double error = isnan(exact) ? 0 : error_in_ulp(plain[i], exact);
        if (error > found->worst_error) {
            found->worst_error = error;
            found->worst_input = x[i];
        }
    }
}

static bool check_function(const function *tested, uint64_t stride) {
    findings found = {0};
    for (uint64_t next = 0; next <= UINT32_MAX;) {
        uint32_t x[BATCH];
        size_t count = 0;
        for (; count < BATCH && next <= UINT32_MAX; next += stride)
            x[count++] = (uint32_t)next;
        check_batch(tested, x, count, &found);
    }
    bool is_good = !found.differences && found.worst_error < tested->bound + 0.005;
    printf("%-5s %" PRIu64 " inputs, %" PRIu64 " differ; worst error %.4f ulp at %08" PRIx32
           ", bound %.2f: %s\n",
           tested->name, found.inputs, found.differences, found.worst_error, found.worst_input,
           tested->bound, is_good ? "ok" : "FAILED");
    fflush(stdout);
    return is_good;
}

int main(int argc, char **argv) {
    uint64_t stride = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    if (!stride || stride > UINT32_MAX) {
        fputs("usage: fp_exhaustive [STRIDE]\n", stderr);
        return 2;
    }
    if (fastest_kernels() == &plain_kernels)
        puts("this CPU has no AVX2, so only the error bounds are checked");
    bool is_good = true;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        is_good &= check_function(&functions[i], stride);
    return !is_good;
}
