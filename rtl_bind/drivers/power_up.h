// Until the first reset is over, flip-flops hold random values where another simulator has X, for
// which an `if` is not taken. So a $error or $fatal of that time is no fault of the design, unless
// an initial block makes it.
#ifndef POWER_UP_H
#define POWER_UP_H

#include <cstring>

struct PowerUp {
    enum Stage { FIRST_EVALUATION, FIRST_RESET, OVER };
    static inline Stage stage = OVER;

    static bool excuses(const char *file, int line) {
        return stage == FIRST_RESET || (stage == FIRST_EVALUATION && is_in_always(file, line));
    }

  private:
    static bool is_in_always(const char *path, int line) {
        static const struct {
            const char *file;
            int first, last;
        } blocks[] = {
#include "Vdut_always.h"
        };
        const char *slash = std::strrchr(path, '/'), *file = slash ? slash + 1 : path;
        for (const auto &block : blocks)
            if (std::strcmp(block.file, file) == 0 && block.first <= line && line <= block.last)
                return true;
        return false;
    }
};

#endif
