#include "harness/verilator/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "harness/support/cache.h"
#include "harness/support/files.h"
#include "harness/support/paths.h"
#include "harness/support/tool_process.h"
#include "harness/verilator/compile.h"
#include "harness/verilator/diagnosis.h"
#include "harness/verilator/verilate.h"

enum { MOST_TRIES = 3 }; // While sources are being saved.

typedef struct {
    design *built;
    const isa_config *config;
    bool only_reads; // Learn which files make up the design, and compile nothing.
    bool is_tuned;
    design_trainer train;
    void *context;
} build_order;

typedef struct {
    build_order order;
    build_request request;
    compiler tool; // Zero if there is none, when any compiler's build will do.
    recipe recipes[ARRANGEMENTS];
    size_t recipe_count;
    const recipe *chosen;
    manifest inputs;
    char *changed; // A file that was saved during the build.
    failure *why;
} builder;

// A night prepares one design for many configurations.
static void print_once(const char *note) {
    static string_list printed;
    if (!strings_contain(&printed, note))
        fprintf(stderr, "lockstep: %s\n", note);
    strings_add_once(&printed, note);
}

static void print_notes(const string_list *notes) {
    for (size_t i = 0; i < notes->count; i++)
        print_once(notes->items[i]);
}

static void announce(const builder *self) {
    static const char *const variants[] = {[BUILD_PROBED] = "",
                                           [BUILD_BLACK_BOX] = ", without probes",
                                           [BUILD_WAVES] = ", with waves",
                                           [BUILD_LINE_COVERAGE] = ", with line coverage"};
    const design *built = self->order.built;
    fprintf(stderr, "lockstep: %s %s%s%s%s%s (once; it is cached)\n",
            self->order.only_reads ? "reading" : "building", built->options.dut,
            self->request.edits.copies.paths.count ? " with its mutants" : "",
            self->request.is_systemc ? ", for SystemC" : "", variants[built->variant],
            self->order.is_tuned ? ", tuned for this CPU" : "");
}

// Beside each build the cache has a record: its cost in CPU seconds, and the library that was last
// made for it, which serves a machine that has no compiler.
static char *record_path(const builder *self, const char *extension) {
    digest key = self->inputs.build;
    if (self->order.is_tuned)
        digest_cpu_kind(&key);
    if (*extension)
        digest_text(&key, self->tool.hash.hex);
    return cache_path("designs", &key, extension, self->why);
}

static bool find_library(builder *self) {
    design *built = self->order.built;
    char *path = record_path(self, ""), *last = NULL;
    byte_buffer record = {0};
    if (path && cache_read(path, &record))
        built->build_seconds = strtod((char *)record.bytes, &last);
    free(built->library);
    built->library = self->tool.command || !last
                         ? record_path(self, ".so")
                         : format_string("%.*s%s", (int)(path_name(path) - path), path, last + 1);
    built->library_pin = built->library ? cache_pin(built->library) : -1;
    buffer_free(&record);
    free(path);
    return built->library_pin >= 0;
}

static bool store_library(builder *self, const char *made, double seconds) {
    char *path = record_path(self, ""), *library = record_path(self, ".so");
    char *record = format_string("%.1f %s", seconds, library ? path_name(library) : "");
    bool stored = path && library && cache_store(made, library, self->why) &&
                  cache_write(path, record, strlen(record), self->why) &&
                  (find_library(self) || fail(self->why, "%s: cannot be read back", library));
    free(record);
    free(library);
    free(path);
    return stored;
}

static bool is_cached(builder *self, const recipe *plan) {
    self->chosen = plan;
    if (manifest_find(&self->inputs, plan) &&
        (self->order.only_reads || (self->inputs.is_compiled && find_library(self))))
        return true;
    manifest_free(&self->inputs);
    return false;
}

// Adds the next way to arrange the sources, unless it changes nothing. Only the first must succeed.
static bool add_recipe(builder *self, arrangement how) {
    recipe *plan = &self->recipes[self->recipe_count];
    const recipe *earlier = self->recipe_count ? plan - 1 : NULL;
    bool is_new =
        recipe_gather(plan, &self->request, how, earlier, earlier ? &(failure){0} : self->why) &&
        !(earlier && recipes_are_alike(plan, earlier));
    if (is_new)
        self->recipe_count++;
    else
        recipe_free(plan);
    return is_new;
}

static size_t count_errors(const char *output) {
    size_t count = 0;
    while ((output = strstr(output + 1, "%Error")))
        count++;
    return count;
}

// Tries each recipe in turn. If all fail, the one with the fewest errors is likely the one meant.
static bool verilate_any(builder *self, const char *directory) {
    char *output = NULL, *best_output = NULL;
    const recipe *best = NULL;
    bool done = false, is_final = false;
    for (size_t i = 0; !done && !is_final && i < self->recipe_count; i++) {
        self->chosen = &self->recipes[i];
        done = verilate(self->chosen, directory, &output, self->why);
        // The design's own refusal stands, and so does one of its delays.
        is_final = !output || strstr(output, "%Error-USER") || strstr(output, "%Error-STMTDLY");
        if (!done && output && *output &&
            (!best || is_final || count_errors(output) < count_errors(best_output))) {
            free(best_output);
            best_output = output;
            best = self->chosen;
            output = NULL;
        }
    }
    if (done && output && strstr(output, "%Warning-ASSIGNDLY"))
        print_once("the delays in this design's assignments are left out, as under --no-timing");
    if (done && self->recipes[0].how == ARRANGE_AS_LISTED && best)
        print_once("Verilator does not build the sources as they are listed, so lockstep has put "
                   "them in order and found their includes");
    if (!done && best) {
        fputs(best_output, stderr);
        diagnose_verilator(best, best_output, self->why);
    } else if (!done && output) {
        fail(self->why, "%s failed without a message", self->request.tool.path);
        no_build(self->why);
    }
    free(output);
    free(best_output);
    return done;
}

static double children_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void describe(const builder *self) {
    design *built = self->order.built;
    string_list plusargs = {.items = built->plusargs, .count = built->plusarg_count};
    strings_free(&plusargs);
    strings_add_all(&plusargs, &built->binding->plusargs);
    strings_add_all(&plusargs, &self->request.edits.plusargs);
    built->plusargs = plusargs.items;
    built->plusarg_count = plusargs.count;
    digest identity = self->inputs.identity;
    digest_strings(&identity, &plusargs);
    char *timing = json_dumps(built->binding->timing_plusargs, JSON_SORT_KEYS);
    digest_text(&identity, timing ? timing : "");
    free(timing);
    memcpy(built->identity, identity.hex, sizeof identity.hex);
    memcpy(built->rtl_hash, self->inputs.rtl_hash.hex, sizeof identity.hex);
    free(built->tool_version);
    built->tool_version = copy_string(self->request.tool.version);
}

static bool compile(builder *self, const char *directory, char *made) {
    const build_order *order = &self->order;
    if (!self->tool.command && !compiler_find(&self->tool, self->why))
        return false;
    if (!compile_design(self->chosen, &self->tool, directory,
                        order->is_tuned ? COMPILE_PROFILING : COMPILE_QUICK, &self->inputs,
                        self->why))
        return false;
    if (!order->is_tuned)
        return true;
    describe(self);
    design profiling = *order->built;
    profiling.library = made;
    return order->train(&profiling, order->context, self->why) &&
           compile_design(self->chosen, &self->tool, directory, COMPILE_TUNED, &self->inputs,
                          self->why);
}

// The files that Verilator read may be saved again while the C++ compiles. The build is then of
// what they were, and is kept under that.
static bool build_in(builder *self, const char *directory) {
    manifest *inputs = &self->inputs;
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    double seconds = children_seconds();
    if (!verilate_any(self, directory) ||
        !verilate_list_inputs(self->chosen, directory, inputs, &self->changed, self->why) ||
        self->changed || (self->changed = manifest_written_since(inputs, self->chosen, start)))
        return false;
    bool has_user_code = inputs->calls_c || *self->order.built->binding->driver == '/';
    inputs->is_compiled = !has_user_code;
    if (self->order.only_reads || (!has_user_code && find_library(self)))
        return manifest_store(inputs, self->chosen, self->why);
    char *made = path_join(directory, COMPILED_LIBRARY);
    bool built = compile(self, directory, made);
    if (built && has_user_code) {
        inputs->is_compiled = true;
        built = manifest_digest(inputs, self->chosen, self->why) &&
                !(self->changed = manifest_written_since(inputs, self->chosen, start));
    }
    built = built && store_library(self, made, children_seconds() - seconds) &&
            manifest_store(inputs, self->chosen, self->why);
    free(made);
    return built;
}

static bool find_or_build(builder *self) {
    bool has_directory = source_list_has_directory(&self->request.listed);
    for (arrangement how = has_directory; how < ARRANGEMENTS; how++) {
        if (add_recipe(self, how) && is_cached(self, &self->recipes[self->recipe_count - 1]))
            return true;
        if (!self->recipe_count)
            return false;
    }
    if (self->order.is_tuned && !self->order.train)
        return fail(self->why, "there is no tuned build of %s yet", self->order.built->options.dut);
    digest key = self->recipes[0].key;
    digest_text(&key, self->order.is_tuned ? "tuned" : "");
    workspace work;
    if (!workspace_open(&work, &key, self->why))
        return false;
    // Another run may have built it while this one waited.
    bool built = false;
    for (size_t i = 0; !built && i < self->recipe_count; i++)
        built = is_cached(self, &self->recipes[i]);
    if (!built) {
        announce(self);
        built = build_in(self, work.directory);
    }
    workspace_close(&work);
    return built;
}

static void builder_free(builder *self) {
    for (size_t i = 0; i < self->recipe_count; i++)
        recipe_free(&self->recipes[i]);
    request_free(&self->request);
    free(self->tool.command);
    manifest_free(&self->inputs);
    free(self->changed);
}

static bool list_rtl(const source_order *order, const string_list *looked_up, source_texts *rtl,
                     failure *why) {
    for (size_t i = 0; i < order->count; i++) {
        const source_file *file = order->files[i];
        if (file->origin != ORIGIN_PROBE && !strings_contain(&rtl->paths, file->path)) {
            strings_add(&rtl->paths, file->path);
            strings_add(&rtl->texts, file->text);
        }
    }
    for (size_t i = 0; i < looked_up->count; i++) {
        byte_buffer text = {0};
        if (!file_read(looked_up->items[i], SOURCE_SIZE_LIMIT, &text, why))
            return false;
        strings_take(&rtl->paths, path_absolute(looked_up->items[i]));
        strings_take(&rtl->texts, (char *)text.bytes);
    }
    return true;
}

// Which files of a bare directory are built is our own choice, and needs no Verilator.
static bool read_rtl(design *target, const isa_config *config, source_texts *rtl, failure *why) {
    builder self = {.order = {.built = target, .config = config, .only_reads = true}, .why = why};
    source_order order = {0};
    bool read = request_gather(&self.request, target, why);
    if (read && source_list_has_directory(&self.request.listed)) {
        read = sources_arrange(&order, &self.request.relaxed, &self.request.probes,
                               target->binding->top, ARRANGE_WITH_BINDS, why) &&
               list_rtl(&order, &self.inputs.looked_up, rtl, why);
    } else if (read) {
        read = request_configure(&self.request, config, why) &&
               (find_or_build(&self) ||
                (self.changed && fail(why, "%s was saved as it was read", self.changed))) &&
               list_rtl(&self.chosen->order, &self.inputs.looked_up, rtl, why);
    }
    source_order_free(&order);
    builder_free(&self);
    return read;
}

static bool add_mutant(builder *self) {
    design *built = self->order.built;
    if (!design_options_mutant(&built->options))
        return true;
    source_texts rtl = {0};
    bool edited = read_rtl(built, self->order.config, &rtl, self->why) &&
                  design_mutator->edit(&built->options, built->binding, &rtl, &self->request.edits,
                                       self->why);
    source_texts_free(&rtl);
    return edited;
}

static design *fulfil(build_order order, failure *why) {
    bool is_ready = false, is_changed = order.built;
    for (unsigned tries = 0; is_changed && tries < MOST_TRIES; tries++) {
        builder self = {.order = order, .why = why};
        compiler_find(&self.tool, &(failure){0});
        is_ready = request_gather(&self.request, order.built, why);
        print_notes(&self.request.listed.notes);
        is_ready = is_ready && add_mutant(&self) &&
                   request_configure(&self.request, order.config, why) && find_or_build(&self);
        if (is_ready) {
            print_notes(&self.chosen->order.notes);
            describe(&self);
        }
        if ((is_changed = self.changed))
            is_ready =
                fail(why, "%s keeps changing during the build", self.changed) || no_build(why);
        builder_free(&self);
    }
    if (is_ready)
        return order.built;
    design_destroy(order.built);
    return NULL;
}

design *design_prepare(const design_options *options, const isa *set, const isa_config *config,
                       build_variant variant, failure *why) {
    return fulfil(
        (build_order){.built = design_create(options, set, variant, why), .config = config}, why);
}

design *design_tune(const design *quick, const isa_config *config, design_trainer train,
                    void *context, failure *why) {
    design *built = design_create(&quick->options, quick->binding->isa, quick->variant, why);
    built = fulfil((build_order){built, config, .is_tuned = true, train, context}, why);
    if (!built || strcmp(built->identity, quick->identity) == 0)
        return built;
    fail(why, "the sources of %s have changed since it was first built", quick->options.dut);
    design_destroy(built);
    return NULL;
}

bool design_read_rtl(const design_options *options, source_texts *rtl, failure *why) {
    design target = {.options = *options, .binding = binding_load(options, why)};
    if (!target.binding)
        return false;
    isa_config config = config_defaults(target.binding->isa);
    bool read = isa_resolve_config(&config, why) && read_rtl(&target, &config, rtl, why);
    binding_free(target.binding);
    return read;
}
