#include "harness/fuzz/tests/samples.h"

#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <zlib.h>

#include "harness/case/case_files.h"
#include "harness/case/model_run.h"
#include "harness/events/event_log.h"
#include "harness/gen/gen.h"
#include "sim/support/unit_test.h"

test_case *sample_case(rng *random) {
    failure why;
    const isa *set = rng_percent(random, 75) ? &isa_otpu : &isa_npu;
    isa_config config = gen_default_config(set);
    if (set == &isa_otpu)
        assert_true(config_set(set, &config, "S", 1 + rng_below(random, 2), &why));
    assert_true(isa_resolve_config(&config, &why));
    gen_options options = {.seed = rng_next(random) >> 1, .length = 5 + rng_below(random, 20)};
    test_case *source = gen_case(set, &config, &options, &why);
    assert_non_null(source);
    return source;
}

typedef struct {
    const test_case *source;
    byte_buffer text;
    uint64_t cycle;
    size_t runs_begun[ISA_MAX_SLICES], host_writes_logged[ISA_MAX_SLICES];
} recorder;

static void record(recorder *log, const model_step *step, event next) {
    next.cycle = ++log->cycle;
    next.slice = (uint8_t)step->slice;
    next.index = step->index;
    event_log_append(&log->text, log->source->isa, &next);
}

static void record_host_writes(recorder *log, const model_step *step) {
    size_t *logged = &log->host_writes_logged[step->slice];
    while (*logged < step->host_writes_applied) {
        const lockstep_host_write *write =
            &log->source->slices[step->slice].host_writes[(*logged)++];
        record(log, step,
               (event){.kind = EVENT_HOST, .address = write->address, .data = &write->value});
    }
}

static void record_writes(recorder *log, const model_step *step) {
    const effects *made = step->effects;
    uint8_t unit = 0;
    for (size_t i = 0; i < made->write_count; i++)
        if (log->source->isa->spaces[made->writes[i].space].owner == OWNER_FIXED_UNIT)
            unit = log->source->isa->spaces[made->writes[i].space].fixed_unit;
    record(log, step, (event){.kind = EVENT_START, .unit = unit});
    for (size_t i = 0; i < made->write_count; i++)
        record(log, step,
               (event){.kind = EVENT_WRITE,
                       .unit = unit,
                       .space = made->writes[i].space,
                       .address = made->writes[i].address,
                       .count = made->writes[i].count,
                       .data = made->data + made->writes[i].offset});
}

static bool record_step(void *context, const model_step *step) {
    recorder *log = context;
    const instruction *done = step->instruction;
    if (log->runs_begun[step->slice] <= step->run) {
        if (step->run)
            record(log, step, (event){.kind = EVENT_RESET});
        record(log, step, (event){.kind = EVENT_BEGIN});
        log->runs_begun[step->slice] = step->run + 1;
    }
    record_host_writes(log, step);
    record(log, step, (event){.kind = EVENT_ISSUE, .pc = done->pc, .data = done->words});
    record_writes(log, step);
    record(log, step, (event){.kind = EVENT_DONE});
    if (done->role == ROLE_CHAIN || done->role == ROLE_HALT)
        record(log, step, (event){.kind = done->role == ROLE_CHAIN ? EVENT_BEGIN : EVENT_HALT});
    return true;
}

byte_buffer sample_log(const test_case *source) {
    recorder log = {.source = source};
    event_log_append_header(&log.text);
    machine *model = machine_create(source);
    model_run(source, model,
              &(model_run_options){.visitor = {.after = record_step, .context = &log}});
    machine_destroy(model);
    if (source->isa->is_streamed)
        record(&log, &(model_step){0}, (event){.kind = EVENT_HALT});
    record(&log, &(model_step){0}, (event){.kind = EVENT_END});
    return log.text;
}

test_case *sample_recording(rng *random, const char *directory, byte_buffer *log) {
    char *pattern = format_string("%s/*/events.txt.gz", directory), chunk[4096];
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    char *path = found.gl_pathv[rng_below(random, (uint32_t)found.gl_pathc)];
    gzFile file = gzopen(path, "rbe");
    for (int size; (size = gzread(file, chunk, sizeof chunk)) > 0;)
        buffer_append(log, chunk, (size_t)size);
    gzclose(file);
    test_case *source = case_read(dirname(path), (config_overrides){0}, &(failure){0});
    assert_non_null(source);
    globfree(&found);
    free(pattern);
    return source;
}
