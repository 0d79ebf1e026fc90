// Shorthand for queries, loops and batches. Queries die with their world; a Loop closes itself.
#pragma once

#include "world.hpp"

namespace wbtest {

using Terms = std::vector<wb_term>;

inline wb_term term(wb_type type, uint32_t op, uint32_t flags = 0, wb_entity target = 0, uint32_t group = 0) {
    return {sizeof(wb_term), type, op, flags, target, group};
}

// It borrows `terms`.
inline wb_query_desc query_desc(const Terms &terms, uint32_t flags = 0) {
    return {sizeof(wb_query_desc), terms.data(), static_cast<uint32_t>(terms.size()), flags};
}

inline wb_query query(wb_world world, const Terms &terms, uint32_t flags = 0, const Indexes &clusters = {},
                      const Indexes &chunks = {}) {
    wb_query_desc desc = query_desc(terms, flags);
    desc.clusters = clusters.data();
    desc.cluster_count = clusters.size();
    desc.chunks = chunks.data();
    desc.chunk_count = chunks.size();
    wb_query handle = 0;
    EXPECT_OK(wb_query_create(world, &desc, &handle));
    return handle;
}

// The matches, without handing them out.
inline Ids matches(wb_query handle) {
    return listed<wb_entity>(wb_query_entities, handle);
}

// Item `i` of a batch's column, dense or sparse.
template <class T> T &item(const wb_batch *batch, uint32_t column, uint32_t i) {
    return static_cast<T *>(batch->columns[column])[batch->rows ? batch->rows[i] : i];
}

// A loop whose batches carry their entities.
class Loop {
  public:
    explicit Loop(wb_query handle, uint32_t mode = WB_LOOP_DIRECT) {
        EXPECT_OK(wb_loop_open(handle, mode | WB_LOOP_ENTITIES, &handle_));
    }
    Loop(const Loop &) = delete;
    Loop &operator=(const Loop &) = delete;
    ~Loop() {
        EXPECT_OK(handle_ ? close() : WB_OK);
    }

    operator wb_loop() const {
        return handle_;
    }
    const wb_batch *next() const {
        return wb_loop_next(handle_);
    }

    wb_status close() {
        const wb_loop closing = handle_;
        handle_ = 0;
        return wb_loop_close(closing);
    }

    // Hands out all that is left.
    Ids rest() const {
        Ids entities;
        while (const wb_batch *batch = next()) {
            entities.insert(entities.end(), batch->entities, batch->entities + batch->count);
        }
        return entities;
    }

  private:
    wb_loop handle_ = 0;
};

// Hands out every match.
inline Ids visit(wb_query handle, uint32_t mode = WB_LOOP_DIRECT) {
    return Loop(handle, mode).rest();
}

} // namespace wbtest
