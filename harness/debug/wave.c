#include "harness/debug/wave.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/shell_word.h"

enum { MARGIN_CYCLES = 32, MOST_CYCLES_BEFORE = 2000, TIME_PER_CYCLE = 10 };

// When the blamed instruction was issued, and the last cycle before `limit` with any progress.
static void read_timeline(const rtl_divergence *divergence, uint64_t limit, uint64_t *issue,
                          uint64_t *last_progress) {
    for (size_t i = 0; i < divergence->timeline.count; i++) {
        const timeline_entry *entry = &divergence->timeline.items[i];
        if (entry->slice != divergence->slice)
            continue;
        if (entry->instruction.index.value == divergence->blamed.index.value)
            *issue = entry->issue.value;
        uint64_t latest = larger(larger(entry->issue.value, entry->start.value), entry->done.value);
        *last_progress = larger(*last_progress, smaller(latest, limit));
    }
}

// What matters is when the array was corrupted or the design fell silent, not when that was
// noticed.
static cycle_window window_around(const run_result *result, uint64_t cycles_before) {
    const rtl_divergence *divergence = result->divergence;
    if (!divergence) // The trace is of a run that never ended.
        return (cycle_window){result->cycles - smaller(result->cycles, MOST_CYCLES_BEFORE),
                              result->cycles, result->cycles + MOST_CYCLES_BEFORE};
    uint64_t marked = divergence->cycle.value;
    if (divergence->corruption)
        marked = number_or(divergence->corruption->cycle, marked);
    uint64_t issue = marked, last_progress = 0, after = MARGIN_CYCLES;
    read_timeline(divergence, marked, &issue, &last_progress);
    if (divergence->kind == DIVERGENCE_HANG) {
        after = smaller(marked - last_progress, MOST_CYCLES_BEFORE / 2) + MARGIN_CYCLES;
        marked = last_progress;
    }
    if (!cycles_before)
        cycles_before =
            smaller(marked - smaller(issue, marked), MOST_CYCLES_BEFORE) + MARGIN_CYCLES;
    return (cycle_window){marked - smaller(cycles_before, marked), marked, marked + after};
}

typedef struct {
    const design_binding *binding;
    const char *instance;
    const rtl_divergence *found;
} signal_context;

// {slice}, {instance}, a coordinate of the wrong element, or a key of the binding's "names".
static bool add_placeholder(byte_buffer *text, const char *key, const signal_context *context) {
    const json_t *coordinate =
        context->found ? json_object_get(context->found->element.location, key) : NULL;
    const char *name = json_string_value(
        json_object_get(json_object_get(context->binding->document, "names"), key));
    if (strcmp(key, "slice") == 0)
        buffer_print(text, "%" PRIu64, context->found ? context->found->slice : 0);
    else if (strcmp(key, "instance") == 0 && context->instance)
        buffer_print(text, "%s", context->instance);
    else if (json_is_integer(coordinate))
        buffer_print(text, "%" JSON_INTEGER_FORMAT, json_integer_value(coordinate));
    else if (name)
        buffer_print(text, "%s", *name ? name : key);
    else
        return false;
    return true;
}

// One with a placeholder that has no value here is left out.
static void add_signal(byte_buffer *text, const char *pattern, const signal_context *context) {
    size_t size_before = text->size;
    // GTKWave's flags for a vector in hex, and for a single bit.
    buffer_print(text, "%s\n", strchr(pattern, ':') ? "@22" : "@28");
    char *copy = copy_string(pattern);
    bool is_whole = true;
    for (char *rest = copy; rest && is_whole;) {
        buffer_print(text, "%s", strsep(&rest, "{"));
        is_whole = !rest || add_placeholder(text, strsep(&rest, "}"), context);
    }
    buffer_print(text, "\n");
    text->size = is_whole ? text->size : size_before;
    free(copy);
}

static void add_group(byte_buffer *text, const char *key, const char *title,
                      const signal_context *context) {
    const json_t *patterns = key ? json_object_get(context->binding->waves, key) : NULL;
    if (json_array_size(patterns))
        buffer_print(text, "@200\n-%s\n", title);
    for (size_t i = 0; json_is_string(json_array_get(patterns, i)); i++)
        add_signal(text, json_string_value(json_array_get(patterns, i)), context);
}

static bool write_save_file(const char *path, const char *wave_path, const signal_context *context,
                            cycle_window window, failure *why) {
    uint64_t marker = window.marked * TIME_PER_CYCLE;
    // At zoom -z a pixel is about 2^z / 200 time units; this shows some fifty cycles.
    int zoom = 7;
    byte_buffer text = {0};
    buffer_print(&text, "[dumpfile] \"%s\"\n[timestart] %" PRIu64 "\n*-%d.000000 %" PRIu64 "\n",
                 basename(wave_path),
                 larger(window.first, window.marked - smaller(window.marked, MARGIN_CYCLES)) *
                     TIME_PER_CYCLE,
                 zoom, marker);
    add_group(&text, "*", "design", context);
    if (context->found) {
        add_group(&text, context->found->element.space, "the wrong element", context);
        add_group(&text, context->found->unit, context->found->unit, context);
    }
    bool is_written = file_replace(path, text.bytes, text.size, why);
    buffer_free(&text);
    return is_written;
}

static char *save_path_beside(const char *wave_path) {
    const char *suffix = strrchr(wave_path, '.');
    bool is_fst = suffix && strcasecmp(suffix, ".fst") == 0;
    return format_string(
        "%.*s.gtkw", (int)(is_fst ? (size_t)(suffix - wave_path) : strlen(wave_path)), wave_path);
}

static run_result *run_with_waves(const trace *recorded, const design *built, run_options how,
                                  const char *path, cycle_window window) {
    unlink(path);
    how.wave_path = path;
    how.wave_first = window.first;
    how.wave_last = window.last;
    return run_case(recorded->source, built, &how);
}

// One run is enough when the divergence is where the trace has it.
static run_result *capture(const trace *recorded, const design *built,
                           const replay_options *options, run_options how, const char *path,
                           cycle_window *window) {
    bool needs_locating = how.locate_corruption =
        divergence_involves_corruption(recorded->result->divergence);
    *window = window_around(recorded->result, options->wave_cycles);
    run_result *result = needs_locating ? run_case(recorded->source, built, &how)
                                        : run_with_waves(recorded, built, how, path, *window);
    uint64_t recorded_cycle = window->marked;
    if (result->verdict == VERDICT_DIVERGED)
        *window = window_around(result, options->wave_cycles);
    if (needs_locating || window->marked != recorded_cycle)
        result_free(run_with_waves(recorded, built, (run_options){.power_up = how.power_up}, path,
                                   *window));
    return result;
}

static bool publish(const char *partial, const trace *recorded, const design *built,
                    const char *wave_path, cycle_window window, run_result *result, failure *why) {
    if (rename(partial, wave_path) != 0)
        return errno == ENOENT ? fail(why,
                                      "%s: no waves were written of cycles %" PRIu64 " to %" PRIu64
                                      "; the run ended at cycle %" PRIu64,
                                      wave_path, window.first, window.last, result->cycles)
                               : fail(why, "%s: %s", wave_path, strerror(errno));
    char *save_path = save_path_beside(wave_path);
    const run_result *marked = result->verdict == VERDICT_DIVERGED ? result : recorded->result;
    bool is_written = write_save_file(
        save_path, wave_path,
        &(signal_context){built->binding, result->instance, marked->divergence}, window, why);
    json_t *wave = json_object();
    set_text(wave, "file", wave_path);
    set_text(wave, "save_file", save_path);
    set_number(wave, "first_cycle", window.first);
    set_number(wave, "marked_cycle", window.marked);
    set_number(wave, "last_cycle", window.last);
    result_attach(result, "wave", wave);
    free(save_path);
    return is_written;
}

run_result *wave_run(const trace *recorded, const design *built, const replay_options *options,
                     run_options how, cycle_window *window) {
    failure why;
    char *partial = format_string("%s.%d.partial", options->wave_path, (int)getpid());
    run_result *result = NULL;
    // Finds out before the run whether the place can be written.
    if (directory_create_for(partial, &why) && file_replace(partial, "", 0, &why)) {
        result = capture(recorded, built, options, how, partial, window);
        window->last = larger(smaller(window->last, result->cycles), window->first);
        if (result->verdict != VERDICT_ERROR &&
            !publish(partial, recorded, built, options->wave_path, *window, result, &why)) {
            result_free(result);
            result = NULL;
        }
    }
    unlink(partial);
    free(partial);
    return result ? result : result_of_failure(&why);
}

void wave_print(const char *wave_path, cycle_window window, FILE *out) {
    char *save_path = save_path_beside(wave_path);
    char *file = shell_path(wave_path), *save = shell_path(save_path);
    fprintf(out,
            "Waves of cycles %" PRIu64 " to %" PRIu64 ", with a marker at %" PRIu64
            ":\n  gtkwave %s %s\n",
            window.first, window.last, window.marked, file, save);
    free(save_path);
    free(file);
    free(save);
}
