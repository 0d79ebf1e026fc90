/// Strings and lists, which the library owns, and values that hold them.
///
/// A string or list is an 8-byte token that belongs to one world; 0 is the empty one. The place that holds a token (a
/// field in a column, or in a struct of yours) owns one reference to it. Calls that take a value take their own
/// references, so release your struct afterwards with wb_value_release. Editing never affects another holder. To keep
/// or edit a value that you read, copy it with wb_value_copy: a plain assignment only borrows its tokens. A token that
/// was released too often is stale, which is an error to read and counts as empty everywhere else.
#ifndef WORLDBIT_VALUE_H
#define WORLDBIT_VALUE_H

#include "base.h"

WB_BEGIN_DECLS

typedef uint64_t wb_string;
typedef uint64_t wb_list;

/// For a `length`: the text ends at its first zero byte.
#define WB_TERMINATED 0xFFFFFFFFu
/// Bytes in one string or list.
#define WB_MAX_VALUE_BYTES 0x7FFFFFFFu

/// Fills uninitialized memory with a copy of `source`, or with the type's default if that is NULL.
WB_API wb_status wb_value_copy(wb_world world, wb_type type, void *value, const void *source);

/// Releases the strings and lists in a value of yours, and leaves them empty.
WB_API wb_status wb_value_release(wb_world world, wb_type type, void *value);

/// Replaces `*string` by a copy of `text`, which must be valid UTF-8. A length of 0 releases it.
WB_API wb_status wb_string_assign(wb_world world, wb_string *string, const char *text, uint32_t length);

/// The text, with a zero byte after it; valid while something holds the token. `length` may be NULL.
WB_API const char *wb_string_text(wb_world world, wb_string string, uint32_t *length);

/// Replaces `*list` by copies of `count` items of type `item`; defaults if `items` is NULL. A count of 0 releases it.
WB_API wb_status wb_list_assign(wb_world world, wb_list *list, wb_type item, const void *items, uint32_t count);

/// Inserts copies of `count` items, or defaults if `items` is NULL, before `index`. WB_LIST_END appends.
WB_API wb_status wb_list_insert(wb_world world, wb_list *list, wb_type item, uint32_t index, const void *items,
                                uint32_t count);
#define WB_LIST_END 0xFFFFFFFFu

/// Removes `count` items from `index` on, keeping the order of the rest.
WB_API wb_status wb_list_remove(wb_world world, wb_list *list, uint32_t index, uint32_t count);

/// Removes one item by moving the last into its place.
WB_API wb_status wb_list_swap_remove(wb_world world, wb_list *list, uint32_t index);

/// The items, which must be of type `item`, and their count. NULL for an empty list. Valid until the list is edited.
WB_API const void *wb_list_items(wb_world world, wb_list list, wb_type item, uint32_t *count);

/// The same, writable. Valid until the list is edited or copied, by a checkpoint too.
WB_API void *wb_list_mut(wb_world world, wb_list *list, wb_type item, uint32_t *count);

WB_END_DECLS

#endif
