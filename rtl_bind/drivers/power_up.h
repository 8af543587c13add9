// Until the first reset is over, flip-flops hold random values where another simulator has X, for
// which an `if` is not taken. So a $error or $fatal of that time is no fault of the design, unless
// an initial block makes it.
#ifndef POWER_UP_H
#define POWER_UP_H

#include <algorithm>
#include <fstream>
#include <regex.h>
#include <string>

struct PowerUp {
    enum Stage { FIRST_EVALUATION, FIRST_RESET, OVER };
    static inline Stage stage = OVER;

    static bool excuses(const char *file, int line) {
        return stage == FIRST_RESET || (stage == FIRST_EVALUATION && is_in_always(file, line));
    }

  private:
    // Verilator runs initial blocks and combinational logic in one call, so only the source tells
    // them apart. In doubt the error stands.
    static bool is_in_always(const char *file, int line) {
        regex_t opener;
        regcomp(&opener, "\\<(always(_comb|_latch|_ff)?|initial|function|task|module)\\>",
                REG_EXTENDED);
        std::ifstream source(file);
        bool is_always = false;
        for (std::string text; line-- > 0 && std::getline(source, text);) {
            text.resize(std::min({text.size(), text.find("//"), text.find('"')}));
            regmatch_t found;
            if (regexec(&opener, text.c_str(), 1, &found, 0) == 0)
                is_always = text[size_t(found.rm_so)] == 'a';
        }
        regfree(&opener);
        return is_always;
    }
};

#endif
