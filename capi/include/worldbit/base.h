/// The conventions that every call follows: handles, statuses, descriptors, allocators and guests.
///
/// - A fallible call returns wb_status. A getter returns its value; when that is 0 or NULL, wb_last_status() says
///   whether it was an answer (WB_OK) or a failure.
/// - Arguments go from the object, through what is given, to what comes out. An array comes before its count.
/// - What `create` makes, `destroy` frees; likewise `open` and `close`, `add` and `remove`. `describe` tells of a
///   thing, `find` looks one up by name, `get` reads a value in place and `mut` gives it writable.
/// - A descriptor (a `_desc`, or the `_config` of a world, an app or a particle stage) starts with `struct_size`, its
///   own size. Zero in any other member means the default. The library copies what it keeps.
/// - A call that lists things takes `out`, `capacity` and `count`: it writes at most `capacity` items and sets `count`
///   to how many there are. `out` may be NULL when `capacity` is 0.
/// - A `release` function runs exactly once if the call that received it succeeds, and never if that call fails.
/// - Text is UTF-8. One thread at a time uses a world and everything made from it.
#ifndef WORLDBIT_BASE_H
#define WORLDBIT_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(SWIG) || defined(WB_STATIC)
#define WB_API
#elif defined(_WIN32) && defined(WB_BUILDING)
#define WB_API __declspec(dllexport)
#elif defined(_WIN32)
#define WB_API __declspec(dllimport)
#else
#define WB_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define WB_BEGIN_DECLS extern "C" {
#define WB_END_DECLS }
#else
#define WB_BEGIN_DECLS
#define WB_END_DECLS
#endif

WB_BEGIN_DECLS

/// The ABI that these headers describe. It changes only if a program built against them would break.
#define WB_ABI_VERSION 1

/// 0 is success. Negative: nothing changed. Positive: the change stood, something after it failed, the world is valid.
typedef int32_t wb_status;

enum {
    WB_OK = 0,
    WB_PARTIAL_CALLBACK = 1, ///< An observer, hook or other callback failed after the change.
    WB_PARTIAL_CASCADE = 2,  ///< Changes made by observers failed, or ran away and were stopped.
    WB_PARTIAL_COMMANDS = 3, ///< Some commands of a buffer failed; the others were applied.
    WB_PARTIAL_TRAVEL = 4,   ///< A travel failed; the frame ran in the world that it began in.
    WB_PARTIAL_FILES = 5,    ///< Some files of a bake failed; the others were baked.

    WB_ERROR_ARGUMENT = -1,   ///< A null pointer, or a value that makes no sense.
    WB_ERROR_HANDLE = -2,     ///< A null, stale or foreign handle or token, or one of another sort.
    WB_ERROR_STATE = -3,      ///< Not allowed at this point of the object's life.
    WB_ERROR_BUSY = -4,       ///< Not allowed inside this callback, during this loop, or while frozen.
    WB_ERROR_MEMORY = -5,     ///< The allocator returned NULL.
    WB_ERROR_DEAD = -6,       ///< The entity was destroyed, or never existed.
    WB_ERROR_UNLOADED = -7,   ///< The entity exists, but its data is not in memory.
    WB_ERROR_TYPE = -8,       ///< The type is unknown, or of the wrong category for this call.
    WB_ERROR_DESCRIPTOR = -9, ///< A descriptor is malformed.
    WB_ERROR_EXISTS = -10,    ///< The name, id, cluster or chunk is taken.
    WB_ERROR_MISSING = -11,   ///< No such component, field, cluster, chunk or other named thing.
    WB_ERROR_RANGE = -12,     ///< An index is out of bounds, or a value does not fit its field.
    WB_ERROR_FULL = -13,      ///< No free slot or chunk, or another named limit was reached.
    WB_ERROR_OWNER = -14,     ///< The chunk's owner does not allow this way of creating an entity.
    WB_ERROR_CYCLE = -15,     ///< The change would make a forbidden cycle.
    WB_ERROR_CALLBACK = -16,  ///< A callback failed. Also the status for a callback to return when it fails.
    WB_ERROR_IO = -17,        ///< A file or stream could not be read or written.
    WB_ERROR_CORRUPT = -18,   ///< Stored data is truncated, damaged or inconsistent.
    WB_ERROR_VERSION = -19,   ///< The data or module needs a newer library.
    WB_ERROR_MIGRATION = -20, ///< A stored value cannot be converted to the registered type.
    WB_ERROR_MISMATCH = -21   ///< The delta, checkpoint or commands were made for another state.
};

/// Handles are opaque integers below 2^53. 0 is null. Using one after its object is gone is an error, never a crash.
typedef uint64_t wb_world;
typedef uint64_t wb_guest;

/// An entity id: a slot in the low 32 bits and a generation above it. 0 is null. Always below 2^53.
typedef uint64_t wb_entity;

/// A registered type, or one of the built-in ones. 0 is none. Ids are per world; clones keep them.
typedef uint32_t wb_type;

/// Frees what a callback's user pointer, or an attached object, holds.
typedef void (*wb_release_fn)(void *user);

/// Returns `size` bytes aligned for any scalar, or NULL.
typedef void *(*wb_allocate_fn)(void *user, uint64_t size);
typedef void (*wb_free_fn)(void *user, void *memory);

/// Where a world gets its memory. It must outlive the world's pins, and be thread-safe if the world runs on threads or
/// its app loads levels, scenes or assets in the background.
typedef struct wb_allocator {
    uint32_t struct_size;
    wb_allocate_fn allocate;
    wb_free_fn free;
    void *user;
} wb_allocator;

/// The library's version, such as "1.4.0".
WB_API const char *wb_version(void);

/// The WB_ABI_VERSION that the library was built with.
WB_API uint32_t wb_abi_version(void);

/// The status of this thread's last failed call, or of its last getter that returned 0 or NULL.
WB_API wb_status wb_last_status(void);

/// The message for wb_last_status(): the object, the cause and the way out. Never NULL. Valid until this thread's next
/// call into the library.
WB_API const char *wb_last_error(void);

/// Sets this thread's last error and returns `status`. A failing callback returns this, so that the outer call's
/// message includes its own.
WB_API wb_status wb_fail(wb_status status, const char *message);

/// The name of a status, such as "WB_ERROR_DEAD". Never NULL.
WB_API const char *wb_status_name(wb_status status);

/// Creates a guest: an owner of callbacks, attached objects and worlds, such as a language runtime or one script.
/// Wherever a guest is asked for, 0 means the host, which is never closed.
WB_API wb_status wb_guest_create(wb_guest *guest);

/// Removes all that the guest owns, newest first, and runs the release functions. No other thread may be using the
/// worlds concerned. A callback that is running is released when it returns. A world of the guest's that is in the
/// middle of a call stays alive, and the status is WB_PARTIAL_CALLBACK.
WB_API wb_status wb_guest_destroy(wb_guest guest);

WB_END_DECLS

#endif
