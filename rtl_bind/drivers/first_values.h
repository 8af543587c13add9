// Makes a variable's first value depend on the seed and its name alone, as newer Verilators do. The
// build puts a call before each of an older one's draws.
#ifndef FIRST_VALUES_H
#define FIRST_VALUES_H

#include <cstring>
#include <string>

#include "verilated.h"

void lockstep_seed_variable(const char *scope, const char *member) {
    VerilatedContext &context = *Verilated::threadContextp();
    static const int run_seed = context.randSeed();
    static const char *last_scope, *last_member;
    // An array's elements draw on from one seed.
    if (scope == last_scope && member == last_member)
        return;
    last_scope = scope;
    last_member = member;

    // The same path, whether or not a module was inlined.
    std::string path = std::string(scope) + "." + member;
    for (const char *mark : {"__PVT__", "__DOT__", "__BRA__", "__KET__", ".", "[", "]"})
        for (size_t at; (at = path.find(mark)) != std::string::npos;)
            path.erase(at, std::strlen(mark));
    uint64_t hash = uint64_t(run_seed);
    for (char letter : path)
        hash = (hash ^ uint8_t(letter)) * 0x9e3779b97f4a7c15;
    context.randSeed(int(hash >> 33) | 1);
    // The first draws after a seed are barely mixed.
    for (int draw = 0; draw < 8; draw++)
        vl_rand64();
}

#endif
