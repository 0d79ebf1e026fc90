// The rows of the report: what is measured, at which sizes, and against which targets.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bench {

/// Worldbit's figure is to be at most `limit` times the best of `columns`; with no columns, at most `limit` itself.
struct Target {
    double limit;
    std::vector<std::string> columns;
    std::string label;
};

enum class Summary {
    BEST,  ///< The least sample.
    FRAMES ///< The best mean of 20 consecutive samples, and on further lines the median and the 99th percentile.
};

struct Row {
    std::string key; ///< Selects the row on the command line, and joins it to its trials.
    std::string title;
    std::string unit;
    std::vector<uint32_t> sizes;
    std::vector<Target> targets;
    int rounds = 7; ///< How often each trial runs. A trial that takes many samples needs fewer.
    Summary summary = Summary::BEST;
    int64_t total = 0; ///< What each outcome's `total` must be. A row that has one is never scaled down.
};

struct Table {
    std::string title;
    std::vector<Row> rows;
    std::string counted = "Entities"; ///< What the rows' sizes count.
};

std::vector<Table> all_tables();

} // namespace bench
