// The benchmark's command line: picks rows, and runs their trials in turns so that drift hits all alike.
#include "machine.hpp"
#include "report.hpp"

#include <worldbit/base.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <thread>

namespace bench {
namespace {

constexpr const char *USAGE = R"(usage: worldbit_bench [OPTION]... [ROW]...

A ROW is a key, or the words that keys start with: `iterate` runs every iterate-* row. Default: all rows.

  --list          print the rows' keys
  --quick         one round at a small size; it checks the checksums, and its times mean little
  --entities N    use this size in place of each row's own
  --rounds N      run each trial N times
  --only COLUMN   run one library alone, such as Worldbit, for a profiler
)";

constexpr uint32_t QUICK_ENTITIES = 12'000;
constexpr uint32_t MIN_ENTITIES = 1000;

struct Options {
    bool help = false;
    bool list = false;
    bool quick = false;
    uint32_t entities = 0;
    int rounds = 0;
    std::string only;
    std::vector<std::string> rows;
};

uint32_t parse_count(const std::string &option, const std::string &text, uint32_t least) {
    const bool digits = !text.empty() && text.size() < 10 && text.find_first_not_of("0123456789") == std::string::npos;
    if (digits && std::stoul(text) >= least) return static_cast<uint32_t>(std::stoul(text));
    throw std::runtime_error(option + " needs a whole number from " + std::to_string(least) + ", below a billion");
}

Options parse(const std::vector<std::string> &words) {
    Options options;
    for (size_t i = 0; i < words.size(); i++) {
        const std::string &word = words[i];
        const auto value = [&] {
            return ++i < words.size() ? words[i] : throw std::runtime_error(word + " needs a value");
        };
        if (word == "--help" || word == "-h") {
            options.help = true;
        } else if (word == "--list") {
            options.list = true;
        } else if (word == "--quick") {
            options.quick = true;
            options.rounds = 1;
        } else if (word == "--entities") {
            options.entities = parse_count(word, value(), MIN_ENTITIES);
        } else if (word == "--rounds") {
            options.rounds = static_cast<int>(parse_count(word, value(), 1));
        } else if (word == "--only") {
            options.only = value();
        } else if (word[0] == '-') {
            throw std::runtime_error("there is no option " + word + ": see --help");
        } else {
            options.rows.push_back(word);
        }
    }
    return options;
}

bool names(const std::string &pattern, const Row &row) {
    return (row.key + "-").rfind(pattern + "-", 0) == 0;
}

std::vector<Table> chosen_tables(const std::vector<std::string> &patterns) {
    std::vector<Table> tables = all_tables();
    if (patterns.empty()) return tables;
    std::vector<std::string> unused = patterns;
    for (Table &table : tables) {
        std::vector<Row> chosen;
        for (const Row &row : table.rows) {
            const auto names_it = [&](const std::string &pattern) { return names(pattern, row); };
            if (std::any_of(patterns.begin(), patterns.end(), names_it)) chosen.push_back(row);
            unused.erase(std::remove_if(unused.begin(), unused.end(), names_it), unused.end());
        }
        table.rows = chosen;
    }
    if (!unused.empty()) throw std::runtime_error("no row is called " + unused.front() + ": see --list");
    return tables;
}

/// Enters the trials of every library that this program was built with, and describes the run.
Entries enter_all(std::ostream &out) {
    Entries entries;
    enter_worldbit_entities(entries);
    enter_worldbit_scaling(entries);
    enter_worldbit_flatness(entries);
    enter_worldbit_snapshots(entries);
    enter_worldbit_apps(entries);
    enter_worldbit_transforms(entries);
    enter_worldbit_prefabs(entries);
    enter_worldbit_particles(entries);
    enter_worldbit_timing(entries);
    enter_plain(entries);
#ifdef WB_BENCH_PHYSICS
    enter_physics(entries);
#endif
    out << "### The run\n\nWorldbit " << wb_version();
#ifdef WB_BENCH_FLECS
    enter_flecs(entries);
    out << ", flecs " << flecs_version();
#else
    out << ", flecs not found";
#endif
#ifdef WB_BENCH_ENTT
    enter_entt(entries);
    out << ", EnTT " << entt_version();
#else
    out << ", EnTT not found";
#endif
    out << ". " << WB_BENCH_BUILD << ". " << processor_name() << ", " << std::thread::hardware_concurrency()
        << " cores.\n\nLess is better: 0.5x is half the peer's figure.\n";
    return entries;
}

std::vector<uint32_t> sizes_of(const Row &row, const Options &options) {
    if (row.total != 0 || row.sizes.front() == 0) return row.sizes;
    if (options.entities != 0) return {options.entities};
    return options.quick ? std::vector{std::min(QUICK_ENTITIES, row.sizes.front() / 8)} : row.sizes;
}

std::vector<Measurement> measure(const Table &table, const Entries &entries, const Options &options) {
    std::vector<Measurement> measurements;
    for (const Row &row : table.rows) {
        for (const uint32_t size : sizes_of(row, options)) {
            Measurement measurement = {row, size, {}};
            for (int round = 0; round < (options.rounds != 0 ? options.rounds : row.rounds); round++) {
                for (const Entry &entry : entries) {
                    if (entry.row != row.key || (!options.only.empty() && entry.column != options.only)) continue;
                    if (entry.most_rounds != 0 && round >= entry.most_rounds) continue;
                    measurement.columns[entry.column].push_back(entry.trial(size));
                }
            }
            if (!measurement.columns.empty()) measurements.push_back(measurement);
        }
    }
    return measurements;
}

int run(const std::vector<Table> &tables, const Options &options) {
    keep_heap_paged_in();
    const Entries entries = enter_all(std::cout);
    if (options.quick) std::cout << "A quick run checks the checksums, and its times mean little.\n";
    Tally tally;
    size_t measured = 0;
    for (const Table &table : tables) {
        const std::vector<Measurement> measurements = measure(table, entries, options);
        if (!measurements.empty()) print_table(std::cout, table, measurements, tally);
        measured += measurements.size();
    }
    if (measured == 0) throw std::runtime_error("none of those rows has a column called " + options.only);
    std::cout << "\nTargets: " << tally.met << " met, " << tally.missed << " missed, " << tally.unjudged
              << " not judged.\n";
    for (const std::string &mismatch : tally.mismatches) std::cerr << "checksum mismatch in " << mismatch << '\n';
    return tally.mismatches.empty() ? 0 : 1;
}

void list(const std::vector<Table> &tables) {
    for (const Table &table : tables) {
        for (const Row &row : table.rows) std::cout << row.key << ": " << row.title << '\n';
    }
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
    try {
        const bench::Options options = bench::parse({argv + 1, argv + argc});
        const std::vector<bench::Table> tables = bench::chosen_tables(options.rows);
        if (options.help)
            std::cout << bench::USAGE;
        else if (options.list)
            bench::list(tables);
        else
            return bench::run(tables, options);
        return 0;
    } catch (const std::exception &error) {
        std::cerr << "worldbit_bench: " << error.what() << '\n';
        return 2;
    }
}
