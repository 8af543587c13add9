// Moves that keep a part of the executed stream around the instruction blamed.
#include "harness/debug/rewrite/rewrite.h"
#include "harness/debug/shrink/shrinker.h"

enum { PARTNER_DISTANCE = 8, WIDEST_EXCERPT = 4096 };

// With no instruction blamed, the place that the run had reached.
static uint64_t blamed_position(const shrinker *self) {
    executed_instruction blamed;
    return shrinker_find(self, &self->result->divergence->blamed, &blamed)
               ? blamed.position
               : larger(self->result->retired, 1) - 1;
}

static bool try_excerpt(shrinker *self, uint64_t first, uint64_t end, uint64_t also) {
    return !shrinker_must_stop(self) &&
           (shrinker_try(self, excerpt_case(self->best, (excerpt_plan){first, end, also, false})) ||
            shrinker_try(self, excerpt_case(self->best, (excerpt_plan){first, end, also, true})));
}

static bool try_with_culprit(shrinker *self, uint64_t blamed) {
    const divergence_culprit *culprit = self->result->divergence->culprit;
    executed_instruction found;
    return culprit && shrinker_find(self, &culprit->instruction, &found) &&
           try_excerpt(self, blamed, blamed + 1, found.position);
}

// A bug between two instructions may need the values that a third made, but not the third itself.
static bool try_with_one_partner(shrinker *self, uint64_t blamed) {
    for (uint64_t distance = 1; distance <= PARTNER_DISTANCE; distance++)
        if ((distance <= blamed && try_excerpt(self, blamed, blamed + 1, blamed - distance)) ||
            try_excerpt(self, blamed, blamed + 1, blamed + distance))
            return true;
    return false;
}

static bool try_with_neighbours(shrinker *self, uint64_t blamed) {
    for (uint64_t reach = 2; reach < smaller(2 * shrinker_instructions(self), WIDEST_EXCERPT);
         reach *= 2)
        if (try_excerpt(self, blamed - smaller(reach, blamed), blamed + reach, blamed))
            return true;
    return false;
}

void shrink_by_keeping_one_instruction(shrinker *self) {
    uint64_t blamed = blamed_position(self);
    try_excerpt(self, blamed, blamed + 1, blamed);
}

void shrink_by_isolating(shrinker *self) {
    uint64_t blamed = blamed_position(self);
    if (!try_excerpt(self, blamed, blamed + 1, blamed) && !try_with_culprit(self, blamed) &&
        !try_with_one_partner(self, blamed))
        try_with_neighbours(self, blamed);
}

// For bugs that need a loop, a chain or a reset, which an excerpt lacks.
void shrink_by_cutting_the_end(shrinker *self) {
    uint64_t blamed = blamed_position(self);
    for (uint64_t reach = 1; !shrinker_must_stop(self); reach *= 4)
        if (shrinker_try(self, prefix_last_program(self->best, blamed + reach)) ||
            shrinker_try(self, prefix_case(self->best, blamed + reach)) ||
            blamed + reach >= shrinker_instructions(self))
            return;
}
