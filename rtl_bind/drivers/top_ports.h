// The ports of the top module, by name and under either kernel. Inputs start at 0, or at the value
// that the binding's "ties" gives them.
#ifndef TOP_PORTS_H
#define TOP_PORTS_H

#include <algorithm>
#include <climits>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "Vdut.h"
#include "Vdut_ports.h"

class Port {
  public:
    virtual ~Port() = default;
    // The low words; the rest become 0.
    virtual void put(const uint32_t *words, size_t count) = 0;
    virtual bool is_high() const = 0;

    void set(uint64_t value) {
        const uint32_t words[] = {uint32_t(value), uint32_t(value >> 32)};
        put(words, 2);
    }

    unsigned bits = 0;
};

#if VM_SC
template <class Value> class SignalPort final : public Port {
  public:
    template <class Socket> explicit SignalPort(Socket &socket) {
        socket(signal);
        if constexpr (std::is_integral_v<Value>)
            bits = CHAR_BIT * sizeof(Value);
        else
            bits = unsigned(Value().length());
    }

    void put(const uint32_t *words, size_t count) override {
        Value value{};
        if constexpr (std::is_integral_v<Value>)
            value = Value(words[0] | (count > 1 ? uint64_t(words[1]) << 32 : 0));
        else
            for (size_t k = 0; k < count && k * 32 < bits; k++)
                value.set_word(int(k), words[k]);
        signal = value;
    }

    bool is_high() const override {
        return signal.read() != Value{};
    }

  private:
    sc_core::sc_signal<Value> signal;
};
#else
class MemberPort final : public Port {
  public:
    MemberPort(void *member, size_t member_size)
        : bytes(static_cast<uint8_t *>(member)), size(member_size) {
        bits = unsigned(CHAR_BIT * size);
    }

    // Verilator's code relies on zeros above a port's width.
    void put(const uint32_t *words, size_t count) override {
        const auto *from = reinterpret_cast<const uint8_t *>(words);
        size_t used = std::min<size_t>(count * sizeof *words, (bits + CHAR_BIT - 1) / CHAR_BIT);
        for (size_t k = 0; k < size; k++)
            bytes[k] = k < used ? from[k] : 0;
        if (bits % CHAR_BIT)
            bytes[bits / CHAR_BIT] &= uint8_t((1U << bits % CHAR_BIT) - 1);
    }

    bool is_high() const override {
        return *bytes;
    }

    uint8_t *const bytes;

  private:
    size_t size;
};
#endif

class TopPorts {
  public:
    using Table = std::map<std::string, Port *>;

    // Under SystemC the kernel binds the input named `clock`, through clock_socket.
    TopPorts(Vdut &dut, std::string clock) : clock_name(std::move(clock)) {
#define X(name) inputs[#name] = connect(#name, dut.name);
        LOCKSTEP_INPUTS(X)
#undef X
#define X(name) outputs[#name] = connect(#name, dut.name);
        LOCKSTEP_OUTPUTS(X)
#undef X
#define X(name, high, low) inputs[#name]->bits = (high) - (low) + 1;
        LOCKSTEP_INPUT_RANGES(X)
#undef X
        for (const auto &[name, port] : inputs)
            if (port)
                port->set(0);
#ifdef LOCKSTEP_TIES
#define X(name, value) tie(#name, value);
        LOCKSTEP_TIES
#undef X
#endif
        input(clock_name, "the clock");
    }

    // These are null for an empty name, and for a wrong one, which also leaves an `error`.
    Port *input(const std::string &name, const std::string &purpose) {
        return find(inputs, "input", name, purpose);
    }

    Port *output(const std::string &name, const std::string &purpose) {
        return find(outputs, "output", name, purpose);
    }

    std::string error;
#if VM_SC
    sc_core::sc_in<bool> *clock_socket = nullptr;
#else
    CData &clock() {
        return *static_cast<MemberPort *>(inputs.at(clock_name))->bytes;
    }
#endif

  private:
    Port *find(const Table &table, const std::string &direction, const std::string &name,
               const std::string &purpose) {
        if (auto found = table.find(name); found != table.end())
            return found->second;
        if (name.empty() || !error.empty())
            return nullptr;
        error = "the top module has no " + direction + " '" + name + "' for " + purpose +
                "; correct the binding. Its " + direction + "s are:";
        for (const auto &entry : table)
            error += " " + entry.first;
        return nullptr;
    }

    void tie(const char *name, uint64_t value) {
        if (Port *port = input(name, "\"ties\""))
            port->set(value);
    }

#if VM_SC
    template <class Socket> Port *connect(const std::string &name, Socket &socket) {
        if constexpr (std::is_array_v<Socket>) {
            Port *last = nullptr;
            for (auto &element : socket)
                last = connect("", element);
            return last;
        } else {
            if constexpr (std::is_same_v<Socket, sc_core::sc_in<bool>>)
                if (name == clock_name) {
                    clock_socket = &socket;
                    return nullptr;
                }
            using Value = typename Socket::data_type;
            return owned.emplace_back(std::make_unique<SignalPort<Value>>(socket)).get();
        }
    }
#else
    template <class Member> Port *connect(const std::string &, Member &member) {
        return owned.emplace_back(std::make_unique<MemberPort>(&member, sizeof member)).get();
    }
#endif

    std::string clock_name;
    Table inputs, outputs;
    std::vector<std::unique_ptr<Port>> owned;
};

#endif
