// `asm` and `disasm` are one job, in two directions.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/case/case_files.h"
#include "harness/case/slice_files.h"
#include "harness/cli/cli.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"

enum { KEY_ISA = 256, KEY_SLICE, KEY_FORCE };

typedef struct {
    program_form wanted;
    const char *input, *output, *isa_name;
    optional_number slice;
    bool is_forced;
} translation;

static const struct argp_option options[] = {
    {"output", 'o', "PATH", 0, "Write a case; or one program, if PATH ends in .s or .hex", 0},
    {"slice", KEY_SLICE, "N", 0, "The one slice to print, or to write to a program file", 0},
    {"isa", KEY_ISA, "ISA", 0, "The instruction set of a single program file", 0},
    {"force", KEY_FORCE, NULL, 0, "Replace assembly text that is already at the output", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    translation *job = state->input;
    if (key == 'o')
        job->output = text;
    else if (key == KEY_ISA)
        job->isa_name = text;
    else if (key == KEY_SLICE)
        job->slice = (optional_number){true, cli_number("--slice", text)};
    else if (key == KEY_FORCE)
        job->is_forced = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static test_case *read_program_file(const translation *job, config_overrides overrides,
                                    failure *why) {
    const isa *set = isa_choose(job->isa_name, overrides.reference, why);
    if (!set)
        return NULL;
    isa_config config = config_defaults(set);
    if (!config_apply_overrides(set, &config, overrides, why) || !isa_resolve_config(&config, why))
        return NULL;
    bool is_text = job->wanted == PROGRAM_AS_HEX ? !has_extension(job->input, ".hex")
                                                 : has_extension(job->input, ".s");
    test_case *source = case_create(set, &config, job->input);
    if ((is_text ? program_text_read : program_hex_read)(source, 0, job->input, why) &&
        (source->slices[0].word_count || fail(why, "%s: has no instruction", job->input)))
        return source;
    case_destroy(source);
    return NULL;
}

// Text may hold edits and comments that nothing can make again.
static bool may_replace(const translation *job, const char *text_path, failure *why) {
    return job->is_forced || access(text_path, F_OK) != 0 ||
           fail(why, "%s: already exists; name another output, or pass --force", text_path);
}

static bool write_case(const translation *job, const test_case *source, failure *why) {
    if (job->slice.given)
        return fail(why, "%s: a case holds every slice, so leave out --slice", job->output);
    bool is_free = true;
    for (unsigned slice = 0; is_free && slice < ISA_MAX_SLICES; slice++) {
        char *path = format_string("%s/prog_%u.s", job->output, slice);
        is_free = may_replace(job, path, why);
        free(path);
    }
    return is_free && case_write(source, job->output, job->wanted, why);
}

static bool write_output(const translation *job, const test_case *source, failure *why) {
    bool is_text = has_extension(job->output, ".s");
    if (!is_text && !has_extension(job->output, ".hex"))
        return write_case(job, source, why);
    if (source->slice_count > 1 && !job->slice.given)
        return fail(why, "%s: holds one program, so choose a slice with --slice", job->output);
    unsigned slice = (unsigned)number_or(job->slice, 0);
    if (!directory_create_for(job->output, why))
        return false;
    return is_text ? may_replace(job, job->output, why) &&
                         program_text_write(source, slice, job->output, why)
                   : program_hex_write(source, slice, job->output, why);
}

static void format_instruction(const translation *job, const isa *set, const uint32_t *words,
                               char line[ISA_TEXT_BYTES]) {
    if (job->wanted == PROGRAM_AS_TEXT)
        isa_disassemble(set, words, line);
    else
        for (unsigned i = 0; i < set->instruction_words; i++)
            line += sprintf(line, "%s%08" PRIx32, i ? " " : "", words[i]);
}

// Appends the lines to `lines`, or prints them if that is NULL.
static void list_slice(const translation *job, const test_case *source, unsigned slice,
                       json_t *lines) {
    const case_slice *program = &source->slices[slice];
    size_t width = source->isa->instruction_words;
    if (!lines && source->slice_count > 1)
        printf("// slice %u\n", slice);
    for (size_t pc = 0; pc < program->word_count / width; pc++) {
        char line[ISA_TEXT_BYTES];
        format_instruction(job, source->isa, program->words + pc * width, line);
        if (lines)
            json_array_append_new(lines, json_string(line));
        else
            printf("%-71s // %zu\n", line, pc);
    }
}

static bool list_programs(const translation *job, const test_case *source, json_t *result,
                          failure *why) {
    json_t *programs = json_array();
    json_object_set_new(result, "programs", programs);
    for (unsigned slice = 0; slice < source->slice_count; slice++) {
        if (number_or(job->slice, slice) != slice)
            continue;
        json_t *lines = cli_wants_json() ? json_array() : NULL;
        list_slice(job, source, slice, lines);
        json_array_append_new(programs, lines);
    }
    return (!fflush(stdout) && !ferror(stdout)) || fail(why, "cannot write to standard output");
}

static int translate(const command *self, program_form wanted, int argc, char **argv) {
    translation job = {.wanted = wanted};
    cli_arguments given = cli_parse(self, argc, argv, &job);
    job.input = given.operands[0];
    failure why;
    test_case *source = path_is_directory(job.input)
                            ? case_read(job.input, given.overrides, &why)
                            : read_program_file(&job, given.overrides, &why);
    if (!source)
        return cli_fail(&why);
    if (number_or(job.slice, 0) >= source->slice_count)
        cli_usage_error("--slice %" PRIu64 ": the last slice of %s is %u", job.slice.value,
                        job.input, source->slice_count - 1);

    json_t *result = result_into_json(result_new(VERDICT_PASS, NULL));
    set_text(result, "isa", source->isa->name);
    set_text(result, "output", job.output);
    bool is_done =
        job.output ? write_output(&job, source, &why) : list_programs(&job, source, result, &why);
    if (is_done && cli_wants_json())
        cli_print_json(result);
    json_decref(result);
    case_destroy(source);
    return is_done ? EXIT_PASS : cli_fail(&why);
}

extern const command asm_command;

static int run_asm(int argc, char **argv) {
    return translate(&asm_command, PROGRAM_AS_HEX, argc, argv);
}

const command asm_command = {
    .name = "asm",
    .operands = "CASE|FILE [-o PATH]",
    .summary = "Turn assembly text into instruction words",
    .details = "Without -o it prints each instruction with its pc.\n\nExamples:\n  lockstep asm "
               "text-case -o hex-case\n  lockstep asm kernel.s -o prog_0.hex",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET,
    .options = options,
    .parse_option = parse_option,
    .run = run_asm};

extern const command disasm_command;

static int run_disasm(int argc, char **argv) {
    return translate(&disasm_command, PROGRAM_AS_TEXT, argc, argv);
}

const command disasm_command = {
    .name = "disasm",
    .operands = "CASE|FILE [-o PATH]",
    .summary = "Turn instruction words into assembly text",
    .details = "Without -o it prints each instruction with its pc.\n\nExamples:\n  lockstep disasm "
               "my-case\n  lockstep disasm my-case -o text-case",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET,
    .options = options,
    .parse_option = parse_option,
    .run = run_disasm};
