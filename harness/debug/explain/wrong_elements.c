#include "harness/debug/explain/wrong_elements.h"

#include "harness/result/report.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

wrong_elements wrong_elements_of(const isa *set, const run_result *result) {
    const rtl_divergence *found = result->divergence;
    if (!found || number_or(found->element.space_id, UINT64_MAX) >= set->space_count)
        return (wrong_elements){0};
    wrong_elements wrong = {.items =
                                allocate_zeroed(found->elements.count + 1, sizeof(wrong_element)),
                            .count = found->elements.count,
                            .is_complete = found->elements.count >= found->differing.value,
                            .space_id = (unsigned)found->element.space_id.value,
                            .space = &set->spaces[found->element.space_id.value],
                            .rows = found->tile ? (uint32_t)found->tile->rows : 0,
                            .columns = found->tile ? (uint32_t)found->tile->columns : 0,
                            .column_name = report_column_name(found),
                            .lanes = get_number(result->config, "LANES")};
    for (size_t i = 0; i < wrong.count; i++) {
        const differing_element *listed = &found->elements.items[i];
        wrong.items[i] =
            (wrong_element){.row = listed->row.value,
                            .column = listed->column.value,
                            .address = listed->address,
                            .expected = listed->expected.bits,
                            .actual = listed->actual.bits,
                            .is_placed = listed->row.given && listed->row.value < wrong.rows &&
                                         listed->column.value < wrong.columns,
                            .has_expected = listed->expected.digits,
                            .has_actual = listed->actual.digits};
    }
    return wrong;
}
