// WAITW, and the host writes that it waits for.
//
// Each wait has a mailbox of its own that nothing touches earlier. The host writes the payload,
// perhaps a flag that just fails the test, and last the only flag that passes. So no timing changes
// what the program reads.
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

enum {
    MOST_PAYLOAD_WORDS = 4,
    LAST_HOSTED_INSTRUCTION = 2000, // Later, the cycle is too hard to guess for a short real wait.
    LONG_TIMEOUT = 1 << 30
};

typedef struct {
    uint32_t compare, mask, reference;
    uint32_t passing, failing;
} wait_test;

static wait_test choose_test(builder *self) {
    wait_test test = {.compare = aimed_flags(self, OTPU_WAITW, between(self, 0, 3)),
                      .mask = UINT32_MAX};
    test.passing = chance(self, 30) ? 0x80000000 - between(self, 0, 1) : any_word(self);
    uint32_t bit = 1U << between(self, 0, 31);
    if (chance(self, 50))
        test.mask = any_word(self) | bit;
    test.failing = (test.passing & test.mask) ^ bit;
    test.reference = test.compare == OTPU_WAITW_NE ? test.failing : test.passing & test.mask;
    // The difference wraps, so the nearest failing values are -1 and 2^31.
    if (test.compare > OTPU_WAITW_NE) {
        test.mask = UINT32_MAX >> (chance(self, 30) ? between(self, 1, 20) : 0);
        test.passing |= test.mask == UINT32_MAX ? 0 : 4;
        test.reference = (test.passing & test.mask) - between(self, 0, 3);
        bool is_opposite = test.mask == UINT32_MAX && chance(self, 30);
        test.failing = test.reference - (is_opposite ? 0x80000000 : 1);
    }
    test.failing |= any_word(self) & ~test.mask;
    return test;
}

// About when the slice gets here, so that the wait is often real and seldom long.
static void add_host_write(builder *self, uint64_t address, uint32_t value, uint64_t cycle) {
    unsigned count = self->now.host_write_count++;
    uint64_t previous = count ? self->host_writes[count - 1].cycle : 0;
    self->host_writes[count] =
        (lockstep_host_write){.cycle = larger(cycle, previous) + between(self, 1, 12),
                              .address = address,
                              .value = value};
}

// Returns the flag's address; the payload follows it.
static uint64_t make_mailbox(builder *self, const wait_test *test, uint32_t payload_words) {
    uint32_t first_contents[1 + MOST_PAYLOAD_WORDS] = {test->failing};
    gen_values(self->plan->random, VALUES_WHOLE, first_contents + 1, payload_words);
    uint64_t flag = gen_constant(self, first_contents, 4 * (1 + (uint64_t)payload_words), 4);
    uint64_t cycle = self->now.executed * between(self, 10, 40);
    cycle += between(self, 50, 400);
    if (chance(self, 30))
        add_host_write(self, flag, test->failing ^ ~test->mask, cycle - 40);
    for (uint64_t word = 1; word <= payload_words; word++)
        add_host_write(self, flag + 4 * word, gen_value(self->plan->random, VALUES_ORDINARY),
                       cycle);
    add_host_write(self, flag, test->passing, cycle);
    return flag;
}

static void emit_wait(builder *self, operand flag, const wait_test *test) {
    draft wait = {OTPU_WAITW, test->compare, .a = flag, .w4 = test->mask};
    wait.b = gen_place(self, (placement){.zone = ZONE_RAW, .size = 1});
    wait.c = gen_operand(self, test->reference);
    wait.w5 = chance(self, 40) ? 0 : between(self, 1, 20);
    wait.w6 = chance(self, 80) ? 0 : LONG_TIMEOUT;
    gen_emit(self, wait);
}

static void wait_for_host(builder *self, const wait_test *test) {
    uint32_t payload_words = chance(self, 25) ? 0 : between(self, 1, MOST_PAYLOAD_WORDS);
    uint64_t flag = make_mailbox(self, test, payload_words);
    emit_wait(self, gen_operand(self, flag), test);
    if (!payload_words)
        return;
    span target = gen_place(self, (placement){.size = payload_words}).at;
    gen_load(self, (span){flag + 4, 4 * (uint64_t)payload_words}, target.first);
}

void snippet_waitw(builder *self) {
    wait_test test = choose_test(self);
    bool has_host = self->now.host_write_count + MOST_PAYLOAD_WORDS + 2 <= MOST_HOST_WRITES &&
                    self->now.executed < LAST_HOSTED_INSTRUCTION;
    if (has_host && chance(self, 70)) {
        wait_for_host(self, &test);
    } else if (chance(self, 50)) {
        emit_wait(self, gen_operand(self, gen_constant(self, &test.passing, 4, 4)), &test);
    } else {
        // With no bits tested any word passes, such as one that an older instruction is storing.
        wait_test always = {.compare = test.compare, .reference = test.compare == OTPU_WAITW_NE};
        emit_wait(self, gen_place(self, (placement){IN_DRAM, .size = 4, .alignment = 4}), &always);
    }
}
