// Each kernel's result on the model, against its textbook formula in double precision.
#include "harness/isa/otpu/gen/kernels.h"

#include <math.h>
#include <stdlib.h>

#include "harness/gen/tests/generated.h"
#include "harness/isa/npu/gen/builder.h"

enum { MOST_VALUES = 3 * 128 * 128, MOST_TENSORS = 12, TOKENS = KERNEL_TOKENS };

// Reads a kernel's tensors in order.
typedef struct {
    const sparse_memory *dram;
    uint64_t next;
    size_t block, count;
    double tensors[MOST_TENSORS][MOST_VALUES];
} reader;

static const double *read_values(reader *self, size_t count, size_t bytes) {
    double *values = self->tensors[self->count++];
    for (size_t i = 0; i < count; i++) {
        union {
            float real;
            int8_t integer;
        } element;
        sparse_memory_read(self->dram, self->next + i * bytes, &element, bytes);
        values[i] = bytes == 1 ? (double)element.integer : element.real;
    }
    self->next = round_up(self->next + count * bytes, self->block);
    return values;
}

static const double *floats(reader *self, size_t count) {
    return read_values(self, count, sizeof(float));
}

typedef struct {
    const double *bytes, *scales;
} matrix;

static matrix read_matrix(reader *self, size_t rows, size_t columns) {
    const double *bytes = read_values(self, rows * columns, 1);
    return (matrix){bytes, floats(self, rows)};
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double row_dot(matrix weights, size_t row, const double *x, size_t columns) {
    return weights.scales[row] * dot(weights.bytes + row * columns, x, columns);
}

// Each fills `expected` and returns how many values that is.
typedef size_t reference(reader *in, double *expected);

static size_t rmsnorm(reader *in, double *expected) {
    const size_t width = KERNEL_WIDTH;
    const double *x = floats(in, TOKENS * width), *gain = floats(in, width);
    for (size_t i = 0; i < TOKENS * width; i++) {
        const double *row = x + i - i % width;
        expected[i] = x[i] / sqrt(dot(row, row, width) / KERNEL_WIDTH + 1e-6) * gain[i % width];
    }
    return TOKENS * width;
}

static size_t softmax(reader *in, double *expected) {
    const size_t width = KERNEL_WIDTH;
    const double *x = floats(in, TOKENS * width);
    double sums[TOKENS] = {0};
    for (size_t i = 0; i < TOKENS * width; i++)
        sums[i / width] += exp(x[i]);
    for (size_t i = 0; i < TOKENS * width; i++)
        expected[i] = exp(x[i]) / sums[i / width];
    return TOKENS * width;
}

static size_t mlp(reader *in, double *expected) {
    size_t width = in->block, hidden = 2 * width;
    const double *x = floats(in, TOKENS * width);
    matrix gate = read_matrix(in, hidden, width), up = read_matrix(in, hidden, width);
    matrix down = read_matrix(in, width, hidden);
    for (size_t token = 0; token < TOKENS; token++, x += width) {
        double units[256];
        for (size_t unit = 0; unit < hidden; unit++) {
            double gated = row_dot(gate, unit, x, width);
            units[unit] = gated / (1 + exp(-gated)) * row_dot(up, unit, x, width);
        }
        for (size_t i = 0; i < width; i++)
            expected[token * width + i] = row_dot(down, i, units, hidden);
    }
    return TOKENS * width;
}

static size_t attention(reader *in, double *expected) {
    size_t size = in->block, key_count = KERNEL_KEY_TILES * size;
    const double *queries = floats(in, TOKENS * size);
    matrix keys = read_matrix(in, key_count, size), values = read_matrix(in, key_count, size);
    for (size_t i = 0; i < TOKENS * size; i++) {
        double weighted = 0, total = 0;
        for (size_t key = 0; key < key_count; key++) {
            double weight = exp(row_dot(keys, key, queries + i - i % size, size));
            size_t transposed = (key - key % size + i % size) * size + key % size;
            weighted += weight * values.scales[key] * values.bytes[transposed];
            total += weight;
        }
        expected[i] = weighted / total;
    }
    return TOKENS * size;
}

static size_t deltanet(reader *in, double *expected) {
    const size_t rows = KERNEL_STATE_ROWS, columns = STATE_COLUMN_UNIT;
    const double *state = floats(in, rows * columns), *query = floats(in, columns);
    const double *key = floats(in, columns), *value = floats(in, rows);
    double decay = *floats(in, 1), beta = *floats(in, 1);
    for (size_t row = 0; row < rows; row++, state += columns) {
        double delta = beta * (value[row] - decay * dot(state, key, columns));
        expected[row] = decay * dot(state, query, columns) + delta * dot(key, query, columns);
    }
    return rows;
}

// The length of the error over that of the result.
static double relative_error(const test_case *made, const machine *model, unsigned slice,
                             reference *compute) {
    reader *in = allocate_zeroed(1, sizeof *in);
    in->dram = made->slices[slice].dram;
    in->block = config_get(&isa_otpu, &made->config, "D", 0);
    double expected[TOKENS * 128], squared_error = 0;
    size_t count = compute(in, expected);
    in->dram = machine_dram(model, slice);
    const double *actual = floats(in, count);
    for (size_t i = 0; i < count; i++)
        squared_error += pow(actual[i] - expected[i], 2);
    free(in);
    return sqrt(squared_error / dot(expected, expected, count));
}

static void openTPU_kernels_match_their_formulas(void **state) {
    (void)state;
    // The two that quantize their activations to 8 bits are that much less exact.
    static const struct {
        const char *name;
        reference *compute;
        double tolerance;
    } kernels[] = {{"rmsnorm", rmsnorm, 1e-6},
                   {"softmax", softmax, 2e-6},
                   {"mlp", mlp, 0.02},
                   {"attention", attention, 0.04},
                   {"deltanet", deltanet, 1e-6}};
    static const char *const settings[] = {"{}", "{'S': 2, 'D': 128, 'DSTEP': false}"};
    for (size_t i = 0; i < 2 * COUNT_OF(kernels); i++) {
        test_case *made =
            generate(&isa_otpu, settings[i % 2], (gen_options){i, .workload = kernels[i / 2].name});
        machine *model = machine_create(made);
        run_on(made, model, (model_visitor){0});
        for (unsigned slice = 0; slice < made->slice_count; slice++) {
            double error = relative_error(made, model, slice, kernels[i / 2].compute);
            if (!(error < kernels[i / 2].tolerance))
                fail_msg("%s on %s is off by %g\n", kernels[i / 2].name, settings[i % 2], error);
        }
        machine_destroy(model);
        case_destroy(made);
    }
}

// The operands in the order that they are loaded, whatever bank they go to.
typedef struct {
    double weights[NPU_LANES][2 * NPU_LANES], inputs[GEMM_COLUMNS][2 * NPU_LANES];
    size_t weight_count, input_count, columns_checked;
    unsigned precision;
} gemm;

static bool check_gemm(void *context, const model_step *step) {
    gemm *self = context;
    uint32_t word = step->instruction->words[0];
    double data = npu_data(word, self->precision);
    if (npu_command(word) == NPU_SET_PREC)
        self->precision = npu_precision(word);
    if (npu_command(word) == NPU_LOAD_W)
        self->weights[npu_row(word)][self->weight_count++ / 256 * NPU_LANES + npu_column(word)] =
            data;
    if (npu_command(word) == NPU_LOAD_A)
        self->inputs[self->columns_checked][self->input_count++ % 32] = data;
    if (npu_command(word) != NPU_COMPUTE_ACC)
        return true;
    for (unsigned row = 0; row < NPU_LANES; row++) {
        uint64_t bits = 0;
        machine_read(step->model, 0, LOCKSTEP_NPU_ACC, row, 1, &bits);
        assert_int_equal((int64_t)(bits << 16) >> 16,
                         (int64_t)dot(self->weights[row], self->inputs[self->columns_checked], 32));
    }
    self->columns_checked++;
    return true;
}

static void the_NPU_GEMM_is_the_matrix_product(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        test_case *made =
            generate(&isa_npu, "{}", (gen_options){seed, .portable = seed % 2, .workload = "gemm"});
        gemm product = {0};
        run_legal(made, (model_visitor){.after = check_gemm, .context = &product});
        assert_int_equal(product.columns_checked, GEMM_COLUMNS);
        case_destroy(made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(openTPU_kernels_match_their_formulas),
                                       cmocka_unit_test(the_NPU_GEMM_is_the_matrix_product)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
