// Turns outcomes into Markdown tables, and judges checksums and targets.
#pragma once

#include "rows.hpp"
#include "trial.hpp"

#include <map>
#include <ostream>

namespace bench {

/// One row at one size: for each column, an outcome per round.
struct Measurement {
    Row row;
    uint32_t entities;
    std::map<std::string, std::vector<Outcome>> columns;
};

struct Tally {
    int met = 0;
    int missed = 0;
    int unjudged = 0;                    ///< Targets whose peer is absent, or whose figure cannot be measured here.
    std::vector<std::string> mismatches; ///< One message for each trial that did other work than the rest.
};

void print_table(std::ostream &out, const Table &table, const std::vector<Measurement> &measurements, Tally &tally);

} // namespace bench
