#include "harness/events/event_log.h"

#include "harness/support/tests/scratch.h"

#define HEADER "# lockstep events 1\n"

static const char every_kind[] =
    HEADER "0 1 observe 8 reg tmem\n"
           "4 0 begin\n"
           "4 0 load tmem 7 00000001 00000002\n"
           "5 1 issue 3 2 00000010 00000001 00000002 00000003 00000004 00000005 00000006 ffffffff\n"
           "6 0 start 3 4\n"
           "7 0 reg 3 15 deadbeef\n"
           "7 0 tmem 3 4100 3f800000 80000000\n"
           "7 0 dram 2 4294967295 00ff10\n"
           "7 0 act 1 64 c43e\n"
           "7 0 scale 1 2 3eb6fb6f 05040500\n"
           "7 0 acc 2 1640 -72072\n"
           "7 0 matched act 1 64 4000\n"
           "8 0 done 3\n"
           "8 0 host 64512 2998f09c\n"
           "8 0 stored scale 1 2 3eb6fb6f 05040501\n"
           "9 0 stall\n"
           "9 0 reset\n"
           "9 0 error\n"
           "9 0 error \"a \"rule\"\"\n"
           "9 0 halt\n"
           "9 0 end \"it died\"\n";

typedef struct {
    const isa *set;
    byte_buffer text;
    event last;
    uint64_t last_value;
} echo;

static bool echo_event(void *context, const event *next) {
    echo *out = context;
    event_log_append(&out->text, out->set, next);
    out->last = *next;
    if (next->kind == EVENT_WRITE)
        memcpy(&out->last_value, next->data, out->set->spaces[next->space].element_bytes);
    return true;
}

// The caller frees the text, which ends in a NUL. It is NULL for a malformed log.
static echo read_back(const char *path, const isa *set, failure *why) {
    echo out = {.set = set};
    event_log_append_header(&out.text);
    if (event_log_read(path, set, 2, echo_event, &out, why))
        buffer_append(&out.text, "", 1);
    else
        buffer_free(&out.text);
    return out;
}

static echo assert_reads_as(const char *text, const isa *set, const char *expected) {
    failure why;
    put_text("log", text);
    echo out = read_back("log", set, &why);
    assert_string_equal(out.text.bytes ? (char *)out.text.bytes : why.message, expected);
    buffer_free(&out.text);
    return out;
}

static void round_trips_every_kind(void **state) {
    (void)state;
    assert_reads_as(every_kind, &isa_otpu, every_kind);
    static const char npu[] = HEADER "1 0 issue 0 0 0000006b\n2 0 weight 256 0001 ffff\n"
                                     "2 0 acc 15 -5\n2 0 result 0 00000001\n3 0 end\n";
    assert_reads_as(npu, &isa_npu, npu);
}

static void gives_fields_their_meaning(void **state) {
    (void)state;
    static const char scale[] = HEADER "7 1 scale 1 2 3eb6fb6f 01020304\n",
                      accumulator[] = HEADER "7 1 acc 2 1640 -3\n";
    echo out = assert_reads_as(scale, &isa_otpu, scale);
    assert_int_equal(out.last.address, effects_address(1, 2));
    assert_int_equal(out.last.unit, 2);
    assert_int_equal(out.last_value, 0x040302013eb6fb6f);
    out = assert_reads_as(accumulator, &isa_otpu, accumulator);
    assert_int_equal(out.last.unit, 1);
    assert_int_equal(out.last_value, -3);
}

static void accepts_an_edited_log(void **state) {
    (void)state;
    assert_reads_as(
        "\xef\xbb\xbf# lockstep events 1\r\n\r\n# note\r\n 1\t0  TMEM 0 1 AB \r\n2 0 end",
        &isa_otpu, HEADER "1 0 tmem 0 1 000000ab\n2 0 end\n");
}

static void names_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "log: the event log is empty"},
        {"4 0 begin\n", "log:1: not an event log"},
        {"# lockstep events 2\n", "has version 2"},
        {HEADER "5 0 begin\n4 0 halt\n", "log:3: cycle 4 follows cycle 5"},
        {HEADER "5 0 end\n5", "log:3: there is text after 'end'"},
        {HEADER "5 2 begin\n", "the slice is '2'"},
        {HEADER "-5 0 begin\n", "the cycle is '-5'"},
        {HEADER "5 0 bgein\n", "no event 'bgein'"},
        {HEADER "5 0 halt now\n", "unexpected 'now'"},
        {HEADER "5 0 end now\n", "unexpected 'now'"},
        {HEADER "5 0 start 1 5\n", "the unit is '5'"},
        {HEADER "5 0 done 18446744073709551616\n", "the index is"},
        {HEADER "5 0 issue 0 0 1 2 3\n", "has 3 words, but otpu needs 8"},
        {HEADER "5 0 tmem 0 0\n", "the value is missing"},
        {HEADER "5 0 tmem 0 0 123456789\n", "up to 8 digits"},
        {HEADER "5 0 reg 0 1 1 2\n", "unexpected '2'"},
        {HEADER "5 0 dram 0 0 abc\n", "two hex digits each"},
        {HEADER "5 0 scale 0 0 1 0102\n", "four offsets"},
        {HEADER "5 0 acc 0 0 -\n", "the value is missing"},
        {HEADER "5 0 load cache 0 0\n", "no space 'cache'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        failure why;
        put_text("log", cases[i][0]);
        assert_null(read_back("log", &isa_otpu, &why).text.bytes);
        assert_message(&why, cases[i][1]);
    }
}

static void refuses_endless_padding(void **state) {
    (void)state;
    enum { PADDING = 2 << 20 };
    byte_buffer text = {0};
    failure why;
    event_log_append_header(&text);
    memset(buffer_extend(&text, PADDING), '\n', PADDING);
    assert_false(event_log_parse("log", &text, &isa_otpu, 1, echo_event, NULL, &why));
    assert_message(&why, "past the limit");
    buffer_free(&text);
}

static bool write_event(void *writer, const event *next) {
    event_log_write(writer, next);
    return true;
}

static byte_buffer written_as(const char *path) {
    failure why;
    byte_buffer file = {0};
    put_text("source", every_kind);
    event_log_writer *writer = event_log_open(path, &isa_otpu, &why);
    assert_true(event_log_read("source", &isa_otpu, 2, write_event, writer, &why));
    assert_true(event_log_close(writer, &why));
    assert_true(file_read(path, SIZE_MAX, &file, &why));
    return file;
}

// Only whole lines come out, and no `end`.
static void assert_cut_off(const byte_buffer *file, size_t size) {
    put_bytes("cut", file->bytes, size);
    echo out = read_back("cut", &isa_otpu, &(failure){0});
    assert_non_null(out.text.bytes);
    assert_memory_equal(out.text.bytes, every_kind, out.text.size - 1);
    assert_int_not_equal(out.last.kind, EVENT_END);
    buffer_free(&out.text);
}

static void a_cut_log_is_only_cut_off(void **state) {
    (void)state;
    byte_buffer plain = written_as("log"), zipped = written_as("log.gz");
    assert_string_equal(plain.bytes, every_kind);
    for (size_t size = strlen(HEADER); size < plain.size - strlen("d \"it died\"\n"); size++)
        assert_cut_off(&plain, size);
    for (size_t size = 2; size < zipped.size; size++)
        assert_cut_off(&zipped, size);
    buffer_free(&plain);
    buffer_free(&zipped);
}

static void a_damaged_gzip_is_an_error(void **state) {
    (void)state;
    failure why;
    byte_buffer zipped = written_as("log.gz");
    echo out = read_back("log.gz", &isa_otpu, &why);
    assert_string_equal(out.text.bytes, every_kind);
    zipped.bytes[zipped.size - 6] ^= 1;
    put_bytes("log.gz", zipped.bytes, zipped.size);
    assert_null(read_back("log.gz", &isa_otpu, &why).text.bytes);
    assert_message(&why, "damaged");
    buffer_free(&out.text);
    buffer_free(&zipped);
}

static void reports_a_full_disk(void **state) {
    (void)state;
    failure why;
    assert_false(event_log_close(event_log_open("/dev/full", &isa_otpu, &why), &why));
    assert_message(&why, "No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(round_trips_every_kind),     SCRATCH_TEST(gives_fields_their_meaning),
        SCRATCH_TEST(accepts_an_edited_log),      SCRATCH_TEST(names_line_and_cause),
        SCRATCH_TEST(refuses_endless_padding),    SCRATCH_TEST(a_cut_log_is_only_cut_off),
        SCRATCH_TEST(a_damaged_gzip_is_an_error), SCRATCH_TEST(reports_a_full_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
