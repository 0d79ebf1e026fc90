// Defines symbols of glibc, which the dynamic linker then prefers to glibc's own.
#include "disk.hpp"

#include <atomic>
#include <cerrno>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>

namespace faults {

static std::atomic<bool> is_counting, stays_broken, trickles;
static std::atomic<int64_t> call_count, failing_call;
static std::atomic<int> failing_error;
static std::atomic<const char *> first_culprit;

FailingDisk::FailingDisk(int64_t failing, int error, bool stay_broken) {
    call_count = 0;
    failing_call = failing;
    failing_error = error;
    stays_broken = stay_broken;
    first_culprit = nullptr;
    is_counting = true;
}

FailingDisk::~FailingDisk() {
    is_counting = trickles = false;
}

int64_t FailingDisk::calls() {
    return call_count;
}

const char *FailingDisk::culprit() {
    return first_culprit;
}

void FailingDisk::trickle() {
    trickles = true;
}

int open_descriptors() {
    const std::filesystem::directory_iterator all("/proc/self/fd");
    return static_cast<int>(std::distance(begin(all), end(all)));
}

static bool fails(const char *function, bool cleans_up = false) {
    if (!is_counting) return false;
    const int64_t index = call_count++;
    if (index != failing_call && !(stays_broken && first_culprit && !cleans_up)) return false;
    if (!first_culprit) first_culprit = function;
    errno = failing_error;
    return true;
}

template <class Result, class... Parameters> Result pass_on(const char *symbol, Parameters... arguments) {
    return reinterpret_cast<Result (*)(Parameters...)>(dlsym(RTLD_NEXT, symbol))(arguments...);
}

// Declares `name` as the symbol of libc, without a clash with its headers, and starts the definition.
#define STAND_IN(Result, name, ...)                                                                                    \
    Result stand_in_##name(__VA_ARGS__) __asm__(#name);                                                                \
    Result stand_in_##name(__VA_ARGS__)

STAND_IN(int, open64, const char *path, int flags, unsigned mode) {
    return fails("open") ? -1 : openat(AT_FDCWD, path, flags, mode);
}

STAND_IN(ssize_t, read, int file, void *data, size_t size) {
    return fails("read") ? -1 : pass_on<ssize_t>("read", file, data, trickles && size ? 1 : size);
}

STAND_IN(ssize_t, write, int file, const void *data, size_t size) {
    return fails("write") ? -1 : pass_on<ssize_t>("write", file, data, trickles && size ? 1 : size);
}

// No test waits for a real disk.
STAND_IN(int, fsync, int) {
    return fails("fsync") ? -1 : 0;
}

// Linux frees the descriptor even when this fails.
STAND_IN(int, close, int file) {
    const int result = pass_on<int>("close", file);
    return fails("close") ? -1 : result;
}

STAND_IN(int, rename, const char *from, const char *to) {
    return fails("rename") ? -1 : pass_on<int>("rename", from, to);
}

STAND_IN(int, unlink, const char *path) {
    return fails("unlink", true) ? -1 : pass_on<int>("unlink", path);
}

STAND_IN(int, mkdir, const char *path, unsigned mode) {
    return fails("mkdir") ? -1 : pass_on<int>("mkdir", path, mode);
}

STAND_IN(int, access, const char *path, int mode) {
    return fails("access") ? -1 : pass_on<int>("access", path, mode);
}

// Before glibc 2.33 these two have other symbols, and are never failed.
STAND_IN(int, stat64, const char *path, void *facts) {
    return fails("stat") ? -1 : pass_on<int>("stat64", path, facts);
}

STAND_IN(int, fstat64, int file, void *facts) {
    return fails("fstat") ? -1 : pass_on<int>("fstat64", file, facts);
}

STAND_IN(char *, realpath, const char *path, char *resolved) {
    return fails("realpath") ? nullptr : pass_on<char *>("realpath", path, resolved);
}

STAND_IN(void *, opendir, const char *path) {
    return fails("opendir") ? nullptr : pass_on<void *>("opendir", path);
}

STAND_IN(void *, readdir64, void *folder) {
    return fails("readdir") ? nullptr : pass_on<void *>("readdir64", folder);
}

} // namespace faults
