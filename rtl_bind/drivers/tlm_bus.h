// A Bus carried over TLM-2.0: blocking transport of the generic payload, with annotated latency.
#ifndef TLM_BUS_H
#define TLM_BUS_H

#include <tlm>
#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include "dram.h"
#include "systemc_kernel.h"

constexpr unsigned BUS_BYTES = 32;

class TlmTarget : public sc_core::sc_module {
  public:
    TlmTarget(const sc_core::sc_module_name &, Bus &behind) : socket("socket"), memory(behind) {
        socket.register_b_transport(this, &TlmTarget::transport);
    }

    tlm_utils::multi_passthrough_target_socket<TlmTarget, 8 * BUS_BYTES> socket;

  private:
    static uint32_t enables_of(const tlm::tlm_generic_payload &payload) {
        uint32_t enables = 0;
        for (unsigned k = 0; k < payload.get_byte_enable_length(); k++)
            enables |= uint32_t(payload.get_byte_enable_ptr()[k] == TLM_BYTE_ENABLED) << k;
        return enables;
    }

    void transport(int, tlm::tlm_generic_payload &payload, sc_core::sc_time &delay) {
        uint64_t address = payload.get_address();
        unsigned count = payload.get_data_length();
        if (payload.is_write())
            memory.write(address, payload.get_data_ptr(), count, enables_of(payload));
        else
            delay += cycles_to_time(memory.read(address, payload.get_data_ptr(), count));
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    Bus &memory;
};

class TlmInitiator : public sc_core::sc_module, public Bus {
  public:
    TlmInitiator(const sc_core::sc_module_name &, TlmTarget &target) : socket("socket") {
        socket.bind(target.socket);
    }

    unsigned read(uint64_t address, void *bytes, unsigned count) override {
        tlm::tlm_generic_payload payload;
        payload.set_read();
        return unsigned(send(payload, address, bytes, count).value() / cycles_to_time(1).value());
    }

    void write(uint64_t address, const void *bytes, unsigned count, uint32_t enables) override {
        uint8_t mask[BUS_BYTES];
        for (unsigned k = 0; k < count; k++)
            mask[k] = enables >> k & 1 ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
        tlm::tlm_generic_payload payload;
        payload.set_write();
        payload.set_byte_enable_ptr(mask);
        payload.set_byte_enable_length(count);
        send(payload, address, const_cast<void *>(bytes), count); // A target only reads them.
    }

  private:
    sc_core::sc_time send(tlm::tlm_generic_payload &payload, uint64_t address, void *bytes,
                          unsigned count) {
        payload.set_address(address);
        payload.set_data_ptr(static_cast<uint8_t *>(bytes));
        payload.set_data_length(count);
        payload.set_streaming_width(count);
        sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
        socket->b_transport(payload, delay);
        return delay;
    }

    tlm_utils::simple_initiator_socket<TlmInitiator, 8 * BUS_BYTES> socket;
};

#endif
