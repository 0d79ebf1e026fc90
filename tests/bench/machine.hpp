// What the benchmark asks of the operating system: clocks, memory counts and a place for files.
#pragma once

#include <functional>
#include <string>

namespace bench {

using Work = std::function<void()>;

/// Nanoseconds of this thread's CPU time, less what reading the clock costs.
double cpu_ns(const Work &work);

/// Nanoseconds of wall time, for work that runs on threads.
double wall_ns(const Work &work);

// The memory counts need Linux and glibc. Elsewhere they run the work and give NaN.

/// By how much the work leaves the process's resident memory grown.
double resident_bytes(const Work &work);

/// The same, but what the work frees counts until the work itself has given it back to the system.
double kept_resident_bytes(const Work &work);

/// By how much resident memory had grown at its highest during the work.
double peak_resident_bytes(const Work &work);

/// How much the work leaves allocated, touched or not.
double allocated_bytes(const Work &work);

/// Keeps freed memory in the process, so that a later trial does not pay for page faults.
void keep_heap_paged_in();

std::string processor_name();

/// A new folder, which is removed again with all that it holds.
struct ScratchFolder {
    ScratchFolder();
    ScratchFolder(const ScratchFolder &) = delete;
    ~ScratchFolder();

    std::string path; ///< It ends in a slash.
};

} // namespace bench
