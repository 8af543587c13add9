#include "harness/gen/gen.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "harness/gen/generator.h"
#include "sim/support/alloc.h"

static const generator *const generators[] = {&generator_otpu, &generator_npu};

static const generator *find_generator(const isa *set, failure *why) {
    for (size_t i = 0; i < COUNT_OF(generators); i++)
        if (generators[i]->isa == (set->base ? set->base : set))
            return generators[i];
    fail(why, "there is no generator for %s", set->name);
    return NULL;
}

isa_config gen_default_config(const isa *set) {
    isa_config config = config_defaults(set);
    failure why;
    const generator *maker = find_generator(set, &why);
    for (const char *const *key = maker ? maker->optional_hardware : NULL; key && *key; key++)
        config_set(set, &config, *key, true, &why);
    return config;
}

static bool find_kernel(const generator *maker, const char *name, int *kernel, failure *why) {
    for (*kernel = 0; maker->kernel_names[*kernel]; ++*kernel)
        if (strcasecmp(maker->kernel_names[*kernel], name) == 0)
            return true;
    fail(why, "unknown workload '%s'; %s has", name, maker->isa->name);
    for (const char *const *known = maker->kernel_names; *known; known++)
        fail(why, "%s %s", why->message, *known);
    return false;
}

// In the catalog's order, so that the order of the names changes nothing.
static bin *find_holes(const test_case *target, const json_t *names, uint32_t *count) {
    if (!json_array_size(names))
        return NULL;
    json_t *wanted = json_object();
    for (size_t i = 0; i < json_array_size(names); i++)
        json_object_set_new(wanted, json_string_value(json_array_get(names, i)), json_true());
    bin_set reachable = bin_set_create(bin_catalog_for(target->isa));
    bin_set_add_reachable(&reachable, &target->config);
    bin *holes = allocate_zeroed(reachable.size, sizeof *holes);
    for (unsigned position = 0; position < reachable.size; position++) {
        bin candidate = bin_set_bin(&reachable, position);
        char name[BIN_NAME_BYTES];
        bin_name(reachable.catalog, &candidate, name);
        if (reachable.members[position] && json_object_get(wanted, name))
            holes[(*count)++] = candidate;
    }
    bin_set_free(&reachable);
    json_decref(wanted);
    return holes;
}

test_case *gen_case(const isa *set, const isa_config *config, const gen_options *options,
                    failure *why) {
    gen_job job = {.options = options,
                   .length = options->length ? options->length : GEN_DEFAULT_LENGTH,
                   .kernel = NO_KERNEL,
                   .random = {options->seed}};
    const generator *maker = find_generator(set, why);
    if (!maker || (options->kernel && !find_kernel(maker, options->kernel, &job.kernel, why)))
        return NULL;
    if (job.length > maker->longest) {
        fail(why, "the length is %" PRIu64 ", but at most %" PRIu64 " for %s", job.length,
             maker->longest, set->name);
        return NULL;
    }
    char *name = format_string("seed %" PRIu64, options->seed);
    job.target = case_create(set, config, name);
    free(name);
    bin *holes = find_holes(job.target, options->holes, &job.hole_count);
    job.holes = holes;
    bool is_made = maker->generate(&job, why);
    free(holes);
    if (is_made)
        return job.target;
    case_destroy(job.target);
    return NULL;
}
