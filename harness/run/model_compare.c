#include "harness/run/model_compare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/run/run.h"
#include "sim/support/alloc.h"

// The reference leads, and the built-in model follows each of its steps.
typedef struct {
    const test_case *source;
    test_case twin_case; // It shares all but the set and the configuration with `source`.
    machine *twin;
    size_t run, host_writes[ISA_MAX_SLICES];
    uint64_t indexes[ISA_MAX_SLICES];
    effects record, ours, theirs;
    rtl_divergence *found;
    uint32_t blamed_words[ISA_MAX_WORDS];
} comparison;

run_result *model_result(const test_case *source, const model_outcome *outcome) {
    bool is_incomplete = outcome->ending == MODEL_STOPPED || !outcome->executed;
    run_result *result = preflight_fault(source, outcome);
    if (!result)
        result = result_new(is_incomplete ? VERDICT_INCOMPLETE : VERDICT_PASS, source);
    result->retired = outcome->executed;
    if (result->verdict == VERDICT_INCOMPLETE)
        result_explain(result, "%s",
                       outcome->executed
                           ? "the program has not ended at the step limit; see --max-steps"
                           : "the program is empty");
    return result;
}

const isa *builtin_twin(const isa *set) {
    return !set->reference ? NULL : set->base ? set->base : isa_find(set->name);
}

// Keys that only the reference has are left to show as differences in what it does.
static bool make_twin_case(comparison *self, failure *why) {
    const isa *set = self->source->isa, *twin = builtin_twin(set);
    if (!twin)
        return fail(why, "there is no built-in model of '%s' to compare the reference with",
                    set->name);
    isa_config config = config_defaults(twin);
    for (const config_key *key = twin->config_keys; key->name; key++)
        if (!config_set(twin, &config, key->name,
                        lockstep_config_get(&self->source->config, key->name, key->default_value),
                        why))
            return fail(why, "for the built-in model, %s", why->message);
    if (!isa_resolve_config(&config, why))
        return fail(why, "for the built-in model, %s", why->message);
    self->twin_case = *self->source;
    self->twin_case.isa = twin;
    self->twin_case.config = config;
    return (set->instruction_words == twin->instruction_words &&
            lockstep_config_get(&config, "S", 1) == self->source->slice_count) ||
           fail(why,
                "%s and the built-in model differ in their instructions' length or their slices",
                set->reference);
}

// Takes `detail`, and returns false.
static bool differ(comparison *self, divergence_kind kind, unsigned slice,
                   const instruction *blamed, char *detail) {
    self->found = divergence_new(kind, slice);
    self->found->detail = detail;
    divergence_blame(self->found, self->source->isa, self->indexes[slice], blamed);
    memcpy(self->blamed_words, blamed->words, sizeof self->blamed_words);
    return false;
}

// `theirs` says what the reference did instead.
static bool differ_in_status(comparison *self, unsigned slice, const instruction *blamed,
                             step_status ours, const char *theirs) {
    static const char *const deeds[] = {[STEP_DONE] = "executes it",
                                        [STEP_BLOCKED] = "waits at it",
                                        [STEP_HALTED] = "has halted",
                                        [STEP_FAULT] = "refuses it: "};
    return differ(self, DIVERGENCE_CONTROL, slice, blamed,
                  format_string("the reference %s, but the built-in model %s%s", theirs,
                                deeds[ours],
                                ours == STEP_FAULT ? machine_fault_rule(self->twin, slice) : ""));
}

static bool has_halted_too(comparison *self) {
    instruction next;
    for (unsigned slice = 0; slice < self->source->slice_count; slice++)
        if (machine_fetch(self->twin, slice, &next) != STEP_HALTED)
            return differ(self, DIVERGENCE_CONTROL, slice, &next,
                          copy_string("the reference has halted, but the built-in model goes on"));
    return true;
}

static bool follow_to_run(comparison *self, size_t run) {
    while (self->run < run) {
        if (!has_halted_too(self))
            return false;
        self->run++;
        for (unsigned slice = 0; slice < self->source->slice_count; slice++)
            machine_start_run(self->twin, slice, self->run);
    }
    return true;
}

// The host writes only while the reference is blocked, so the built-in model must be blocked too.
static bool follow_host(comparison *self, const model_step *step) {
    for (size_t *applied = &self->host_writes[step->slice]; *applied < step->host_writes_applied;) {
        step_status status = machine_step(self->twin, step->slice, NULL);
        if (status != STEP_BLOCKED)
            return differ_in_status(self, step->slice, step->instruction, status, "waits at it");
        const lockstep_host_write *write =
            &self->source->slices[step->slice].host_writes[(*applied)++];
        machine_write(self->twin, step->slice, self->twin_case.isa->host_space, write->address,
                      sizeof write->value, &write->value);
    }
    return true;
}

static bool compare_fetch(void *context, const model_step *step) {
    comparison *self = context;
    instruction ours;
    if (!follow_to_run(self, step->run))
        return false;
    step_status status = machine_fetch(self->twin, step->slice, &ours);
    if (status != STEP_DONE)
        return differ_in_status(self, step->slice, step->instruction, status, "fetches it");
    if (ours.pc == step->instruction->pc &&
        !memcmp(ours.words, step->instruction->words,
                self->source->isa->instruction_words * sizeof *ours.words))
        return follow_host(self, step);
    char text[ISA_TEXT_BYTES];
    isa_disassemble(self->twin_case.isa, ours.words, text);
    return differ(self, DIVERGENCE_CONTROL, step->slice, step->instruction,
                  format_string("the reference fetches it, but the built-in model is at pc %" PRIu32
                                ", %s",
                                ours.pc, text));
}

// Goes through a flattened record element by element, since two models may store one space in
// elements of different sizes.
typedef struct {
    const effects *flat;
    size_t write;
    uint32_t element;
    unsigned space; // ISA_NO_SPACE after the last.
    uint64_t address, value;
} write_cursor;

static void next_element(write_cursor *at) {
    if (at->write == at->flat->write_count) {
        at->space = ISA_NO_SPACE;
        return;
    }
    const effects_write *write = &at->flat->writes[at->write];
    at->space = write->space;
    at->address = write->address + at->element;
    at->value = 0;
    memcpy(&at->value, at->flat->data + write->offset + (size_t)at->element * write->element_bytes,
           write->element_bytes);
    if (++at->element == write->count) {
        at->write++;
        at->element = 0;
    }
}

static bool comes_first(const write_cursor *a, const write_cursor *b) {
    return a->space != b->space ? a->space < b->space : a->address < b->address;
}

static char *describe_value(const uint64_t *value) {
    return value ? format_string("0x%" PRIx64, *value) : copy_string("nothing");
}

// Either value is NULL if that model does not write the element.
static bool differ_in_element(comparison *self, const model_step *step, const write_cursor *place,
                              const uint64_t *ours, const uint64_t *theirs) {
    const test_case *owner = theirs ? self->source : &self->twin_case;
    named_element element = name_element(owner, place->space, place->address);
    byte_buffer detail = {0};
    char *our_text = describe_value(ours), *their_text = describe_value(theirs);
    const char *axis;
    json_t *coordinate;
    buffer_print(&detail, "the reference writes %s to %s", their_text,
                 owner->isa->spaces[place->space].event_name);
    json_object_foreach(element.location, axis, coordinate) {
        if (json_is_integer(coordinate))
            buffer_print(&detail, " %s %lld", axis, json_integer_value(coordinate));
    }
    buffer_print(&detail, ", but the built-in model writes %s%c", our_text, 0);
    free(our_text);
    free(their_text);
    differ(self,
           !ours    ? DIVERGENCE_STRAY
           : theirs ? DIVERGENCE_VALUE
                    : DIVERGENCE_MISSING,
           step->slice, step->instruction, (char *)detail.bytes);
    self->found->element = element;
    divergence_compare(self->found, &owner->isa->spaces[place->space], ours, theirs);
    return false;
}

static bool compare_writes(comparison *self, const model_step *step) {
    effects_flatten(&self->record, &self->ours);
    effects_flatten(step->effects, &self->theirs);
    for (write_cursor ours = {.flat = &self->ours}, theirs = {.flat = &self->theirs};;) {
        next_element(&ours);
        next_element(&theirs);
        if (ours.space == ISA_NO_SPACE && theirs.space == ISA_NO_SPACE)
            return true;
        if (comes_first(&ours, &theirs))
            return differ_in_element(self, step, &ours, &ours.value, NULL);
        if (comes_first(&theirs, &ours))
            return differ_in_element(self, step, &theirs, NULL, &theirs.value);
        if (ours.value != theirs.value)
            return differ_in_element(self, step, &ours, &ours.value, &theirs.value);
    }
}

static bool compare_step(void *context, const model_step *step) {
    comparison *self = context;
    effects_clear(&self->record);
    step_status status = machine_step(self->twin, step->slice, &self->record);
    if (status != STEP_DONE)
        return differ_in_status(self, step->slice, step->instruction, status, "executes it");
    if (!compare_writes(self, step))
        return false;
    self->indexes[step->slice]++;
    return true;
}

// A wait that no host write satisfies is a fault of the run's, so to be blocked is to agree.
static void compare_refusal(comparison *self, const model_outcome *outcome) {
    instruction next;
    step_status status = machine_fetch(self->twin, outcome->slice, &next);
    if (status == STEP_DONE)
        status = machine_step(self->twin, outcome->slice, NULL);
    if (status == STEP_FAULT || status == STEP_BLOCKED)
        return;
    char *theirs = format_string("refuses it (%s)", outcome->rule);
    differ_in_status(self, outcome->slice, &next, status, theirs);
    free(theirs);
}

static run_result *conclude(comparison *self, const model_outcome *outcome) {
    if (outcome->ending == MODEL_HALTED && follow_to_run(self, self->source->run_count - 1))
        has_halted_too(self);
    if (outcome->ending == MODEL_FAULTED || outcome->ending == MODEL_UNSUPPORTED)
        compare_refusal(self, outcome);
    if (!self->found)
        return model_result(self->source, outcome);
    run_result *result = result_new(VERDICT_DIVERGED, self->source);
    rtl_divergence *found = result->divergence = self->found;
    divergence_seal(found, self->source->isa, self->blamed_words);
    for (unsigned slice = 0; slice < self->source->slice_count; slice++)
        result->retired += self->indexes[slice];
    result_explain(result,
                   "the models differ at instruction %" PRIu64 " of slice %" PRIu64 " (pc %" PRIu64
                   ", %s): %s",
                   found->blamed.index.value, found->slice, found->blamed.pc.value,
                   found->blamed.text, found->detail);
    return result;
}

run_result *model_compare(const test_case *source, uint64_t step_limit) {
    comparison self = {.source = source};
    failure why;
    if (!make_twin_case(&self, &why))
        return result_of_failure(&why);
    self.twin = machine_create(&self.twin_case);
    model_outcome outcome =
        model_run(source, NULL,
                  &(model_run_options){.step_limit = step_limit,
                                       .visitor = {compare_fetch, compare_step, &self}});
    run_result *result = conclude(&self, &outcome);
    machine_destroy(self.twin);
    effects_free(&self.record);
    effects_free(&self.ours);
    effects_free(&self.theirs);
    return result;
}
