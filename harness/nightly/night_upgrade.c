// Version 1 kept the plan apart from the findings, and had objects where version 2 has lists.
#include "harness/nightly/night_upgrade.h"

#include <stdlib.h>

#include "harness/nightly/quantities.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

static json_t *wrap_numbers(const json_t *numbers) {
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(numbers); i++)
        json_array_append_new(list, json_pack("{s:O}", "value", json_array_get(numbers, i)));
    return list;
}

static void upgrade_target(json_t *target, json_t *plan, size_t index) {
    enum { LISTED_SEEDS_V1 = 1000 };
    json_object_update(target, json_array_get(json_object_get(plan, "targets"), index));
    json_object_update(target, json_object_get(target, "totals"));
    json_object_set(target, "options",
                    json_object_get(json_object_get(plan, "designs"), get_text(target, "design")));
    const json_t *problem = json_object_get(target, "problem"),
                 *files = json_object_get(target, "files");
    json_object_set(target, "unseen_notable", json_object_get(target, "unseen"));
    json_object_set(target, "build_failed", json_object_get(problem, "build_failed"));
    json_object_set(target, "problem", json_object_get(problem, "message"));
    json_object_set_new(target, "pending", wrap_numbers(json_object_get(target, "pending")));
    json_t *results = json_array();
    size_t file_count = json_array_size(files);
    for (size_t position = 0; position < file_count + LISTED_SEEDS_V1; position++) {
        json_t *result =
            json_object_get(json_object_get(target, "listed"), count_text(position).text);
        unsigned long long seed =
            get_number(json_object_get(plan, "seeds"), "first") + position - file_count;
        if (json_array_append(results, result) != 0)
            continue;
        set_number(result, "position", position);
        json_object_set_new(result, "case",
                            position < file_count ? json_copy(json_array_get(files, position))
                                                  : json_sprintf("seed %llu", seed));
    }
    json_object_set_new(target, "results", results);
}

static void upgrade_buckets(json_t *night) {
    json_t *buckets = json_array(), *bucket, *each;
    const char *key;
    size_t i;
    json_object_foreach(json_object_get(night, "groups"), key, bucket) {
        json_array_foreach(json_object_get(bucket, "examples"), i, each) {
            const json_t *target =
                json_array_get(json_object_get(night, "targets"), get_number(each, "target"));
            set_number(each, "position",
                       get_number(each, "order") +
                           json_array_size(json_object_get(target, "files")));
        }
        json_array_append(buckets, bucket);
    }
    json_object_set_new(night, "buckets", buckets);
    json_array_foreach(json_object_get(night, "baseline"), i, each) {
        char *cleared =
            format_string("%s\n%s", get_text(each, "design"), get_text(each, "signature"));
        json_object_set(each, "is_fixed",
                        json_object_get(json_object_get(night, "cleared"), cleared));
        free(cleared);
    }
}

void night_upgrade(json_t *night, const json_t *report) {
    if (get_number(night, "schema") != 1 || !json_is_object(json_object_get(night, "groups")))
        return;
    json_t *plan = json_object_get(night, "plan"), *target;
    const json_t *seeds = json_object_get(plan, "seeds");
    json_object_update_missing(night, plan);
    if (has_field(seeds, "first")) {
        bool is_open = !has_field(seeds, "last");
        set_number(night, "first_seed", get_number(seeds, "first"));
        set_number(night, "seed_count",
                   is_open ? OPEN_SEEDS
                           : get_number(seeds, "last") - get_number(seeds, "first") + 1);
        json_object_set_new(night, "seeds_are_open", json_boolean(is_open));
    }
    size_t i;
    json_array_foreach(json_object_get(night, "targets"), i, target) {
        upgrade_target(target, plan, i);
    }
    upgrade_buckets(night);
    json_object_set_new(night, "shards", wrap_numbers(json_object_get(night, "shards")));
    json_object_set(night, "hits", json_object_get(night, "coverage"));
    json_object_set(night, "bins", json_object_get(json_object_get(report, "coverage"), "groups"));
    set_number(night, "schema", NIGHT_SCHEMA);
}
