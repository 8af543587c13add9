#include <glob.h>
#include <string.h>

#include "harness/result/run_result.h"
#include "harness/support/files.h"
#include "harness/trace/envelope.h"
#include "sim/support/unit_test.h"

// The result exactly as the file holds it.
static json_t *stored_result(const char *path) {
    byte_buffer file = {0}, text = {0};
    envelope in;
    failure why;
    uint32_t size;
    assert_true(file_read(path, ENVELOPE_MOST_BYTES, &file, &why));
    assert_true(envelope_open(&in, &file, &why));
    assert_true(envelope_take(&in, &size, sizeof size, &why));
    assert_true(envelope_take(&in, buffer_extend(&text, size), size, &why));
    json_t *description = json_loadb((char *)text.bytes, text.size, 0, NULL);
    json_t *result = json_incref(json_object_get(description, "result"));
    json_decref(description);
    envelope_close(&in);
    buffer_free(&text);
    buffer_free(&file);
    return result;
}

static void assert_kept(json_t *stored, const char *path) {
    failure why;
    run_result *result = result_from_json(stored, &why);
    if (!result)
        fail_msg("%s: %s\n", path, why.message);
    json_t *written = result_into_json(result), *value;
    const char *key;
    json_object_foreach(stored, key, value) {
        if (!json_equal(value, json_object_get(written, key)))
            fail_msg("%s: \"%s\" changed\n", path, key);
    }
    json_decref(written);
}

static void keeps_every_field_of_the_corpus(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob("traces/*.trace", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        json_t *stored = stored_result(found.gl_pathv[i]);
        json_object_set_new(stored, "from_a_later_release", json_pack("[i]", 1));
        assert_kept(stored, found.gl_pathv[i]);
        json_decref(stored);
    }
    globfree(&found);
}

static void names_what_is_malformed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[]", "not an object"},
        {"{}", "\"verdict\""},
        {"{\"verdict\": \"passed\"}", "\"verdict\""},
        {"{\"verdict\": \"pass\", \"retired\": \"3\"}", "\"retired\""},
        {"{\"verdict\": \"pass\", \"unseen\": [\"acc\", 3]}", "\"unseen\""},
        {"{\"verdict\": \"diverged\"}", "disagree"},
        {"{\"verdict\": \"diverged\", \"divergence\": {\"kind\": \"hang\"}}", "no signature"},
        {"{\"verdict\": \"diverged\", \"divergence\": {\"kind\": \"value\", \"actual\": \"7\"}}",
         "in \"divergence\": \"actual\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *object = json_loads(cases[i][0], 0, NULL);
        failure why;
        assert_null(result_from_json(object, &why));
        assert_non_null(strstr(why.message, cases[i][1]));
        json_decref(object);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_every_field_of_the_corpus),
                                       cmocka_unit_test(names_what_is_malformed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
