// A disk that fails on request. It stands in for the functions of libc through which the library uses files.
#pragma once

#include <cstdint>

namespace faults {

// While one lives, the calls are counted, and the one with the number `failing` fails with `error`. With `stay_broken`
// so do all later ones, but those that only clean up.
class FailingDisk {
  public:
    FailingDisk(int64_t failing, int error, bool stay_broken);
    FailingDisk(const FailingDisk &) = delete;
    FailingDisk &operator=(const FailingDisk &) = delete;
    ~FailingDisk();

    static int64_t calls();

    // The name of the function that failed first; null if none has.
    static const char *culprit();

    // Makes each read and write move one byte at most.
    static void trickle();
};

// How many descriptors the process has open.
int open_descriptors();

} // namespace faults
