// Usage: final_tmem CASE
// Runs an openTPU case on the model, and writes slice 0's TMEM as little-endian words.
#include <stdlib.h>

#include "harness/case/case_files.h"
#include "harness/case/model_run.h"

int main(int argc, char **argv) {
    failure why = {.message = "usage: final_tmem CASE"};
    test_case *source = argc == 2 ? case_read(argv[1], (config_overrides){0}, &why) : NULL;
    if (!source) {
        fprintf(stderr, "%s\n", why.message);
        return EXIT_BAD_INPUT;
    }
    machine *model = machine_create(source);
    model_outcome outcome = model_run(source, model, &(model_run_options){0});
    uint32_t word;
    for (uint64_t at = 0; machine_read(model, 0, LOCKSTEP_OTPU_TMEM, at, 1, &word); at++)
        fwrite(&word, sizeof word, 1, stdout);
    machine_destroy(model);
    case_destroy(source);
    return outcome.ending == MODEL_HALTED ? EXIT_PASS : EXIT_BAD_INPUT;
}
