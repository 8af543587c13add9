#include "harness/design/source_order.h"

#include <stdlib.h>
#include <string.h>

#include "harness/design/sv_tokens.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

typedef struct {
    source_order *order;
    json_t *declarers; // Name: the indexes of the files that declare it.
    failure *why;
} planner;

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

// Among files that were listed, the first wins, as under Verilator. Among those that were found, a
// project's variants of one module sit deeper in its tree, or beside a generic one.
static int preference(const source_file *file, const char *name) {
    const char *own = path_name(file->path);
    bool is_misnamed = !starts_with(own, name) || own[strlen(name)] != '.';
    source_origin origin =
        file->origin == ORIGIN_SEARCHED && is_misnamed ? ORIGIN_FOUND : file->origin;
    int score = (int)origin * 10000;
    if (origin > ORIGIN_FOUND)
        return score;
    for (const char *at = file->path; *at; at++)
        score -= 2 * (*at == '/');
    return score + file->is_needed * 1000 + (strstr(file->path, "/generic/") != NULL);
}

static source_file *nth_declarer(const planner *plan, const char *name, size_t n) {
    const json_t *index = json_array_get(json_object_get(plan->declarers, name), n);
    return index ? plan->order->set.files[json_integer_value(index)] : NULL;
}

static source_file *best_declarer(const planner *plan, const char *name) {
    source_file *best = nth_declarer(plan, name, 0), *other;
    for (size_t n = 1; (other = nth_declarer(plan, name, n)); n++)
        if (preference(other, name) > preference(best, name))
            best = other;
    return best;
}

static void note_namesake(const planner *plan, const char *name, const source_file *chosen) {
    const source_file *other;
    for (size_t n = 0; (other = nth_declarer(plan, name, n)); n++)
        if (other->origin >= chosen->origin &&
            strcmp(other->contents.hex, chosen->contents.hex) != 0) {
            strings_take(
                &plan->order->notes,
                format_string("%s is taken from %s, not %s; to choose, name a file with --rtl",
                              name, chosen->path, other->path));
            return;
        }
}

static bool holds(const char *directory, const char *name) {
    char *path = path_join(directory, name);
    bool found = path_is_file(path);
    free(path);
    return found;
}

static const char *first_holder(const string_list *directories, const char *name) {
    for (size_t i = 0; i < directories->count; i++)
        if (holds(directories->items[i], name))
            return directories->items[i];
    return NULL;
}

// The directory from which `name` is found: a list's, the file's own, or the nearest of the
// sources.
static char *include_base(const source_order *order, const source_file *from, const char *name) {
    const char *listed = first_holder(&order->list->search_directories, name), *nearest = NULL;
    char *own = listed ? copy_string(listed) : path_directory(from->path);
    if (holds(own, name))
        return own;
    free(own);
    for (size_t i = 0, most_shared = 0; i < order->set.count; i++) {
        const char *path = order->set.files[i]->path;
        size_t shared = 0;
        if (!path_ends_with(path, name))
            continue;
        for (size_t k = 0; path[k] && path[k] == from->path[k]; k++)
            shared += path[k] == '/';
        if (shared > most_shared) {
            most_shared = shared;
            nearest = path;
        }
    }
    if (nearest)
        return format_string("%.*s", (int)(strlen(nearest) - strlen(name) - 1), nearest);
    return holds(".", name) ? path_absolute(".") : NULL;
}

// One that is not found may be behind an `ifdef, so it is left for Verilator to report.
static bool find_include(planner *plan, const source_file *from, const char *name,
                         source_file **found) {
    char *base = include_base(plan->order, from, name);
    *found = NULL;
    if (!base)
        return true;
    strings_add_once(&plan->order->search_directories, base);
    char *path = path_join(base, name);
    *found = sources_add_file(&plan->order->set, path, ORIGIN_LAST_RESORT, plan->why);
    free(path);
    free(base);
    return *found;
}

char *sources_pin_includes(const source_order *order, const source_file *file, const char *text) {
    byte_buffer pinned = {0};
    const char *copied = text;
    for (sv_token token = sv_first_token(file->includes.count ? text : ""); token.kind != SV_END;) {
        bool is_include = sv_token_is(token, "`include");
        token = sv_next_token(token);
        if (!is_include || token.kind != SV_STRING || token.length <= 2 || token.text[1] == '/')
            continue;
        char *name = format_string("%.*s", (int)token.length - 2, token.text + 1);
        char *base = include_base(order, file, name);
        const char *first = first_holder(&order->search_directories, name);
        if (base && first && strcmp(base, first) != 0) {
            buffer_print(&pinned, "%.*s%s/", (int)(token.text + 1 - copied), copied, base);
            copied = token.text + 1;
        }
        free(base);
        free(name);
    }
    if (pinned.size)
        buffer_append(&pinned, copied, strlen(copied) + 1);
    return (char *)pinned.bytes;
}

static bool need_file(planner *plan, source_file *file);

static bool need_name(planner *plan, const char *name) {
    source_file *file = best_declarer(plan, name);
    if (file && file->origin <= ORIGIN_FOUND && !file->is_needed)
        note_namesake(plan, name, file);
    return !file || need_file(plan, file);
}

static bool need_file(planner *plan, source_file *file) {
    if (file->is_needed)
        return true;
    file->is_needed = true;
    for (size_t i = 0; i < file->includes.count; i++) {
        source_file *header;
        if (!find_include(plan, file, file->includes.items[i], &header))
            return false;
        if (!header)
            continue;
        if (file->origin == ORIGIN_PROBE && header->origin < ORIGIN_NAMED)
            header->origin = ORIGIN_PROBE;
        header->is_included |= header->origin != ORIGIN_NAMED;
        digest_text(&file->included, header->contents.hex);
        if (!need_file(plan, header))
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

static bool is_ever_included(const source_set *set, const source_file *file) {
    for (size_t i = 0; i < set->count; i++)
        for (size_t k = 0; k < set->files[i]->includes.count; k++)
            if (strcmp(path_name(set->files[i]->includes.items[k]), path_name(file->path)) == 0)
                return true;
    return false;
}

// Such as a .sv of types or of `ifdef switches, which nothing mentions by a name that is indexed.
static bool is_loose_declarations(const source_set *set, const source_file *file) {
    return !file->has_design_units && !ends_with(file->path, "h") &&
           !json_object_get(file->mentioned, "bind") && !is_ever_included(set, file);
}

// A copy of one of our probes is not the design's.
static bool is_probe(const source_file *file) {
    return strstr(file->text, "lockstep_");
}

static bool binds_into_design(const planner *plan, const source_file *file) {
    const char *name;
    json_t *unused;
    json_object_foreach(file->bound_to, name, unused) {
        const source_file *target = best_declarer(plan, name);
        if (target && target->is_needed)
            return !is_probe(file);
    }
    return false;
}

// Without the top, Verilator is given everything, since a syntax error may be what hides it.
static bool is_root(const planner *plan, const source_file *file, bool has_top) {
    return !has_top || file->origin >= ORIGIN_NAMED ||
           (file->origin > ORIGIN_LAST_RESORT && is_loose_declarations(&plan->order->set, file));
}

static bool is_extra(const planner *plan, const source_file *file, arrangement how) {
    if (file->origin != ORIGIN_FOUND || !source_list_has_directory(plan->order->list))
        return false;
    if (how == ARRANGE_EVERYTHING)
        return !is_probe(file) && !is_ever_included(&plan->order->set, file);
    return how == ARRANGE_WITH_BINDS && binds_into_design(plan, file);
}

static bool mark_needed(planner *plan, const char *top, arrangement how) {
    const source_set *set = &plan->order->set;
    size_t count = set->count;
    bool has_top = json_object_get(plan->declarers, top), marked = true;
    for (size_t i = 0; marked && i < count; i++)
        marked = !is_root(plan, set->files[i], has_top) || need_file(plan, set->files[i]);
    marked = marked && need_name(plan, top);
    for (size_t i = 0; marked && i < count; i++) {
        source_file *file = set->files[i];
        if (how == ARRANGE_NEEDED && !file->is_needed && is_extra(plan, file, ARRANGE_WITH_BINDS))
            strings_take(
                &plan->order->notes,
                format_string("%s is left out, with any assertions that it binds: the design "
                              "does not build with it",
                              file->path));
        marked = file->is_needed || !is_extra(plan, file, how) || need_file(plan, file);
    }
    return marked;
}

static void append(source_order *order, source_file *file) {
    order->files =
        reserve_array(order->files, &order->capacity, order->count + 1, sizeof(source_file *));
    order->files[order->count++] = file;
}

static void place(planner *plan, source_file *file) {
    if (!file || !file->is_needed || file->is_placed)
        return;
    file->is_placed = true;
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
    // Of two modules of one name, Verilator keeps the first.
    json_object_foreach(file->declared, name, unused) {
        if (*name != '`')
            place(plan, best_declarer(plan, name));
    }
    append(plan->order, file);
}

bool source_list_has_directory(const source_list *list) {
    for (size_t i = 0; i < list->paths.count; i++)
        if (path_is_directory(list->paths.items[i]))
            return true;
    return false;
}

static bool add_all(source_order *order, const string_list *paths, source_origin origin,
                    failure *why) {
    bool added = true;
    for (size_t i = 0; added && i < paths->count; i++)
        if (origin != ORIGIN_PROBE && path_is_directory(paths->items[i]))
            added = sources_add_directory(&order->set, paths->items[i],
                                          origin == ORIGIN_SEARCHED ? origin : ORIGIN_FOUND,
                                          order->list, why);
        else
            added = sources_add_file(&order->set, paths->items[i], origin, why);
    return added;
}

static void keep_as_listed(source_order *order, const string_list *paths, source_origin origin) {
    for (size_t i = 0; i < paths->count; i++) {
        source_file *file = sources_find(&order->set, paths->items[i]);
        if (!file || file->origin != origin)
            continue;
        file->is_needed = file->is_placed = true;
        file->is_library = origin == ORIGIN_LIBRARY;
        append(order, file);
    }
}

static int by_preference(const void *left, const void *right) {
    const source_file *a = *(source_file *const *)left, *b = *(source_file *const *)right;
    int difference = preference(b, "") - preference(a, "");
    return difference ? difference : strcmp(a->path, b->path);
}

// Verilator looks here for a module or a header whose name a macro makes.
static void search_directories_of_found(source_order *order) {
    size_t count = order->set.count;
    source_file **files = allocate_zeroed(count + 1, sizeof(source_file *));
    memcpy((void *)files, (void *)order->set.files, count * sizeof(source_file *));
    qsort((void *)files, count, sizeof(source_file *), by_preference);
    for (size_t i = 0; i < count; i++) {
        char *directory = path_directory(files[i]->path);
        if (files[i]->origin == ORIGIN_FOUND && !strpbrk(directory, "$\"\\\n"))
            strings_add_once(&order->search_directories, directory);
        free(directory);
    }
    free((void *)files);
}

bool sources_arrange(source_order *order, const source_list *list, const string_list *probes,
                     const char *top, arrangement how, failure *why) {
    source_set *set = &order->set;
    order->list = list;
    strings_add_all(&order->search_directories, &list->search_directories);
    if (!add_all(order, &list->paths, ORIGIN_NAMED, why) ||
        !add_all(order, &list->libraries, ORIGIN_LIBRARY, why) ||
        (how != ARRANGE_AS_LISTED &&
         !add_all(order, &list->module_directories, ORIGIN_SEARCHED, why)))
        return false;
    if (!set->count && list->paths.count)
        return fail(why, "%s: holds no Verilog source", list->paths.items[0]);
    if (!add_all(order, probes, ORIGIN_PROBE, why))
        return false;
    if (how == ARRANGE_AS_LISTED) {
        keep_as_listed(order, &list->paths, ORIGIN_NAMED);
        keep_as_listed(order, &list->libraries, ORIGIN_LIBRARY);
    }
    planner plan = {order, index_declarers(set), why};
    bool marked = mark_needed(&plan, top, how);
    for (size_t i = 0; marked && i < set->count; i++)
        if (!set->files[i]->has_design_units && set->files[i]->origin < ORIGIN_NAMED)
            place(&plan, set->files[i]);
    for (size_t i = 0; marked && i < set->count; i++)
        place(&plan, set->files[i]);
    if (marked && source_list_has_directory(list))
        search_directories_of_found(order);
    json_decref(plan.declarers);
    return marked;
}

void source_order_free(source_order *order) {
    sources_free(&order->set);
    free((void *)order->files);
    strings_free(&order->search_directories);
    strings_free(&order->notes);
}

static const char *lacked_name(const source_order *order, const source_file *neighbour,
                               const char *mentions) {
    const char *name;
    json_t *unused;
    json_object_foreach(neighbour->declared, name, unused) {
        bool is_used = false, is_declared = false;
        for (size_t i = 0; i < order->count; i++) {
            is_used |= json_object_get(order->files[i]->mentioned, name) != NULL;
            is_declared |= json_object_get(order->files[i]->declared, name) != NULL;
        }
        if (is_used && !is_declared && strstr(mentions, name))
            return name;
    }
    return NULL;
}

char *sources_missing_neighbour(const source_order *order, const char *mentions, char **name) {
    string_list directories = {0}, paths = {0};
    for (size_t i = 0; i < order->count; i++) {
        char *directory = path_directory(order->files[i]->path);
        if (order->files[i]->origin == ORIGIN_NAMED && !strings_contain(&directories, directory))
            paths_in(directory, &paths, &(failure){0});
        strings_take(&directories, directory);
    }
    char *found = NULL;
    for (size_t i = 0; !found && i < paths.count; i++) {
        source_set one = {0};
        bool is_read = path_has_extension(paths.items[i], ".sv .v .svh .vh") &&
                       sources_add_file(&one, paths.items[i], ORIGIN_FOUND, &(failure){0});
        const char *lacked = is_read ? lacked_name(order, one.files[0], mentions) : NULL;
        if (lacked) {
            *name = copy_string(lacked);
            found = copy_string(paths.items[i]);
        }
        sources_free(&one);
    }
    strings_free(&paths);
    strings_free(&directories);
    return found;
}
