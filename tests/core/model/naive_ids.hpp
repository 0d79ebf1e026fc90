// The rules for issuing ids, written as plainly as they can be.
#pragma once

#include "world.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace wbtest {

struct NaiveIds {
    static constexpr uint32_t block_slots = 64;
    static constexpr uint32_t chunk_blocks = 64;

    struct Chunk {
        uint32_t cluster = 0;
        uint32_t owner = WB_OWNER_SELF;
        std::array<wb_type, chunk_blocks> kinds{}; // 0 where no kind has claimed the block.
        std::array<uint64_t, chunk_blocks> taken{};
    };

    std::map<uint32_t, bool> clusters{{0, true}}; // Whether each is active.
    std::map<uint32_t, Chunk> chunks;
    std::map<uint32_t, uint32_t> generations; // The last that each slot issued.

    uint32_t cluster_of(wb_entity entity) const {
        return chunks.at(slot_of(entity) / WB_CHUNK_SLOTS).cluster;
    }

    wb_entity issue(uint32_t cluster, wb_type kind) {
        for (auto &[index, chunk] : chunks) {
            if (!serves(chunk, cluster)) continue;
            for (uint32_t block = 0; block < chunk_blocks; block++) {
                if (chunk.kinds[block] != kind || chunk.taken[block] == UINT64_MAX) continue;
                uint32_t bit = 0;
                while (chunk.taken[block] >> bit & 1) bit++;
                chunk.taken[block] |= uint64_t{1} << bit;
                const uint32_t slot = index * WB_CHUNK_SLOTS + block * block_slots + bit;
                return entity_at(slot, ++generations[slot]);
            }
        }
        if (!claim_run(cluster, kind)) chunks[free_chunk()].cluster = cluster;
        return issue(cluster, kind);
    }

    void give_back(wb_entity entity) {
        const uint32_t row = slot_of(entity) % WB_CHUNK_SLOTS;
        chunks.at(slot_of(entity) / WB_CHUNK_SLOTS).taken[row / block_slots] &= ~(uint64_t{1} << row % block_slots);
    }

    uint32_t free_chunk() const {
        uint32_t index = 0;
        while (chunks.count(index)) index++;
        return index;
    }

    Indexes chunks_of(uint32_t cluster) const {
        Indexes found;
        for (const auto &[index, chunk] : chunks) {
            if (chunk.cluster == cluster) found.push_back(index);
        }
        return found;
    }

  private:
    static bool serves(const Chunk &chunk, uint32_t cluster) {
        return chunk.cluster == cluster && chunk.owner == WB_OWNER_SELF;
    }

    bool claim_run(uint32_t cluster, wb_type kind) {
        int64_t held = 0;
        for (const auto &[index, chunk] : chunks) {
            if (serves(chunk, cluster)) held += std::count(chunk.kinds.begin(), chunk.kinds.end(), kind);
        }
        for (auto &[index, chunk] : chunks) {
            auto *block = std::find(chunk.kinds.begin(), chunk.kinds.end(), 0U);
            if (!serves(chunk, cluster) || block == chunk.kinds.end()) continue;
            for (int64_t left = std::max<int64_t>(held, 1); left > 0 && block != chunk.kinds.end() && !*block; left--) {
                *block++ = kind;
            }
            return true;
        }
        return false;
    }
};

} // namespace wbtest
