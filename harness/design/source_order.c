#include "harness/design/source_order.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/paths.h"
#include "sim/support/alloc.h"

typedef struct {
    source_set *set;
    source_order *order;
    json_t *declarers;                  // Name: the indexes of the files that declare it.
    json_t *needed, *included, *placed; // Sets of paths.
    failure *why;
} planner;

static bool is_in(const json_t *files, const source_file *file) {
    return json_object_get(files, file->path);
}

// False if it was there already.
static bool mark(json_t *files, const source_file *file) {
    return !is_in(files, file) && json_object_set_nocheck(files, file->path, json_true()) == 0;
}

static json_t *index_declarers(const source_set *set) {
    json_t *declarers = json_object(), *unused;
    const char *name;
    for (size_t i = 0; i < set->count; i++)
        json_object_foreach(set->files[i]->declared, name, unused) {
            if (!json_object_get(declarers, name))
                json_object_set_new_nocheck(declarers, name, json_array());
            json_array_append_new(json_object_get(declarers, name), json_integer((json_int_t)i));
        }
    return declarers;
}

// A project's variants of one module sit deeper in its tree, or beside a generic one.
static int preference(const planner *plan, const source_file *file) {
    int score = (int)file->origin * 10000 + is_in(plan->needed, file) * 1000 +
                (strstr(file->path, "/generic/") != NULL);
    for (const char *at = file->path; *at; at++)
        score -= 2 * (*at == '/');
    return score;
}

static source_file *nth_declarer(const planner *plan, const char *name, size_t n) {
    const json_t *index = json_array_get(json_object_get(plan->declarers, name), n);
    return index ? plan->set->files[json_integer_value(index)] : NULL;
}

static source_file *best_declarer(const planner *plan, const char *name) {
    source_file *best = nth_declarer(plan, name, 0), *other;
    for (size_t n = 1; (other = nth_declarer(plan, name, n)); n++)
        if (preference(plan, other) > preference(plan, best))
            best = other;
    return best;
}

static void note_rival(const planner *plan, const char *name, const source_file *chosen) {
    const source_file *other;
    for (size_t n = 0; (other = nth_declarer(plan, name, n)); n++)
        if (strcmp(other->contents.hex, chosen->contents.hex) != 0) {
            fprintf(stderr,
                    "lockstep: %s is taken from %s, not %s; to choose, name a file with --rtl\n",
                    name, chosen->path, other->path);
            return;
        }
}

static bool holds(const char *directory, const char *name) {
    char *path = path_join(directory, name);
    bool found = path_is_file(path);
    free(path);
    return found;
}

// The directory from which `name` is found: a known one, the file's own, or any among the sources.
static char *include_base(const source_set *set, const source_file *from, const char *name) {
    for (size_t i = 0; i < set->include_directories.count; i++)
        if (holds(set->include_directories.items[i], name))
            return copy_string(set->include_directories.items[i]);
    char *own = path_directory(from->path);
    if (holds(own, name))
        return own;
    free(own);
    for (size_t i = 0; i < set->count; i++) {
        const char *path = set->files[i]->path;
        if (path_ends_with(path, name))
            return format_string("%.*s", (int)(strlen(path) - strlen(name) - 1), path);
    }
    return holds(".", name) ? path_absolute(".") : NULL;
}

// One that is not found may be behind an `ifdef, so it is left for Verilator to report.
static bool find_include(planner *plan, const source_file *from, const char *name,
                         source_file **found) {
    char *base = include_base(plan->set, from, name);
    *found = NULL;
    if (!base)
        return true;
    strings_add_once(&plan->set->include_directories, base);
    char *path = path_join(base, name);
    *found = sources_add_file(plan->set, path, ORIGIN_FOUND, plan->why);
    free(path);
    free(base);
    return *found;
}

static bool need_file(planner *plan, source_file *file);

static bool need_name(planner *plan, const char *name) {
    source_file *file = best_declarer(plan, name);
    if (file && file->origin == ORIGIN_FOUND && !is_in(plan->needed, file))
        note_rival(plan, name, file);
    return !file || need_file(plan, file);
}

static bool need_file(planner *plan, source_file *file) {
    if (!mark(plan->needed, file))
        return true;
    for (size_t i = 0; i < file->includes.count; i++) {
        source_file *header;
        if (!find_include(plan, file, file->includes.items[i], &header))
            return false;
        if (header && file->origin == ORIGIN_PROBE && header->origin == ORIGIN_FOUND)
            header->origin = ORIGIN_PROBE;
        if (header && header->origin != ORIGIN_NAMED)
            mark(plan->included, header);
        if (header && !need_file(plan, header))
            return false;
    }
    const char *name;
    json_t *unused;
    json_object_foreach(file->mentioned, name, unused) {
        if (!need_name(plan, name))
            return false;
    }
    return true;
}

// Such as a .sv of types or of `ifdef switches, which nothing mentions by a name that is indexed.
static bool is_loose_declarations(const source_set *set, const source_file *file) {
    if (file->has_design_units || ends_with(file->path, "h") ||
        json_object_get(file->mentioned, "bind"))
        return false;
    for (size_t i = 0; i < set->count; i++)
        for (size_t k = 0; k < set->files[i]->includes.count; k++)
            if (strcmp(path_name(set->files[i]->includes.items[k]), path_name(file->path)) == 0)
                return false;
    return true;
}

// Without the top, Verilator is given everything, since a syntax error may be what hides it.
static bool mark_needed(planner *plan, const char *top) {
    bool has_top = json_object_get(plan->declarers, top);
    for (size_t i = 0, count = plan->set->count; i < count; i++) {
        source_file *file = plan->set->files[i];
        if ((!has_top || file->origin != ORIGIN_FOUND || is_loose_declarations(plan->set, file)) &&
            !need_file(plan, file))
            return false;
    }
    return need_name(plan, top);
}

static void place(planner *plan, const source_file *file) {
    if (!file || !is_in(plan->needed, file) || !mark(plan->placed, file))
        return;
    for (size_t i = 0; i < file->includes.count; i++) {
        source_file *header;
        find_include(plan, file, file->includes.items[i], &header);
        place(plan, header);
    }
    const char *name;
    json_t *unused;
    json_object_foreach(file->needed_first, name, unused) {
        if (!json_object_get(file->declared, name))
            place(plan, best_declarer(plan, name));
    }
    source_order *order = plan->order;
    order->items =
        reserve_array(order->items, &order->capacity, order->count + 1, sizeof *order->items);
    order->items[order->count++] = (ordered_source){file, is_in(plan->included, file)};
}

bool sources_order(source_set *set, const char *top, source_order *order, failure *why) {
    planner plan = {set,           order, index_declarers(set), json_object(), json_object(),
                    json_object(), why};
    bool marked = mark_needed(&plan, top);
    for (size_t i = 0; marked && i < set->count; i++)
        if (!set->files[i]->has_design_units && set->files[i]->origin == ORIGIN_FOUND)
            place(&plan, set->files[i]);
    for (size_t i = 0; marked && i < set->count; i++)
        place(&plan, set->files[i]);
    json_decref(plan.declarers);
    json_decref(plan.needed);
    json_decref(plan.included);
    json_decref(plan.placed);
    return marked;
}
