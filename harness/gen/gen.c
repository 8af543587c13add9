#include "harness/gen/gen.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "harness/case/model_run.h"
#include "harness/coverage/bins.h"
#include "harness/gen/table_program.h"
#include "harness/isa/guard.h"
#include "harness/isa/table.h"
#include "sim/support/alloc.h"

enum { DEFAULT_LONGEST = 10000000, MOST_ATTEMPTS = 30, TRIED_STEPS = 100000 };

static bool has_added_forms(const isa *set) {
    for (unsigned i = 0; i < set->form_count; i++)
        if (form_is_added(set, &set->forms[i]))
            return true;
    return false;
}

bool gen_is_possible(const isa *set) {
    return set->public.generator || has_added_forms(set);
}

const char *gen_profile_name(const isa *set, uint64_t seed) {
    const lockstep_generator *maker = set->public.generator;
    return !maker ? table_program_profile(seed) : maker->profile ? maker->profile(seed) : NULL;
}

isa_config gen_default_config(const isa *set) {
    isa_config config = config_defaults(set);
    const lockstep_generator *maker = set->public.generator;
    failure why;
    for (const char *const *key = maker ? maker->optional_hardware : NULL; key && *key; key++)
        config_set(set, &config, *key, true, &why);
    return config;
}

static bool find_workload(const isa *set, const char *name, int *workload, failure *why) {
    const char *const *names = set->public.generator ? set->public.generator->workloads : NULL;
    for (*workload = 0; names && names[*workload]; ++*workload)
        if (strcasecmp(names[*workload], name) == 0)
            return true;
    fail(why, "unknown workload '%s'; %s has%s", name, set->name, names ? "" : " none");
    for (; names && *names; names++)
        fail(why, "%s %s", why->message, *names);
    return false;
}

typedef struct {
    lockstep_generation *job;
    const bin_catalog *catalog;
    json_t *wanted;
    lockstep_bin *holes;
} hole_finder;

static void consider_hole(void *context, size_t position, const char *group, const char *name) {
    (void)group;
    hole_finder *self = context;
    if (!json_object_get(self->wanted, name))
        return;
    lockstep_bin bin = bin_at_position(self->catalog, self->job->scope.config, (unsigned)position);
    if (bin_is_reachable(self->catalog, &self->job->scope, &bin)) {
        self->holes[self->job->hole_count++] = bin;
        json_object_del(self->wanted, name);
    }
}

// In the catalog's order, so that the order of the names changes nothing.
static lockstep_bin *find_holes(lockstep_generation *job, const json_t *names) {
    if (!json_array_size(names))
        return NULL;
    hole_finder self = {job, bin_catalog_for(isa_of(job->scope.config)), json_object(),
                        allocate_zeroed(json_array_size(names), sizeof(lockstep_bin))};
    for (size_t i = 0; i < json_array_size(names); i++)
        json_object_set_new(self.wanted, json_string_value(json_array_get(names, i)), json_true());
    outline_visit(self.catalog->outline, self.catalog->size, consider_hole, &self);
    json_decref(self.wanted);
    return self.holes;
}

typedef struct {
    const lockstep_generation *job;
    const char *problem;
} generator_call;

static void call_generator(void *context) {
    generator_call *call = context;
    call->problem = call->job->scope.config->isa->generator->generate(call->job);
}

static bool run_generator(const lockstep_generation *job, failure *why) {
    generator_call call = {job, NULL};
    return guard_call(job->target->isa, call_generator, &call, why) &&
           (!call.problem || fail(why, "%s", call.problem));
}

static bool fill_case(const lockstep_generation *job, failure *why) {
    const isa *set = job->target->isa;
    if (!set->public.generator)
        return table_program_generate(job, why);
    if (!set->is_streamed || !has_added_forms(set))
        return run_generator(job, why);
    lockstep_generation plain = *job;
    plain.target = case_create(set, job->scope.config, "");
    bool is_made = run_generator(&plain, why) && table_program_mix_in(job, plain.target, why);
    case_destroy(plain.target);
    return is_made;
}

// Nothing but the model knows what makes an added form legal, and it has not tried these yet.
static bool may_be_illegal(const isa *set) {
    return !set->is_streamed && has_added_forms(set) && (set->public.generator || set->own->fetch);
}

static model_ending try_case(const test_case *made, failure *why) {
    model_outcome outcome = model_run(
        made, NULL, &(model_run_options){.step_limit = TRIED_STEPS, .for_hardware = true});
    if (outcome.ending == MODEL_FAILED)
        fail(why, "%s", outcome.rule);
    else if (outcome.ending >= MODEL_FAULTED)
        fail(why,
             "%d programs with the forms that %s adds were all illegal; the last: %s. Narrow their "
             "operands' ranges",
             MOST_ATTEMPTS, made->isa->reference, outcome.rule);
    return outcome.ending;
}

static test_case *make_legal_case(lockstep_generation job, failure *why) {
    const isa *set = isa_of(job.scope.config);
    char *name = format_string("seed %" PRIu64, job.seed);
    model_ending ending = MODEL_FAULTED;
    for (int attempt = 0;
         attempt < MOST_ATTEMPTS && ending >= MODEL_FAULTED && ending != MODEL_FAILED; attempt++) {
        case_destroy(job.target);
        job.target = case_create(set, job.scope.config, name);
        ending = !fill_case(&job, why) ? MODEL_FAILED
                 : may_be_illegal(set) ? try_case(job.target, why)
                                       : MODEL_HALTED;
        job.seed += UINT64_C(1) << 56;
    }
    free(name);
    if (ending < MODEL_FAULTED)
        return job.target;
    case_destroy(job.target);
    return NULL;
}

test_case *gen_case(const isa *set, const isa_config *config, const gen_options *options,
                    failure *why) {
    const lockstep_generator *maker = set->public.generator;
    uint64_t longest = maker && maker->longest ? maker->longest : DEFAULT_LONGEST;
    lockstep_generation job = {{config, options->portable ? options->promised : ~0U,
                                options->no_zero_counts || set->public.has_no_zero_counts},
                               options->seed,
                               options->length,
                               LOCKSTEP_NO_WORKLOAD,
                               options->known_divergences,
                               .junk = options->junk};
    if (options->workload && !find_workload(set, options->workload, &job.workload, why))
        return NULL;
    if (job.length > longest) {
        fail(why, "the length is %" PRIu64 ", but at most %" PRIu64 " for %s", job.length, longest,
             set->name);
        return NULL;
    }
    lockstep_bin *holes = find_holes(&job, options->holes);
    job.holes = holes;
    test_case *made = make_legal_case(job, why);
    free(holes);
    return made;
}
