// Seeded stalls. They come in spells of full speed, light stalls and heavy ones, since some bugs
// need transfers back to back and others a full queue.
#ifndef PRESSURE_H
#define PRESSURE_H

#include <cstdint>
#include <random>

class Pressure {
  public:
    // Each `stream` of one seed is independent of the others.
    Pressure(uint64_t seed, uint32_t stream) {
        std::seed_seq sequence{uint32_t(seed), uint32_t(seed >> 32), stream};
        random.seed(sequence);
    }

    // Ask once a cycle.
    bool stalls() {
        static constexpr uint32_t PERCENTAGES[] = {0, 0, 0, 10, 10, 25, 25, 60};
        if (!spell_left) {
            spell_left = 16 + below(256);
            percentage = PERCENTAGES[below(std::size(PERCENTAGES))];
        }
        spell_left--;
        if (!pause_left && percentage && below(1024) == 0)
            pause_left = 1 + below(LONGEST_PAUSE);
        if (!pause_left)
            return percentage && below(100) < percentage;
        pause_left--;
        return true;
    }

    uint32_t word() {
        return uint32_t(random() >> 32); // The low bits of this generator are weak.
    }

    uint32_t below(uint64_t bound) {
        return uint32_t(word() * bound >> 32);
    }

  private:
    static constexpr uint32_t LONGEST_PAUSE = 40;
    std::linear_congruential_engine<uint64_t, 6364136223846793005, 1442695040888963407, 0> random;
    uint32_t spell_left = 0, pause_left = 0, percentage = 0;
};

#endif
