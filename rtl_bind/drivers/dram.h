// One slice's DRAM. It holds only the pages written, and reads the rest from the case.
#ifndef DRAM_H
#define DRAM_H

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "driver_probe.h"
#include "pressure.h"

// How an initiator reaches a DRAM. An access stays within one aligned 32 bytes.
class Bus {
  public:
    virtual ~Bus() = default;
    // Takes effect at once. Returns the cycles, at least 1, that the answer should take.
    virtual unsigned read(uint64_t address, void *bytes, unsigned count) = 0;
    // Bit k of `enables` is for byte k.
    virtual void write(uint64_t address, const void *bytes, unsigned count, uint32_t enables) = 0;
};

class Dram final : public Bus {
  public:
    Dram(const lockstep_drive &request, unsigned slice_number)
        : drive(request), slice(slice_number),
          size(lockstep_drive_parameter(&request, "DRAM_BYTES")),
          latency(request.timing_seed, 2 * slice_number) {}

    // Only faulty RTL goes past the end. It reads zeros there and its writes are lost, which
    // leaves the blame to the checker.
    unsigned read(uint64_t address, void *bytes, unsigned count) override {
        if (address < size)
            std::memcpy(bytes, page_at(address) + address % PAGE_BYTES, count);
        else
            std::memset(bytes, 0, count);
        return 1 + latency.below(latency.below(256) ? USUAL_LATENCY : RARE_LATENCY);
    }

    void write(uint64_t address, const void *bytes, unsigned count, uint32_t enables) override {
        if (address >= size)
            return;
        uint8_t *target = writable_page_at(address) + address % PAGE_BYTES;
        for (unsigned k = 0; k < count; k++)
            if (enables >> k & 1)
                target[k] = static_cast<const uint8_t *>(bytes)[k];
    }

    // The pages that either the design or the model wrote, ever or since the last audit.
    void audit(DriverProbe &probe, uint64_t cycle, bool only_recent) {
        std::set<uint64_t> pages;
        pages.swap(recently_written);
        if (!only_recent)
            for (const auto &entry : written)
                pages.insert(entry.first);
        for (uint64_t page = 0; probe.next_written_page(only_recent, page); page += PAGE_BYTES)
            pages.insert(page);
        for (uint64_t page : pages) {
            Page words;
            std::memcpy(words.data(), page_at(page), PAGE_BYTES);
            probe.audit(cycle, LOCKSTEP_OTPU_DRAM, page, bytes_in_page(page), words.data());
        }
    }

    // Pages of zeros become holes in the file.
    void save(const std::filesystem::path &directory) const {
        auto path = directory / ("dram_out_" + std::to_string(slice) + ".bin");
        std::ofstream file(path, std::ios::binary);
        auto put = [&](uint64_t address) {
            file.seekp(std::streamoff(address));
            file.write(reinterpret_cast<const char *>(page_at(address)), bytes_in_page(address));
        };
        for (uint64_t address = 0; lockstep_drive_next_dram_page(&drive, slice, &address);
             address += PAGE_BYTES)
            put(address);
        for (const auto &entry : written)
            put(entry.first);
        file.close();
        std::error_code error;
        std::filesystem::resize_file(path, size, error);
        if (!file || error)
            lockstep_drive_failed(("cannot write " + path.string()).c_str());
    }

  private:
    static constexpr uint64_t PAGE_BYTES = 4096;
    static constexpr unsigned USUAL_LATENCY = 8, RARE_LATENCY = 100;
    using Page = std::array<uint32_t, PAGE_BYTES / sizeof(uint32_t)>;

    unsigned bytes_in_page(uint64_t address) const {
        return unsigned(std::min(PAGE_BYTES, size - address));
    }

    const uint8_t *page_at(uint64_t address) const {
        auto found = written.find(address - address % PAGE_BYTES);
        return found == written.end() ? lockstep_drive_dram_page(&drive, slice, address)
                                      : reinterpret_cast<const uint8_t *>(found->second.data());
    }

    uint8_t *writable_page_at(uint64_t address) {
        auto [entry, is_new] = written.try_emplace(address - address % PAGE_BYTES);
        recently_written.insert(entry->first);
        if (is_new)
            std::memcpy(entry->second.data(), lockstep_drive_dram_page(&drive, slice, address),
                        PAGE_BYTES);
        return reinterpret_cast<uint8_t *>(entry->second.data());
    }

    const lockstep_drive &drive;
    unsigned slice;
    uint64_t size;
    Pressure latency;
    std::map<uint64_t, Page> written;
    std::set<uint64_t> recently_written;
};

#endif
