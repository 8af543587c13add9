#include "harness/trace/trace.h"

#include "harness/support/tests/scratch.h"
#include "harness/trace/envelope.h"

enum { VERSION_AT = 8, SIZE_AT = 12, FAR_ADDRESS = 0xff000 };

static trace sample(void) {
    static const uint32_t words[16] = {2, 7, [8] = 1};
    isa_config config = config_defaults(&isa_otpu);
    assert_true(isa_resolve_config(&config, &(failure){0}));
    trace made = {.source = case_create(&isa_otpu, &config, "seed 7"),
                  .result = result_new(VERDICT_INCOMPLETE, NULL),
                  .inputs = json_pack("{s:i}", "hang_cycles", 5)};
    case_append_words(made.source, 0, words, COUNT_OF(words));
    case_add_run(made.source)->arguments[1] = 3;
    case_add_host_write(made.source, 0, (lockstep_host_write){1, 4, 5});
    sparse_memory_write(made.source->slices[0].dram, FAR_ADDRESS, "data", 4);
    buffer_print(&made.window, "# lockstep events 1\n");
    return made;
}

static byte_buffer file_of(trace made) {
    failure why;
    byte_buffer file = {0};
    assert_true(trace_write(&made, "made", &why));
    assert_true(file_read("made", SIZE_MAX, &file, &why));
    trace_free(&made);
    return file;
}

static void assert_refused(const byte_buffer *file, size_t size, const char *cause) {
    failure why;
    trace read;
    put_bytes("bad.trace", file->bytes, size);
    assert_false(trace_read("bad.trace", &read, &why));
    assert_message(&why, "bad.trace: ");
    assert_message(&why, cause);
}

static void assert_resealed_is_refused(byte_buffer file, const char *cause) {
    size_t size = file.size - sizeof(uint32_t);
    memcpy(file.bytes + size, &(uint32_t){(uint32_t)crc32_z(0, file.bytes, size)},
           sizeof(uint32_t));
    assert_refused(&file, file.size, cause);
    buffer_free(&file);
}

static void round_trips(void **state) {
    (void)state;
    failure why;
    trace made = sample(), read = {0};
    assert_true(trace_write(&made, "made", &why));
    assert_true(trace_read("made", &read, &why));
    const case_slice *slice = &read.source->slices[0];
    assert_string_equal(read.source->name, "seed 7");
    assert_true(read.result->verdict == made.result->verdict &&
                json_equal(read.inputs, made.inputs));
    assert_int_equal(read.window.size, made.window.size);
    assert_memory_equal(read.window.bytes, made.window.bytes, made.window.size);
    assert_int_equal(read.source->run_count, 2);
    assert_memory_equal(read.source->runs, made.source->runs, 2 * sizeof(case_run));
    assert_int_equal(slice->word_count, 16);
    assert_memory_equal(slice->words, made.source->slices[0].words, 16 * sizeof(uint32_t));
    assert_int_equal(slice->host_writes[0].value, 5);
    assert_memory_equal(sparse_memory_view(slice->dram, FAR_ADDRESS), "data", 5);
    trace_free(&made);
    trace_free(&read);
}

static void notices_any_damaged_byte_or_truncation(void **state) {
    (void)state;
    byte_buffer file = file_of(sample());
    for (size_t at = 0; at < file.size; at++) {
        assert_refused(&file, at, at ? "truncated" : "empty");
        file.bytes[at] ^= 0x10;
        assert_refused(&file, file.size, "damaged");
        file.bytes[at] ^= 0x10;
    }
    buffer_free(&file);
}

static void believes_no_header(void **state) {
    (void)state;
    byte_buffer file = file_of(sample());
    file.bytes[VERSION_AT] = 3;
    assert_resealed_is_refused(file,
                               "version 3, but this lockstep reads up to version 2; it is from");
    file = file_of(sample());
    file.bytes[SIZE_AT + 4] = 1;
    assert_resealed_is_refused(file, "past the limit");
    file = file_of(sample());
    file.bytes[SIZE_AT + 2] = 1;
    assert_resealed_is_refused(file, "does not end where it should");
    file = file_of(sample());
    file.bytes[SIZE_AT + 1] = 0;
    assert_resealed_is_refused(file, "ends early");
}

static void validates_the_case_inside(void **state) {
    (void)state;
    trace made = sample();
    sparse_memory_write(made.source->slices[0].dram, 1 << 20, "x", 1);
    assert_resealed_is_refused(file_of(made), "outside DRAM");
    made = sample();
    made.source->slices[0].host_writes[0].address = 2;
    assert_resealed_is_refused(file_of(made), "not to a word of DRAM");
    made = sample();
    made.source->slices[0].word_count--;
    assert_resealed_is_refused(file_of(made), "within an instruction");
    made = sample();
    made.result->verdict = VERDICT_DIVERGED;
    made.result->divergence = divergence_new(DIVERGENCE_HANG, 1);
    made.result->divergence->signature = copy_string("1:hang:-:-");
    assert_resealed_is_refused(file_of(made), "a slice that the case lacks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(round_trips),
        SCRATCH_TEST(notices_any_damaged_byte_or_truncation),
        SCRATCH_TEST(believes_no_header),
        SCRATCH_TEST(validates_the_case_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
