// The statistics, verdicts and layout of the report.
#include "report.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>

namespace bench {
namespace {

using Figures = std::map<std::string, double>;
using Cells = std::vector<std::string>;

constexpr std::ptrdiff_t FRAME_WINDOW = 20;

/// Three significant digits, or all of a larger whole number.
std::string number(double value) {
    if (std::isnan(value)) return "n/a";
    std::ostringstream text;
    text << (value >= 999.5 ? std::fixed : std::defaultfloat) << std::setprecision(value >= 999.5 ? 0 : 3) << value;
    return text.str();
}

std::string with_commas(uint32_t value) {
    std::string text = std::to_string(value);
    for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
    return text;
}

std::string identity(const Outcome &outcome) {
    std::ostringstream text;
    if (outcome.total != 0) text << outcome.total << ", ";
    text << std::hex << std::setw(16) << std::setfill('0') << outcome.checksum;
    return text.str();
}

double best_mean(const std::vector<Outcome> &rounds, std::ptrdiff_t window) {
    double best = NAN;
    for (const Outcome &round : rounds) {
        for (auto first = round.samples.begin(); round.samples.end() - first >= window; first += window) {
            best = std::fmin(best, std::accumulate(first, first + window, 0.0) / static_cast<double>(window));
        }
    }
    return best;
}

/// By nearest rank, over the samples of all rounds.
double percentile(const std::vector<Outcome> &rounds, size_t percent) {
    std::vector<double> samples;
    for (const Outcome &round : rounds) samples.insert(samples.end(), round.samples.begin(), round.samples.end());
    std::sort(samples.begin(), samples.end());
    return samples.at((samples.size() * percent + 99) / 100 - 1);
}

template <class Statistic, class Argument>
Figures figures_of(const Measurement &measurement, Statistic statistic, Argument argument) {
    Figures figures;
    for (const auto &[column, rounds] : measurement.columns) figures[column] = statistic(rounds, argument);
    return figures;
}

double least(const Figures &figures, const std::vector<std::string> &columns) {
    double best = NAN;
    for (const std::string &column : columns) {
        if (figures.count(column) != 0) best = std::fmin(best, figures.at(column));
    }
    return best;
}

std::string verdict(const Target &target, const Figures &figures, Tally &tally) {
    const bool absolute = target.columns.empty();
    const double value = least(figures, {WORLDBIT}) / (absolute ? 1 : least(figures, target.columns));
    const std::string goal = "target " + number(target.limit);
    if (std::isnan(value)) {
        tally.unjudged++;
        return (absolute ? "not measured" : "no " + target.label) + " (" + goal + ")";
    }
    const bool met = value <= target.limit;
    (met ? tally.met : tally.missed)++;
    return number(value) + (absolute ? "" : "x " + target.label) + " (" + goal + (met ? ", met)" : ", **missed**)");
}

std::string verdicts(const Row &row, const Figures &figures, Tally &tally) {
    std::string text;
    for (const Target &target : row.targets) text += (text.empty() ? "" : "; ") + verdict(target, figures, tally);
    return text;
}

/// The checksum that every round of every column gave.
std::string agreed_checksum(const Measurement &measurement, Tally &tally) {
    const auto &[first_column, first_rounds] = *measurement.columns.begin();
    const std::string expected = identity(first_rounds.front());
    const size_t known = tally.mismatches.size();
    for (const auto &[column, rounds] : measurement.columns) {
        const auto odd = std::find_if(rounds.begin(), rounds.end(), [&](const Outcome &outcome) {
            return outcome.total != measurement.row.total || identity(outcome) != expected;
        });
        if (odd == rounds.end()) continue;
        std::ostringstream message;
        message << measurement.row.key << " at " << measurement.entities << ": " << column << " gave "
                << identity(*odd);
        if (odd->total != measurement.row.total)
            message << " and the total must be " << measurement.row.total;
        else
            message << " and " << first_column << " gave " << expected;
        tally.mismatches.push_back(message.str());
    }
    return tally.mismatches.size() == known ? expected : "**mismatch**";
}

std::vector<std::string> columns_present(const std::vector<Measurement> &measurements) {
    std::vector<std::string> columns;
    for (const char *column : {WORLDBIT, BASELINE, FLECS, ENTT, ENTT_GROUP, PLAIN}) {
        const auto has_it = [&](const Measurement &measurement) { return measurement.columns.count(column) != 0; };
        if (std::any_of(measurements.begin(), measurements.end(), has_it)) columns.emplace_back(column);
    }
    return columns;
}

void print_line(std::ostream &out, std::initializer_list<Cells> parts) {
    for (const Cells &cells : parts) {
        for (const std::string &cell : cells) out << "| " << cell << (cell.empty() ? "" : " ");
    }
    out << "|\n";
}

void print_measurement(std::ostream &out, const Measurement &measurement, const Cells &columns, Tally &tally) {
    const Row &row = measurement.row;
    const auto print = [&](const std::string &title, const Figures &figures, const Cells &ending) {
        Cells cells = {title, measurement.entities != 0 ? with_commas(measurement.entities) : "", row.unit};
        for (const std::string &name : columns) cells.push_back(figures.count(name) ? number(figures.at(name)) : "");
        print_line(out, {cells, ending});
    };
    const bool frames = row.summary == Summary::FRAMES;
    const Figures best = figures_of(measurement, best_mean, frames ? FRAME_WINDOW : 1);
    print(row.title, best, {verdicts(row, best, tally), agreed_checksum(measurement, tally)});
    if (!frames) return;
    print(row.title + ", median", figures_of(measurement, percentile, size_t{50}), {"", ""});
    print(row.title + ", p99", figures_of(measurement, percentile, size_t{99}), {"", ""});
}

} // namespace

void print_table(std::ostream &out, const Table &table, const std::vector<Measurement> &measurements, Tally &tally) {
    const Cells columns = columns_present(measurements);
    out << "\n### " << table.title << "\n\n";
    print_line(out, {{"Workload", table.counted, "Unit"}, columns, {"Worldbit against its target", "Checksum"}});
    print_line(out, {{"---", "---:", "---"}, Cells(columns.size(), "---:"), {"---", "---"}});
    for (const Measurement &measurement : measurements) print_measurement(out, measurement, columns, tally);
    out.flush();
}

} // namespace bench
