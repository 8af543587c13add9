// 256-bit pins, which are arrays of words on the plain kernel and bit vectors under SystemC.
#ifndef WIDE_PINS_H
#define WIDE_PINS_H

#include <algorithm>
#include <array>

#include "Vdut.h"

using Beat = std::array<uint32_t, 8>;

#if VM_SC
using BeatSignal = sc_core::sc_signal<sc_dt::sc_bv<256>>;

inline Beat get_beat(const BeatSignal &pin) {
    Beat beat;
    for (size_t k = 0; k < beat.size(); k++)
        beat[k] = pin.read().get_word(int(k));
    return beat;
}

inline void put_beat(BeatSignal &pin, const Beat &beat) {
    sc_dt::sc_bv<256> bits;
    for (size_t k = 0; k < beat.size(); k++)
        bits.set_word(int(k), beat[k]);
    pin = bits;
}
#else
inline Beat get_beat(const VlWide<8> &pin) {
    Beat beat;
    std::copy_n(pin.data(), beat.size(), beat.begin());
    return beat;
}

inline void put_beat(VlWide<8> &pin, const Beat &beat) {
    std::copy(beat.begin(), beat.end(), pin.data());
}
#endif

#endif
