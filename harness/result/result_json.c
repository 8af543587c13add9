// A result as --json prints it, and as traces and nights store it.
#include "harness/result/run_result.h"

const char *const verdict_words[] = {[VERDICT_ERROR] = "error",
                                     [VERDICT_INCOMPLETE] = "incomplete",
                                     [VERDICT_UNSUPPORTED] = "unsupported",
                                     [VERDICT_ILLEGAL] = "illegal",
                                     [VERDICT_DIVERGED] = "diverged",
                                     [VERDICT_SUBMITTED] = "submitted",
                                     [VERDICT_PASS] = "pass",
                                     NULL};

const char *const divergence_kind_names[] = {[DIVERGENCE_CONTROL] = "control",
                                             [DIVERGENCE_ORDER] = "order",
                                             [DIVERGENCE_VALUE] = "value",
                                             [DIVERGENCE_STRAY] = "stray",
                                             [DIVERGENCE_MISSING] = "missing",
                                             [DIVERGENCE_STORAGE] = "storage",
                                             [DIVERGENCE_HANG] = "hang",
                                             [DIVERGENCE_PROTOCOL] = "protocol",
                                             NULL};

static const record_member named_instruction_members[] = {
    MEMBER(named_instruction, index, MEMBER_OPTIONAL),
    MEMBER(named_instruction, pc, MEMBER_OPTIONAL),
    MEMBER(named_instruction, op, MEMBER_TEXT),
    MEMBER(named_instruction, text, MEMBER_TEXT),
    {0}};
const record_layout named_instruction_layout = LAYOUT(named_instruction, named_instruction_members);

static const record_member named_element_members[] = {
    MEMBER(named_element, space, MEMBER_TEXT),
    MEMBER(named_element, location, MEMBER_JSON),
    MEMBER(named_element, space_id, MEMBER_OPTIONAL),
    MEMBER(named_element, address, MEMBER_OPTIONAL),
    {0}};
const record_layout named_element_layout = LAYOUT(named_element, named_element_members);

static const record_member timeline_members[] = {
    MEMBER(timeline_entry, instruction, MEMBER_INLINE, .layout = &named_instruction_layout),
    MEMBER(timeline_entry, slice, MEMBER_NUMBER),
    MEMBER(timeline_entry, unit, MEMBER_TEXT),
    MEMBER(timeline_entry, issue, MEMBER_OPTIONAL),
    MEMBER(timeline_entry, start, MEMBER_OPTIONAL),
    MEMBER(timeline_entry, done, MEMBER_OPTIONAL),
    MEMBER(timeline_entry, retired, MEMBER_FLAG),
    {0}};
const record_layout timeline_entry_layout = LAYOUT(timeline_entry, timeline_members);

static const record_member tile_members[] = {MEMBER(tile_place, rows, MEMBER_NUMBER),
                                             MEMBER(tile_place, columns, MEMBER_NUMBER),
                                             MEMBER(tile_place, row, MEMBER_OPTIONAL),
                                             MEMBER(tile_place, column, MEMBER_OPTIONAL),
                                             {0}};
static const record_layout tile_layout = LAYOUT(tile_place, tile_members);

static const record_member differing_members[] = {
    MEMBER(differing_element, row, MEMBER_OPTIONAL),
    MEMBER(differing_element, column, MEMBER_OPTIONAL),
    MEMBER(differing_element, address, MEMBER_NUMBER),
    MEMBER(differing_element, expected, MEMBER_HEX),
    MEMBER(differing_element, actual, MEMBER_HEX),
    {0}};
static const record_layout differing_layout = {sizeof(differing_element), differing_members,
                                               .is_tuple = true};

static const record_member missing_members[] = {
    MEMBER(missing_write, element, MEMBER_INLINE, .layout = &named_element_layout),
    MEMBER(missing_write, expected, MEMBER_HEX),
    {0}};
static const record_layout missing_layout = LAYOUT(missing_write, missing_members);

static const record_member culprit_members[] = {
    MEMBER(divergence_culprit, instruction, MEMBER_INLINE, .layout = &named_instruction_layout),
    MEMBER(divergence_culprit, stored, MEMBER_HEX, .omit_empty = true),
    MEMBER(divergence_culprit, reason, MEMBER_TEXT),
    MEMBER(divergence_culprit, operand, MEMBER_INLINE, .layout = &named_element_layout),
    {0}};
static const record_layout culprit_layout = LAYOUT(divergence_culprit, culprit_members);

static const record_member corruption_members[] = {
    MEMBER(array_corruption, cycle, MEMBER_OPTIONAL),
    MEMBER(array_corruption, cause, MEMBER_TEXT),
    MEMBER(array_corruption, in_flight, MEMBER_LIST, .layout = &timeline_entry_layout),
    {0}};
const record_layout corruption_layout = LAYOUT(array_corruption, corruption_members);

static const record_member divergence_members[] = {
    MEMBER(rtl_divergence, slice, MEMBER_NUMBER),
    MEMBER(rtl_divergence, blamed, MEMBER_INLINE, .layout = &named_instruction_layout),
    MEMBER(rtl_divergence, kind, MEMBER_CHOICE, .names = divergence_kind_names),
    MEMBER(rtl_divergence, element, MEMBER_INLINE, .layout = &named_element_layout),
    MEMBER(rtl_divergence, expected, MEMBER_HEX),
    MEMBER(rtl_divergence, actual, MEMBER_HEX),
    MEMBER(rtl_divergence, cycle, MEMBER_OPTIONAL),
    MEMBER(rtl_divergence, signature, MEMBER_TEXT),
    MEMBER(rtl_divergence, signature_v1, MEMBER_TEXT, .omit_empty = true),
    MEMBER(rtl_divergence, rule, MEMBER_TEXT, .omit_empty = true),
    MEMBER(rtl_divergence, iterations, MEMBER_JSON),
    MEMBER(rtl_divergence, unit, MEMBER_TEXT),
    MEMBER(rtl_divergence, modes, MEMBER_TEXT, .omit_empty = true),
    MEMBER(rtl_divergence, detail, MEMBER_TEXT),
    MEMBER(rtl_divergence, expected_number, MEMBER_TEXT),
    MEMBER(rtl_divergence, actual_number, MEMBER_TEXT),
    MEMBER(rtl_divergence, ulps, MEMBER_OPTIONAL),
    MEMBER(rtl_divergence, differing, MEMBER_OPTIONAL),
    MEMBER(rtl_divergence, written, MEMBER_OPTIONAL),
    MEMBER(rtl_divergence, tile, MEMBER_RECORD, .layout = &tile_layout),
    MEMBER(rtl_divergence, elements, MEMBER_LIST, .layout = &differing_layout,
           .null_if_empty = true),
    MEMBER(rtl_divergence, missing, MEMBER_RECORD, .layout = &missing_layout, .omit_empty = true),
    MEMBER(rtl_divergence, stray, MEMBER_RECORD, .layout = &named_element_layout,
           .omit_empty = true),
    MEMBER(rtl_divergence, culprit, MEMBER_RECORD, .layout = &culprit_layout),
    MEMBER(rtl_divergence, corruption, MEMBER_RECORD, .layout = &corruption_layout,
           .omit_empty = true),
    MEMBER(rtl_divergence, timeline, MEMBER_LIST, .layout = &timeline_entry_layout),
    MEMBER(rtl_divergence, others, MEMBER_OTHERS),
    {0}};
const record_layout divergence_layout = LAYOUT(rtl_divergence, divergence_members);

static const record_member fault_members[] = {MEMBER(program_fault, slice, MEMBER_NUMBER),
                                              MEMBER(program_fault, index, MEMBER_NUMBER),
                                              MEMBER(program_fault, pc, MEMBER_NUMBER),
                                              MEMBER(program_fault, rule, MEMBER_TEXT),
                                              {0}};
static const record_layout fault_layout = LAYOUT(program_fault, fault_members);

static const record_member result_members[] = {
    MEMBER(run_result, schema, MEMBER_NUMBER),
    MEMBER(run_result, verdict, MEMBER_CHOICE, .names = verdict_words),
    MEMBER(run_result, retired, MEMBER_NUMBER),
    MEMBER(run_result, cycles, MEMBER_NUMBER),
    MEMBER(run_result, compared, MEMBER_COUNTS),
    MEMBER(run_result, trace, MEMBER_TEXT),
    MEMBER(run_result, fault, MEMBER_RECORD, .layout = &fault_layout),
    MEMBER(run_result, divergence, MEMBER_RECORD, .layout = &divergence_layout),
    MEMBER(run_result, message, MEMBER_TEXT),
    MEMBER(run_result, isa, MEMBER_TEXT, .omit_empty = true),
    {"case", offsetof(run_result, case_name), MEMBER_TEXT, .omit_empty = true},
    MEMBER(run_result, config, MEMBER_JSON, .omit_empty = true),
    MEMBER(run_result, out_of_order, MEMBER_NUMBER),
    MEMBER(run_result, audited, MEMBER_NUMBER),
    MEMBER(run_result, rewrites, MEMBER_NUMBER),
    MEMBER(run_result, excused, MEMBER_NUMBER),
    MEMBER(run_result, dropped, MEMBER_NUMBER),
    MEMBER(run_result, quiet_cycles, MEMBER_NUMBER),
    MEMBER(run_result, unseen, MEMBER_TEXTS),
    MEMBER(run_result, unseen_notable, MEMBER_TEXTS, .omit_empty = true),
    MEMBER(run_result, instance, MEMBER_TEXT, .omit_empty = true),
    MEMBER(run_result, design, MEMBER_JSON, .omit_empty = true),
    MEMBER(run_result, build_failed, MEMBER_FLAG, .omit_empty = true),
    MEMBER(run_result, shrunk, MEMBER_FLAG, .omit_empty = true),
    MEMBER(run_result, halted, MEMBER_FLAG, .omit_empty = true),
    MEMBER(run_result, others, MEMBER_OTHERS),
    {0}};
const record_layout result_layout = LAYOUT(run_result, result_members);

json_t *result_to_json(const run_result *result) {
    return record_to_json(&result_layout, result);
}

json_t *result_into_json(run_result *result) {
    json_t *object = result_to_json(result);
    result_free(result);
    return object;
}

static bool is_consistent(const run_result *result, failure *why) {
    if ((result->verdict == VERDICT_DIVERGED) != (result->divergence != NULL))
        return fail(why, "\"verdict\" and \"divergence\" disagree");
    return !result->divergence || result->divergence->signature ||
           fail(why, "its divergence has no signature");
}

run_result *result_from_json(const json_t *object, failure *why) {
    run_result *result = result_new(VERDICT_ERROR, NULL);
    if (record_from_json(&result_layout, object, result, why) && is_consistent(result, why))
        return result;
    result_free(result);
    return NULL;
}

run_result *result_from_reply(json_t *reply, failure *why) {
    run_result *result = reply ? result_from_json(reply, why) : NULL;
    json_decref(reply);
    return result ? result : result_of_failure(why);
}
