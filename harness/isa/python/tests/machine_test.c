// Python machines side by side, across forks, and with the back door used between their steps.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/case/case.h"
#include "harness/support/rng.h"
#include "sim/support/unit_test.h"

enum { LENGTH = 700, CELLS = 5000, MACHINES = 3 };

// What mixer.py and counting_mixer.py compute.
typedef struct {
    machine *model;
    bool counts_steps;
    uint32_t cells[CELLS], pc, steps;
} twin;

static uint32_t word_at(uint32_t pc) {
    return pc * 2654435761U;
}

static test_case *case_for(const char *path) {
    failure why;
    const isa *set = isa_load(path, &why);
    if (!set)
        fail_msg("%s", why.message);
    isa_config config = config_defaults(set);
    test_case *source = case_create(set, &config, "test");
    for (uint32_t pc = 0; pc < LENGTH; pc++)
        case_append_words(source, 0, &(uint32_t){word_at(pc)}, 1);
    return source;
}

static bool step_matches(twin *self) {
    uint32_t word = word_at(self->pc++), target = word % 7 * 800, value = 0;
    self->steps += self->counts_steps;
    self->cells[target] += self->cells[(size_t)(word % 5) * 800] + word + self->steps;
    return machine_step(self->model, 0, NULL) == STEP_DONE &&
           machine_read(self->model, 0, 0, target, 1, &value) && value == self->cells[target];
}

static bool rest_matches(twin *self) {
    bool matches = true;
    while (matches && self->pc < LENGTH)
        matches = step_matches(self);
    return matches;
}

static void check_copy_in_child(twin *self) {
    pid_t child = fork();
    if (child == 0)
        _exit(!rest_matches(self));
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void check_model(const char *path, bool counts_steps) {
    test_case *source = case_for(path);
    twin *twins = calloc(MACHINES, sizeof *twins);
    for (size_t i = 0; i < MACHINES; i++)
        twins[i] = (twin){machine_create(source), .counts_steps = counts_steps};
    rng random = {1};
    for (uint32_t turn = 1; turn <= 3000; turn++) {
        twin *self = &twins[rng_below(&random, MACHINES)];
        uint64_t choice = rng_below(&random, 400), cell = (uint64_t)rng_below(&random, 7) * 800;
        if (choice == 0 || self->pc == LENGTH) {
            machine_start_run(self->model, 0, 0);
            self->pc = 0;
        } else if (choice < 8) {
            assert_true(machine_write(self->model, 0, 0, cell, 1, &turn));
            self->cells[cell] = turn;
        } else if (turn % 600 == 0) {
            check_copy_in_child(self);
        } else {
            assert_true(step_matches(self));
        }
    }
    for (size_t i = 0; i < MACHINES; i++)
        machine_destroy(twins[i].model);
    free(twins);
    case_destroy(source);
}

static void a_model_that_runs_ahead(void **state) {
    (void)state;
    check_model("harness/isa/python/tests/mixer.py", false);
}

static void a_model_with_state_of_its_own(void **state) {
    (void)state;
    check_model("harness/isa/python/tests/counting_mixer.py", true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_model_that_runs_ahead),
                                       cmocka_unit_test(a_model_with_state_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
