#include "harness/gen/tests/generated.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

isa_config config_with(const isa *set, const char *settings) {
    char *text = copy_string(settings);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    json_t *object = json_loads(text, 0, NULL);
    isa_config config = gen_default_config(set);
    failure why;
    if (!config_apply_json(set, &config, object, &why) || !isa_resolve_config(&config, &why))
        fail_msg("%s: %s\n", settings, why.message);
    json_decref(object);
    free(text);
    return config;
}

test_case *generate(const isa *set, const char *settings, gen_options options) {
    isa_config config = config_with(set, settings);
    failure why;
    test_case *made = gen_case(set, &config, &options, &why);
    if (!made)
        fail_msg("%s: %s\n", settings, why.message);
    return made;
}

uint64_t run_on(const test_case *source, machine *model, model_visitor visitor) {
    model_outcome outcome =
        model_run(source, model, &(model_run_options){.for_hardware = true, .visitor = visitor});
    if (outcome.ending != MODEL_HALTED)
        fail_msg("%s, %s: slice %u pc %u: %s\n", source->name,
                 json_dumps(config_to_json(source->isa, &source->config), 0), outcome.slice,
                 outcome.pc, outcome.rule);
    return outcome.executed;
}

uint64_t run_legal(const test_case *source, model_visitor visitor) {
    machine *model = machine_create(source);
    uint64_t executed = run_on(source, model, visitor);
    machine_destroy(model);
    return executed;
}

size_t compressed_size(const test_case *source) {
    byte_buffer plain = {0};
    for (const case_slice *slice = source->slices; slice < source->slices + source->slice_count;
         slice++) {
        buffer_append(&plain, slice->words, slice->word_count * sizeof *slice->words);
        for (uint64_t at = 0; sparse_memory_next_page(slice->dram, &at); at += SPARSE_PAGE_BYTES)
            buffer_append(&plain, sparse_memory_view(slice->dram, at), SPARSE_PAGE_BYTES);
    }
    uLongf size = compressBound(plain.size);
    uint8_t *packed = allocate_zeroed(size, 1);
    assert_int_equal(compress(packed, &size, plain.bytes, plain.size), Z_OK);
    free(packed);
    buffer_free(&plain);
    return size;
}

bool digest_writes(void *context, const model_step *step) {
    write_digest *digest = context;
    for (size_t i = 0; i < step->effects->write_count; i++) {
        const effects_write *write = &step->effects->writes[i];
        if (digest->spaces >> write->space & 1)
            digest->checksum = crc32(digest->checksum, step->effects->data + write->offset,
                                     write->count * write->element_bytes);
    }
    return true;
}
