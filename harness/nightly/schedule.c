#include "harness/nightly/schedule.h"

#include "harness/nightly/tally.h"
#include "harness/support/json_fields.h"

// The shard's first position at or after `from`. Targets are staggered, to spread single files.
static uint64_t own_position(const running_night *night, size_t target_index, uint64_t from) {
    shard part = night->options.part;
    return from + (part.number - 1 + part.count - (from + target_index) % part.count) % part.count;
}

uint64_t schedule_share(const running_night *night, size_t target_index) {
    uint64_t first = own_position(night, target_index, 0),
             count = target_case_count(night->work, &night->work->targets[target_index]);
    return first < count ? (count - first - 1) / night->options.part.count + 1 : 0;
}

static bool can_run(const running_night *night, size_t target_index) {
    return night->built[target_index] || !night->work->targets[target_index].settings;
}

static json_t *pending_of(const running_night *night, size_t target_index) {
    return json_object_get(tally_target(night->tally, target_index), "pending");
}

bool schedule_take(running_night *night, case_id *id) {
    int64_t lowest = INT64_MAX;
    for (size_t i = 0; i < night->work->target_count; i++) {
        const target *each = &night->work->targets[i];
        uint64_t position =
            own_position(night, i, get_number(tally_target(night->tally, i), "next"));
        int64_t order = (int64_t)position - (int64_t)json_array_size(each->files);
        if (can_run(night, i) && position < target_case_count(night->work, each) &&
            order < lowest) {
            lowest = order;
            *id = (case_id){i, position};
        }
    }
    if (lowest == INT64_MAX)
        return false;
    set_number(tally_target(night->tally, id->target), "next", id->position + 1);
    json_array_append_new(pending_of(night, id->target), json_integer((json_int_t)id->position));
    return true;
}

void schedule_done(running_night *night, case_id id) {
    json_t *pending = pending_of(night, id.target);
    for (size_t i = 0; i < json_array_size(pending); i++)
        if ((uint64_t)json_integer_value(json_array_get(pending, i)) == id.position)
            json_array_remove(pending, i);
}

case_id *schedule_leftovers(const running_night *night, size_t *count) {
    case_id *ids = NULL;
    size_t capacity = 0;
    *count = 0;
    for (size_t i = 0; i < night->work->target_count; i++) {
        const json_t *pending = pending_of(night, i);
        for (size_t k = 0; can_run(night, i) && k < json_array_size(pending); k++) {
            ids = reserve_array(ids, &capacity, *count + 1, sizeof *ids);
            ids[(*count)++] =
                (case_id){i, (uint64_t)json_integer_value(json_array_get(pending, k))};
        }
    }
    return ids;
}
