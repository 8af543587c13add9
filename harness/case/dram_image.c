// DRAM images: big-endian words, often gigabytes of which nearly all is a hole.
#include <byteswap.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/case/case_limits.h"
#include "harness/case/slice_files.h"
#include "harness/support/bytes.h"
#include "harness/support/numbers.h"

enum { PAGE_WORDS = SPARSE_PAGE_BYTES / sizeof(uint32_t), PAGES_PER_READ = 16 };

static void swap_page(uint32_t words[PAGE_WORDS]) {
    for (size_t i = 0; i < PAGE_WORDS; i++)
        words[i] = bswap_32(words[i]);
}

// The first page from `address` on that is not in a hole, or `size`.
static uint64_t next_data(int file, uint64_t address, uint64_t size) {
    off_t found = lseek(file, (off_t)address, SEEK_DATA);
    if (found < 0)
        return errno == ENXIO ? size : address;
    return (uint64_t)found - (uint64_t)found % SPARSE_PAGE_BYTES;
}

static bool read_pages(int file, uint64_t size, sparse_memory *dram, failure *why) {
    uint32_t pages[PAGES_PER_READ][PAGE_WORDS];
    for (uint64_t at = 0; (at = next_data(file, at, size)) < size; at += sizeof pages) {
        size_t wanted = smaller(size - at, sizeof pages);
        if (pread(file, pages, wanted, (off_t)at) != (ssize_t)wanted)
            return fail(why, "could not be read to its end");
        memset((uint8_t *)pages + wanted, 0, sizeof pages - wanted);
        for (size_t page = 0; page < PAGES_PER_READ; page++) {
            if (is_all_zero(pages[page], SPARSE_PAGE_BYTES))
                continue;
            swap_page(pages[page]);
            sparse_memory_write(dram, at + page * SPARSE_PAGE_BYTES, pages[page],
                                SPARSE_PAGE_BYTES);
        }
    }
    return true;
}

static bool read_image(int file, test_case *source, unsigned slice, failure *why) {
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return fail(why, "%s", strerror(errno));
    uint64_t size = (uint64_t)status.st_size;
    if (!S_ISREG(status.st_mode))
        return fail(why, "is not a regular file");
    if (size % sizeof(uint32_t))
        return fail(why, "%" PRIu64 " bytes is not a whole number of 32-bit words", size);
    if (size > case_dram_bytes(source))
        return fail(why, "the image has %" PRIu64 " bytes, but DRAM_BYTES is %" PRIu64, size,
                    case_dram_bytes(source));
    return read_pages(file, size, source->slices[slice].dram, why);
}

bool dram_image_read(test_case *source, unsigned slice, const char *path, failure *why) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // A pipe must not hang us.
    bool is_good = read_image(file, source, slice, why) || fail(why, "%s: %s", path, why->message);
    if (file >= 0)
        close(file);
    return is_good;
}

static bool write_pages(FILE *file, const sparse_memory *dram, uint64_t dram_bytes) {
    for (uint64_t at = 0; sparse_memory_next_page(dram, &at) && at < dram_bytes;
         at += SPARSE_PAGE_BYTES) {
        uint32_t words[PAGE_WORDS];
        sparse_memory_read(dram, at, words, sizeof words);
        if (is_all_zero(words, sizeof words))
            continue;
        swap_page(words);
        if (fseeko(file, (off_t)at, SEEK_SET) != 0 ||
            fwrite(words, smaller(sizeof words, dram_bytes - at), 1, file) != 1)
            return false;
    }
    return true;
}

bool dram_image_write(const test_case *source, unsigned slice, const char *path, failure *why) {
    const sparse_memory *dram = source->slices[slice].dram;
    if (!sparse_memory_next_page(dram, &(uint64_t){0}))
        return true;
    FILE *file = fopen(path, "wbe");
    bool written = file && write_pages(file, dram, case_dram_bytes(source));
    return (file && fclose(file) == 0 && written) || fail(why, "%s: %s", path, strerror(errno));
}
