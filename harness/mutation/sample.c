#include "harness/mutation/sample.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/mutation/mechanical.h"
#include "harness/mutation/source_mutator.h"
#include "harness/nightly/progress.h"
#include "harness/support/child.h"
#include "harness/support/files.h"
#include "harness/support/paths.h"
#include "harness/verilator/build.h"

// A build is dear, so it takes more mutants than are needed, for those that will drop out.
enum { SPARE_MUTANTS = 8, MOST_IN_BATCH = 1000 };

typedef LIST_OF(const mutant *) batch;

typedef struct {
    const plan *work;
    const sample_options *options;
    string_list *unbuildable;
    sample *result;
    failure *why;
} sampler;

typedef struct {
    const target *where;
    const batch *members;
    char *log;
} build_job;

static design *build_batch(const target *where, const batch *members, failure *why) {
    string_list names = {0};
    for (size_t i = 0; i < members->count; i++)
        strings_add(&names, members->items[i]->name);
    design_options options = where->planned->options;
    options.mutant = members->items[0]->name;
    options.mutant_batch = &names;
    design *built = design_prepare(&options, where->facts.isa, &where->config, BUILD_PROBED, why);
    if (built)
        built->options.mutant_batch = NULL;
    strings_free(&names);
    return built;
}

static json_t *build_quietly(void *context) {
    const build_job *job = context;
    failure why = {0};
    int log = open(job->log, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    bool built = dup2(log, STDERR_FILENO) >= 0 && build_batch(job->where, job->members, &why);
    return json_boolean(!built && why.exit_code == EXIT_NO_BUILD);
}

// The messages of a build that failed, or NULL. One that succeeds is in the cache afterwards.
static char *build_errors(const sampler *self, const target *where, const batch *members) {
    char *directory = directory_create_temporary(self->why);
    if (!directory)
        return NULL;
    build_job job = {where, members, path_join(directory, "log")};
    json_t *failed = child_run(&(child_job){.run = build_quietly, .context = &job}, self->why);
    byte_buffer log = {0};
    if (json_is_true(failed))
        file_read(job.log, SIZE_MAX, &log, self->why);
    directory_remove(directory);
    json_decref(failed);
    free(job.log);
    free(directory);
    return (char *)log.bytes;
}

static bool is_blamed(const mutant *bug, const char *errors) {
    char *place = format_string("%s:", path_name(bug->rule.file));
    bool blamed = false;
    for (const char *at = strstr(errors, "%Error");
         at && !blamed && (at = strstr(at + 1, place));) {
        uint64_t line = strtoull(at + strlen(place), NULL, 10);
        blamed = strchr("/ ", at[-1]) && line >= bug->line && line <= bug->last_line;
    }
    free(place);
    return blamed;
}

static size_t drop_blamed(const sampler *self, batch *members, const char *errors) {
    size_t kept = 0, count = members->count;
    for (size_t i = 0; i < count; i++) {
        const mutant *bug = members->items[i];
        if (strings_contain(self->unbuildable, bug->name) ||
            (errors && (count == 1 || is_blamed(bug, errors))))
            strings_add_once(self->unbuildable, bug->name);
        else
            members->items[kept++] = bug;
    }
    members->count = kept;
    return count - kept;
}

static bool is_elaborated(const byte_buffer *library, size_t number) {
    char mark[48];
    int length = snprintf(mark, sizeof mark, MUTANT_MARK "%zu", number);
    return memmem(library->bytes, library->size, mark, (size_t)length + 1);
}

// A written mutant may need a configuration.
static bool suits(const mutant *bug, const target *where) {
    isa_config config = where->config;
    return !bug->set || (config_apply_json(where->facts.isa, &config, bug->set, &(failure){0}) &&
                         memcmp(&config, &where->config, sizeof config) == 0);
}

static bool build_for_target(const sampler *self, const batch *members, size_t index,
                             built_mutant *candidates) {
    const target *where = &self->work->targets.items[index];
    design *built = build_batch(where, members, self->why);
    if (!built)
        return false;
    *(design **)LIST_ADD(&self->result->builds) = built;
    byte_buffer library = {0};
    bool read = file_read(built->library, SIZE_MAX, &library, self->why);
    for (size_t i = 0; read && i < members->count; i++)
        if (self->options->written ? suits(members->items[i], where)
                                   : is_elaborated(&library, i + 1))
            candidates[i].builds[index] = built;
    buffer_free(&library);
    return read;
}

static bool needs_more(const sampler *self) {
    return self->options->written || self->result->drawn.count < self->options->count;
}

static bool draw_from(const sampler *self, const batch *members) {
    size_t targets = self->work->targets.count;
    built_mutant *candidates = allocate_zeroed(members->count, sizeof *candidates);
    for (size_t i = 0; i < members->count; i++)
        candidates[i] =
            (built_mutant){members->items[i], i + 1, allocate_zeroed(targets, sizeof(design *))};
    bool built = true;
    for (size_t k = 0; built && k < targets; k++)
        built =
            !self->work->targets.items[k].built || build_for_target(self, members, k, candidates);
    for (size_t i = 0; i < members->count; i++) {
        bool shows = self->options->written;
        for (size_t k = 0; k < targets; k++)
            shows |= candidates[i].builds[k] != NULL;
        self->result->unelaborated += !shows && needs_more(self);
        if (shows && needs_more(self))
            *(built_mutant *)LIST_ADD(&self->result->drawn) = candidates[i];
        else
            free((void *)candidates[i].builds);
    }
    free(candidates);
    return built;
}

// Drops the mutants on the lines that the errors name. If they name none, each half goes alone.
static bool draw_buildable(const sampler *self, batch members) {
    drop_blamed(self, &members, NULL);
    for (size_t k = 0; members.count && needs_more(self) && k < self->work->targets.count;) {
        const target *where = &self->work->targets.items[k];
        char *errors = where->built ? build_errors(self, where, &members) : NULL;
        bool is_unexplained = errors && !drop_blamed(self, &members, errors);
        k = errors ? 0 : k + 1;
        free(errors);
        size_t half = members.count / 2;
        if (is_unexplained)
            return draw_buildable(self, (batch){.items = members.items, .count = half}) &&
                   draw_buildable(
                       self, (batch){.items = members.items + half, .count = members.count - half});
    }
    return !members.count || !needs_more(self) || draw_from(self, &members);
}

static bool is_excluded(const mutant *bug, const string_list *patterns) {
    bool excluded = false;
    for (size_t i = 0; !excluded && i < patterns->count; i++) {
        char *anywhere = format_string("*/%s", patterns->items[i]);
        excluded = fnmatch(anywhere, bug->rule.file, FNM_LEADING_DIR) == 0 ||
                   fnmatch(patterns->items[i], bug->rule.file, FNM_LEADING_DIR) == 0;
        free(anywhere);
    }
    return excluded;
}

static bool draw_mechanical(const sampler *self) {
    const mutant_list *all = &self->result->all;
    bool drawn = true;
    for (size_t next = 0; drawn && next < all->count && needs_more(self);) {
        uint64_t needed = self->options->count - self->result->drawn.count;
        uint64_t size = smaller(needed + needed / 2 + SPARE_MUTANTS, MOST_IN_BATCH);
        batch members = {0};
        for (; next < all->count && members.count < size; next++)
            if (!is_excluded(&all->items[next], &self->options->excluded))
                *(const mutant **)LIST_ADD(&members) = &all->items[next];
        if (members.count)
            progress_remark("lockstep: building the design with its mutants");
        drawn = draw_buildable(self, members);
        free((void *)members.items);
    }
    return drawn;
}

static bool draw_written(const sampler *self) {
    batch members = {0};
    FOR_EACH (mutant, bug, self->result->all)
        *(const mutant **)LIST_ADD(&members) = bug;
    bool drawn = !members.count || draw_from(self, &members);
    free((void *)members.items);
    return drawn;
}

bool sample_build(const plan *work, const sample_options *options, string_list *unbuildable,
                  sample *result, failure *why) {
    const design_options *wanted = &work->settings->designs.items->options;
    sampler self = {work, options, unbuildable, result, why};
    if (options->written)
        return design_list_mutants(wanted, false, &result->all, why) && draw_written(&self);
    design_binding *binding = binding_load(wanted, why);
    bool read = binding && design_read_rtl(wanted, &result->rtl, why);
    if (read)
        mechanical_mutants(binding, &result->rtl, options->seed, &result->all);
    binding_free(binding);
    return read && draw_mechanical(&self);
}

void sample_free(sample *result) {
    FOR_EACH (built_mutant, each, result->drawn)
        free((void *)each->builds);
    for (size_t i = 0; i < result->builds.count; i++)
        design_destroy(result->builds.items[i]);
    free(result->drawn.items);
    free((void *)result->builds.items);
    mutants_free(&result->all);
    source_texts_free(&result->rtl);
}
