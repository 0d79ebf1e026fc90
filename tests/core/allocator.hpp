// An allocator that counts, fails on request, and hands out dirty memory.
#pragma once

#include <worldbit/worldbit.h>

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <cstring>

namespace wbtest {

class Allocator {
  public:
    Allocator() = default;
    Allocator(const Allocator &) = delete;
    Allocator &operator=(const Allocator &) = delete;

    const wb_allocator *get() const {
        return &table_;
    }

    // Lets `count` more allocations succeed and fails the next; with `stay_empty`, all later ones too.
    void fail_after(int64_t count, bool stay_empty = false) {
        stay_empty_ = stay_empty;
        fail_at_ = requests_ + count;
    }
    void stop_failing() {
        fail_at_ = -1;
    }

    int64_t requests() const {
        return requests_;
    }
    int64_t failures() const {
        return failures_;
    }
    int64_t live_blocks() const {
        return live_blocks_;
    }
    int64_t live_bytes() const {
        return live_bytes_;
    }
    // The most that was live since reset_peak, as long as one thread allocates.
    int64_t peak_bytes() const {
        return peak_bytes_;
    }
    void reset_peak() {
        peak_bytes_ = live_bytes_.load();
    }

  private:
    // Each block starts with its size.
    static constexpr size_t header = alignof(std::max_align_t);

    static void *allocate(void *user, uint64_t size) {
        auto *self = static_cast<Allocator *>(user);
        const int64_t index = self->requests_++, fail_at = self->fail_at_;
        if (fail_at >= 0 && (index == fail_at || (self->stay_empty_ && index > fail_at))) {
            self->failures_++;
            return nullptr;
        }
        auto *block = static_cast<char *>(std::malloc(header + size));
        if (!block) return nullptr;
        std::memcpy(block, &size, sizeof size);
        std::memset(block + header, 0xCD, size);
        self->live_blocks_++;
        self->live_bytes_ += static_cast<int64_t>(size);
        if (self->live_bytes_ > self->peak_bytes_) self->peak_bytes_ = self->live_bytes_.load();
        return block + header;
    }

    static void release(void *user, void *memory) {
        if (!memory) return;
        auto *self = static_cast<Allocator *>(user);
        char *block = static_cast<char *>(memory) - header;
        uint64_t size = 0;
        std::memcpy(&size, block, sizeof size);
        self->live_blocks_--;
        self->live_bytes_ -= static_cast<int64_t>(size);
        std::free(block);
    }

    wb_allocator table_{sizeof(wb_allocator), allocate, release, this};
    std::atomic<int64_t> fail_at_{-1};
    std::atomic<bool> stay_empty_{false};
    std::atomic<int64_t> requests_{0};
    std::atomic<int64_t> failures_{0};
    std::atomic<int64_t> live_blocks_{0};
    std::atomic<int64_t> live_bytes_{0};
    std::atomic<int64_t> peak_bytes_{0};
};

} // namespace wbtest
