// Clocks, memory counts and folders, from POSIX, glibc and Linux's /proc.
#include "machine.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/prctl.h>
#endif

namespace bench {
namespace {

double elapsed_ns(clockid_t clock, const Work &work) {
    timespec start{}, end{};
    clock_gettime(clock, &start);
    work();
    clock_gettime(clock, &end);
    return static_cast<double>(end.tv_sec - start.tv_sec) * 1e9 + static_cast<double>(end.tv_nsec - start.tv_nsec);
}

double cpu_clock_cost() {
    double least = INFINITY;
    for (int i = 0; i < 1000; i++) least = std::min(least, elapsed_ns(CLOCK_THREAD_CPUTIME_ID, [] {}));
    return least;
}

/// What follows "key: " in a file of /proc; empty if there is no such line.
std::string proc_value(const char *path, const std::string &key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.rfind(key, 0) == 0) return line.substr(std::min(line.size(), line.find(':') + 2));
    }
    return "";
}

} // namespace

double cpu_ns(const Work &work) {
    static const double cost = cpu_clock_cost();
    return std::max(0.0, elapsed_ns(CLOCK_THREAD_CPUTIME_ID, work) - cost);
}

double wall_ns(const Work &work) {
    return elapsed_ns(CLOCK_MONOTONIC, work);
}

std::string processor_name() {
    const std::string name = proc_value("/proc/cpuinfo", "model name");
    return name.empty() ? "unknown processor" : name;
}

ScratchFolder::ScratchFolder() : path((std::filesystem::temp_directory_path() / "worldbit-bench-XXXXXX").string()) {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make the folder " + path);
    path += '/';
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

#ifdef __GLIBC__

namespace {

double proc_bytes(const char *path, const std::string &key) {
    const std::string kilobytes = proc_value(path, key);
    return kilobytes.empty() ? NAN : std::stod(kilobytes) * 1024;
}

double resident_now() {
    return proc_bytes("/proc/self/smaps_rollup", "Anonymous");
}

double allocated_now() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

} // namespace

double resident_bytes(const Work &work) {
    return kept_resident_bytes([&] {
        work();
        malloc_trim(0);
    });
}

double kept_resident_bytes(const Work &work) {
    // With huge pages, one touched byte would count as two megabytes.
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    // Free memory is given back first, or what the work reuses of it would go uncounted.
    malloc_trim(0);
    const double before = resident_now();
    work();
    const double after = resident_now();
    prctl(PR_SET_THP_DISABLE, 0, 0, 0, 0);
    return after - before;
}

double peak_resident_bytes(const Work &work) {
    malloc_trim(0);
    const bool peak_was_reset = (std::ofstream("/proc/self/clear_refs") << "5" << std::flush).good();
    const double before = proc_bytes("/proc/self/status", "VmRSS");
    work();
    return peak_was_reset ? proc_bytes("/proc/self/status", "VmHWM") - before : NAN;
}

double allocated_bytes(const Work &work) {
    const double before = allocated_now();
    work();
    return allocated_now() - before;
}

void keep_heap_paged_in() {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
}

#else

double resident_bytes(const Work &work) {
    work();
    return NAN;
}

double kept_resident_bytes(const Work &work) {
    return resident_bytes(work);
}

double peak_resident_bytes(const Work &work) {
    return resident_bytes(work);
}

double allocated_bytes(const Work &work) {
    return resident_bytes(work);
}

void keep_heap_paged_in() {}

#endif

} // namespace bench
