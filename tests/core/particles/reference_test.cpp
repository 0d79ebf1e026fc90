// Real authoring files against statistics of the real runtimes. WB_PARTICLE_SAMPLES names the folder of both.
#include "particles/studio.hpp"

#include <cmath>
#include <iostream>

namespace wbtest {
namespace {

constexpr int SEEDS = 16, REFERENCE_SEEDS = 32;
constexpr std::array<const char *, 7> FIGURES = {"min_x", "min_y", "min_z", "max_x", "max_y", "max_z", "radius"};

using Row = std::map<std::string, std::string>;

std::vector<Row> read_table(const fs::path &path) {
    std::istringstream lines(read_file(path));
    std::vector<std::string> names;
    std::vector<Row> rows;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream cells(line);
        const bool header = names.empty();
        if (!header) rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, '\t');) {
            if (header) {
                names.push_back(cell);
            } else {
                rows.back().emplace(names.at(rows.back().size()), cell);
            }
        }
    }
    return rows;
}

double number(const Row &row, const std::string &name) {
    return row.at(name) == "NA" ? NAN : std::stod(row.at(name));
}

// Four standard errors of the difference, and 2%. A lone sample is held to the reference's own spread.
void expect_agreement(const Row &row, const std::string &name, const std::vector<double> &samples, double their_count) {
    const double expected = number(row, name + "_mean"), spread = number(row, name + "_sd");
    if (std::isnan(expected) || std::isnan(spread) || samples.empty()) return;
    const auto count = static_cast<double>(samples.size());
    double mean = 0, variance = 0;
    for (const double sample : samples) mean += sample / count;
    for (const double sample : samples) variance += (sample - mean) * (sample - mean);
    variance = std::max(variance / std::max(count - 1, 1.0), spread * spread);
    const double error = std::sqrt(variance / count + spread * spread / their_count);
    EXPECT_NEAR(mean, expected, 4 * error + 0.02 * std::abs(expected) + 1e-4)
        << row.at("file") << ": " << name << (row.count("t") ? " at " + row.at("t") + " s" : " of the baked bounds");
}

void compare_moment(const Row &row, const std::vector<System> &systems) {
    std::vector<double> counts;
    std::array<std::vector<double>, 6> box;
    for (const System &system : systems) {
        const wb_particle_points points = system.points();
        counts.push_back(points.count);
        for (size_t axis = 0; axis < 3 && points.count > 0; axis++) {
            float low = INFINITY, high = -INFINITY;
            for (const float *at = points.positions + axis; at < points.positions + 3 * points.count; at += 3) {
                low = *at < low ? *at : low;
                high = *at > high ? *at : high;
            }
            box[axis].push_back(low);
            box[axis + 3].push_back(high);
        }
    }
    expect_agreement(row, "count", counts, REFERENCE_SEEDS);
    for (size_t i = 0; i < box.size(); i++) expect_agreement(row, FIGURES[i], box[i], number(row, "seeds_nonempty"));
}

class Reference : public Studio {
  protected:
    fs::path samples;

    void SetUp() override {
        const char *folder = std::getenv("WB_PARTICLE_SAMPLES");
        if (!folder) {
            std::cout << "WB_PARTICLE_SAMPLES is not set, so nothing is compared with the real runtimes\n";
            GTEST_SKIP();
        }
        samples = folder;
        ASSERT_TRUE(fs::exists(samples / "reference-spark.tsv")) << "WB_PARTICLE_SAMPLES names no samples: " << folder;
        Studio::SetUp();
    }

    void compare_moments(const std::vector<Row> &rows, const std::string &file, const std::string &path) {
        const Stage own;
        std::vector<System> systems;
        for (uint64_t seed = 1; seed <= SEEDS; seed++) systems.emplace_back(own, path, seed);
        int done = 0;
        for (const Row &row : rows) {
            if (row.at("file") != file) continue;
            const int steps = std::stoi(row.at("steps"));
            for (const System &system : systems) system.step(steps - done);
            done = steps;
            compare_moment(row, systems);
        }
        EXPECT_GT(done, 0) << file << " has no reference";
    }

    void compare_bounds(const std::vector<Row> &rows, const std::string &file, const std::string &path) {
        auto info = sized<wb_particle_effect_info>();
        ASSERT_OK(wb_particle_stage_load(stage, path.c_str(), &info));
        for (const Row &row : rows) {
            for (size_t i = 0; i < FIGURES.size() && row.at("file") == file; i++) {
                const float figure = i < 3 ? info.min[i] : i < 6 ? info.max[i - 3] : info.radius;
                expect_agreement(row, FIGURES[i], {figure}, REFERENCE_SEEDS);
            }
        }
    }

    // For emulators: with WB_PARTICLE_SAMPLE_STEP=N, a copy of the folder with every Nth Effekseer file.
    fs::path thinned(const fs::path &folder) const {
        const char *step = std::getenv("WB_PARTICLE_SAMPLE_STEP");
        if (!step) return folder;
        fs::create_directories(sources);
        fs::copy(folder, sources, fs::copy_options::recursive);
        std::vector<fs::path> files{fs::recursive_directory_iterator(sources), {}};
        std::sort(files.begin(), files.end());
        int seen = 0;
        for (const fs::path &file : files) {
            // The samples may be read-only, and Windows deletes no such file.
            fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
            if (file.extension() == ".efkproj" && seen++ % std::stoi(step) != 0) fs::remove(file);
        }
        return sources;
    }

    Report compare_folder(const std::string &format) {
        const auto moments = read_table(samples / ("reference-" + format + ".tsv"));
        const auto bounds = read_table(samples / ("reference-" + format + "-bounds.tsv"));
        Report report = bake_folder(format == "efkproj" ? thinned(samples / format) : samples / format, baked);
        for (const std::string &name : report.named(WB_PARTICLE_BAKED)) {
            SCOPED_TRACE(name);
            const std::string file = fs::path(name).filename().string();
            const std::string path = (baked / report.files.at(name).output).string();
            compare_moments(moments, file, path);
            compare_bounds(bounds, file, path);
        }
        return report;
    }
};

TEST_F(Reference, SparkFilesPlayAndAreRefusedAsInSpark) {
    const Report report = compare_folder("spark");
    const auto verdicts = read_table(samples / "reference-spark-verdicts.tsv");
    EXPECT_EQ(report.files.size(), verdicts.size());
    for (const Row &row : verdicts) {
        const Outcome &file = report.files.at(row.at("file"));
        EXPECT_EQ(file.outcome == WB_PARTICLE_BAKED, row.at("bounds") == "bakes") << row.at("file") << file.error;
    }
}

TEST_F(Reference, EffekseerFilesOfEveryVersionPlayAsInEffekseer) {
    const Report report = compare_folder("efkproj");
    EXPECT_GE(10 * report.info.baked, 9 * report.files.size());
    EXPECT_GT(report.info.baked, 0u);
    for (const std::string &name : report.named(WB_PARTICLE_FAILED))
        EXPECT_HAS(report.files.at(name).error, "is not supported");
}

} // namespace
} // namespace wbtest
