// The built-in instruction sets, and the loading of users' own.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/isa/compiled_model.h"
#include "harness/isa/guard.h"
#include "harness/isa/python/python.h"
#include "harness/support/digest.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

extern const lockstep_isa definition_otpu, definition_npu;

isa isa_otpu, isa_npu;

static const struct {
    isa *set;
    const lockstep_isa *definition;
} builtins[] = {{&isa_otpu, &definition_otpu}, {&isa_npu, &definition_npu}};

__attribute__((constructor(101))) static void complete_builtins(void) {
    failure why;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (!isa_complete(builtins[i].set, builtins[i].definition, &why)) {
            fprintf(stderr, "lockstep: %s: %s\n", builtins[i].definition->name, why.message);
            abort();
        }
}

const isa *isa_builtin_at(size_t position) {
    return position < COUNT_OF(builtins) ? builtins[position].set : NULL;
}

const isa *isa_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcasecmp(builtins[i].definition->name, name) == 0)
            return builtins[i].set;
    return NULL;
}

const lockstep_isa *lockstep_builtin_isa(const char *name) {
    const isa *set = isa_find(name);
    return set ? &set->public : NULL;
}

bool isa_answers_to(const isa *set, const char *name) {
    return strcasecmp(set->name, name) == 0 || (set->base && isa_answers_to(set->base, name));
}

const isa *isa_choose(const char *name, const isa *reference, failure *why) {
    if (reference && name && !isa_answers_to(reference, name)) {
        fail(why, "the ISA is '%.60s', but %s is a model of '%s'", name,
             reference->reference ? reference->reference : "the reference", reference->name);
        return NULL;
    }
    const isa *set = reference ? reference : name ? isa_find(name) : isa_builtin_at(0);
    if (set)
        return set;
    fail(why, "the ISA is '%.60s', not", name);
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        fail(why, "%s%s %s", why->message, i ? " or" : "", builtins[i].definition->name);
    fail(why, "%s; any other needs --reference", why->message);
    return NULL;
}

// A kind's `load` returns a definition that lasts, and lists the files that make the model's hash.
typedef struct {
    const char *suffix; // NULL for a directory.
    const lockstep_isa *(*load)(const char *path, string_list *files, failure *why);
    bool is_guarded;
} reference_kind;

static const reference_kind kinds[] = {
    {".c", c_file_load, true},
    {".so", shared_object_load, true},
    {".py", python_model_load, false},
    {NULL, checkout_load, false},
};

static const reference_kind *kind_of(const char *path) {
    const char *suffix = strrchr(path_name(path), '.');
    for (const reference_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (path_is_directory(path)
                ? !kind->suffix
                : kind->suffix && suffix && strcasecmp(suffix, kind->suffix) == 0)
            return kind;
    return NULL;
}

typedef struct loaded {
    isa set;
    digest hash;
    const reference_kind *kind;
    string_list files;
    failure why;
    bool is_good;
    struct loaded *next;
} loaded;

static void load(void *context) {
    loaded *self = context;
    const lockstep_isa *definition =
        self->kind->load(self->set.reference, &self->files, &self->why);
    bool is_good = definition && isa_complete(&self->set, definition, &self->why);
    for (size_t i = 0; is_good && i < self->files.count; i++)
        is_good = digest_file(&self->hash, self->files.items[i], &self->why);
    self->set.content_hash = self->hash.hex;
    self->is_good = is_good || fail(&self->why, "%s: %s", self->set.reference, self->why.message);
}

// A failure is kept too, since code that has been loaded once cannot be loaded afresh.
static const loaded *find_or_load(const char *path) {
    static loaded *all;
    for (const loaded *each = all; each; each = each->next)
        if (strcmp(each->set.reference, path) == 0)
            return each;
    loaded *self = allocate_zeroed(1, sizeof *self);
    self->next = all;
    all = self;
    self->set.reference = copy_string(path);
    self->kind = kind_of(path);
    self->set.is_guarded = self->kind && self->kind->is_guarded;
    if (self->kind)
        guard_call(&self->set, load, self, &self->why);
    else
        fail(&self->why,
             "%s: a reference is a C file (.c), a shared object (.so), a Python file "
             "(.py) or an openTPU checkout",
             path);
    return self;
}

const isa *isa_load(const char *path, failure *why) {
    char *real = realpath(path, NULL);
    if (!real) {
        fail(why, "the reference %s: %s", path, strerror(errno));
        return NULL;
    }
    // A link such as model.so -> model.so.1 keeps its own name, which tells its kind.
    char *absolute = kind_of(real) ? copy_string(real) : path_absolute(path);
    const loaded *found = find_or_load(absolute);
    free(absolute);
    free(real);
    if (!found->is_good)
        *why = found->why;
    return found->is_good ? &found->set : NULL;
}
