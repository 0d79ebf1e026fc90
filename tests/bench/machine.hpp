// What the benchmark asks of the operating system: clocks and memory counts.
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

/// By how much resident memory had grown at its highest during the work.
double peak_resident_bytes(const Work &work);

/// How much the work leaves allocated, touched or not.
double allocated_bytes(const Work &work);

/// Keeps freed memory in the process, so that a later trial does not pay for page faults.
void keep_heap_paged_in();

std::string processor_name();

} // namespace bench
