#include "harness/verilator/diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/json_fields.h"
#include "harness/support/tool_process.h"
#include "sim/support/alloc.h"

enum { MOST_SIGNALS_NAMED = 6 };

static bool is_about_probe(const recipe *plan, const char *line) {
    for (size_t i = 0; i < plan->order.count; i++) {
        const source_file *file = plan->order.files[i];
        // Verilator 5.006 prints a path only up to its first space.
        if (file->origin == ORIGIN_PROBE &&
            memmem(line, strlen(line), file->path, strcspn(file->path, " ")))
            return true;
    }
    return false;
}

// The last name in quotes, as in: Can't find definition of 'fin' in dotted variable: 'u_seq.fin'
static char *missing_name(char *line) {
    char *close = strrchr(line, '\'');
    if (!starts_with(line, "%Error") || !strstr(line, "Can't find definition of") || !close)
        return NULL;
    *close = 0;
    char *open = strrchr(line, '\'');
    return open ? open + 1 : NULL;
}

static const char *last_component(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

// Verilator may spell a name with more or less of its scope than the binding does.
static const char *purpose_of(json_t *signals, const char *name) {
    const char *listed, *purpose = NULL;
    json_t *value;
    json_object_foreach(signals, listed, value) {
        if (strcmp(listed, name) == 0)
            return json_string_value(value);
        if (!purpose && strcmp(last_component(listed), last_component(name)) == 0)
            purpose = json_string_value(value);
    }
    return purpose;
}

static void name_missing_signals(const design_binding *binding, const string_list *names,
                                 failure *why) {
    fail(why, "the probe reads what this RTL lacks:");
    for (size_t i = 0; i < names->count && i < MOST_SIGNALS_NAMED; i++) {
        const char *purpose = purpose_of(binding->signals, names->items[i]);
        fail(why, "%s\n  %s%s%s", why->message, names->items[i], purpose ? ": " : "",
             purpose ? purpose : "");
    }
    if (names->count > MOST_SIGNALS_NAMED)
        fail(why, "%s\n  and %zu more", why->message, names->count - MOST_SIGNALS_NAMED);
    fail(why, "%s\nCorrect the names %s, or use %s", why->message,
         json_object_get(binding->document, "names")
             ? "under \"names\" in a binding that extends this one"
             : "in a copy of the probe",
         binding->has_ports_only_probes ? "--ports-only" : "`bisect --black-box`");
}

static bool is_declared(const recipe *plan, const char *name) {
    for (size_t i = 0; i < plan->order.count; i++)
        if (json_object_get(plan->order.files[i]->declared, name))
            return true;
    return false;
}

// The rest of the line in which `text` first stands, as the length and start for a %.*s.
#define LINE_FROM(text) (int)strcspn(text, "\n"), text

static void name_cause(const recipe *plan, const char *output, failure *why) {
    const design *target = plan->request->target;
    const char *top = target->binding->top, *first = strstr(output, "%Error");
    const char *refusal = strstr(output, "%Error-USER"), *delay = strstr(output, "%Error-STMTDLY");
    char *quoted_top = format_string("'%s'", top), *lacked = NULL;
    char *neighbour = sources_missing_neighbour(&plan->order, output, &lacked);
    if (refusal)
        fail(why, "the design refuses to be built: %.*s", LINE_FROM(strchr(refusal, ' ') + 1));
    else if (delay)
        fail(why,
             "%.*s the design waits on a delay, and no time passes within a cycle of lockstep's "
             "clock. Add --no-timing to the list to leave the delay out, or use `lockstep flags` "
             "with your own testbench",
             (int)strcspn(strchr(delay, ' ') + 1, " "), strchr(delay, ' ') + 1);
    else if (!is_declared(plan, top) && strstr(output, quoted_top) &&
             !strstr(output, "syntax error"))
        fail(why, "the sources have no module %s; --top or a binding names another", top);
    else if (neighbour)
        fail(why,
             "%s is in %s, which is not among the sources; add it, or its directory, with --rtl",
             lacked, neighbour);
    else
        fail(why, "Verilator could not build %s; its messages are above, and begin: %.*s",
             target->options.dut, LINE_FROM(first ? first : output));
    free(quoted_top);
    free(neighbour);
    free(lacked);
}

void diagnose_verilator(const recipe *plan, char *output, failure *why) {
    const design_binding *binding = plan->request->target->binding;
    const char *option = strstr(output, "%Error: Invalid option: ");
    if (option) {
        fail(why,
             "the source list or the binding has an option that is neither Verilator's nor known "
             "to be harmless: %.*s",
             LINE_FROM(strchr(option + strlen("%Error:"), ':') + 2));
        return;
    }
    name_cause(plan, output, why);
    bool has_top =
        is_declared(plan, binding->top) || !starts_with(why->message, "the sources have no");
    string_list missing = {0};
    for (char *line; (line = strsep(&output, "\n"));) {
        const char *name = is_about_probe(plan, line) ? missing_name(line) : NULL;
        if (name)
            strings_add_once(&missing, name);
    }
    if (missing.count && has_top)
        name_missing_signals(binding, &missing, why);
    strings_free(&missing);

    if (verilator_is_older(&plan->request->tool, binding->minimum_verilator))
        fail(
            why,
            "%s\nThis is %s, but the design needs a newer one, such as %s (%s). " GETTING_VERILATOR,
            why->message, plan->request->tool.version, binding->minimum_verilator,
            binding->minimum_verilator_reason);
    no_build(why);
}
