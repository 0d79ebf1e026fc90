/// Queries: which entities match, and what can be done to all of them at once. loop.h hands out their data.
#ifndef WORLDBIT_QUERY_H
#define WORLDBIT_QUERY_H

#include "base.h"

WB_BEGIN_DECLS

typedef uint64_t wb_query;

#define WB_MAX_TERMS 256

/// What a term asks. A query matches an entity when all of its terms do.
enum {
    WB_TERM_READ = 0,    ///< Has the type; yields a column. A relation's column is its target, or a wb_list of them.
    WB_TERM_WRITE = 1,   ///< Has the component; yields a writable column.
    WB_TERM_WITH = 2,    ///< Has the type.
    WB_TERM_WITHOUT = 3, ///< Lacks the type.
    WB_TERM_ANY = 4,     ///< Has at least one of the types whose terms share this `group`.
    WB_TERM_ADDED = 5,   ///< Has the type, and got it since this query last handed the entity out.
    WB_TERM_CHANGED = 6, ///< Has the type, and it was added, set or handed out writable since then.
    WB_TERM_REMOVED = 7, ///< Lost the type since then, and is still loaded.
    WB_TERM_CREATED = 8  ///< Was created or loaded since then. It names no type.
};

enum {
    WB_TERM_OPTIONAL = 1,      ///< Read and write: match entities without the type too.
    WB_TERM_WITH_DISABLED = 2, ///< A disabled component counts as present.
    WB_TERM_ONLY_DISABLED = 4  ///< Only a disabled component counts as present.
};

/// WITH, WITHOUT and ANY also take an entity kind as their type.
typedef struct wb_term {
    uint32_t struct_size;
    wb_type type;
    uint32_t op;      ///< WB_TERM_READ to WB_TERM_CREATED.
    uint32_t flags;   ///< WB_TERM_OPTIONAL and the like.
    wb_entity target; ///< For a relation: only a link to this entity counts.
    uint32_t group;   ///< For WB_TERM_ANY.
} wb_term;

enum {
    WB_QUERY_DISABLED = 1, ///< Include entities with WB_DISABLED. A term that names that tag does so too.
    WB_QUERY_ABSTRACT = 2, ///< Likewise for WB_ABSTRACT.
    WB_QUERY_INACTIVE = 4  ///< Include inactive clusters. Listing a cluster or a chunk does so for that one.
};

typedef struct wb_query_desc {
    uint32_t struct_size;
    const wb_term *terms;
    uint32_t term_count;
    uint32_t flags;           ///< WB_QUERY_*.
    const uint32_t *clusters; ///< If any are listed, only these.
    uint32_t cluster_count;
    const uint32_t *chunks; ///< If any are listed, only these.
    uint32_t chunk_count;
} wb_query_desc;

/// Creates a query, which lives until it or its world is destroyed. Keep it: it caches its matches, and its change
/// terms remember what it has handed out. A new query sees every present value as added and changed. Change terms need
/// WB_TYPE_TRACKED, and WB_TERM_CREATED needs WB_WORLD_TRACK_CREATED.
WB_API wb_status wb_query_create(wb_world world, const wb_query_desc *desc, wb_query *query);

/// Destroys the query and closes its loops.
WB_API wb_status wb_query_destroy(wb_query query);

/// Counts the matches. It hands nothing out, so change terms report them again.
WB_API wb_status wb_query_count(wb_query query, uint64_t *count);

/// Lists the matches in slot order, without handing them out.
WB_API wb_status wb_query_entities(wb_query query, wb_entity *out, uint32_t capacity, uint32_t *count);

/// 1 if the entity is loaded and matches; else 0.
WB_API uint32_t wb_query_matches(wb_query query, wb_entity entity);

/// For a cache of the matches: lists, in slot order, the slots that have begun or ceased to match since the previous
/// call, or whose columns were written. Each comes as its latest id; wb_query_matches tells whether it is a match now.
/// A writable batch counts when it is handed out, and again when it comes back. The types need not be tracked, but from
/// the first call on they cost as much to write as if they were. What does not fit is not listed again. `count` is
/// WB_ALL_TOUCHED at the first call and when wb_world_epoch has moved. The query needs a read or write term, and no
/// optional or change term.
WB_API wb_status wb_query_touched(wb_query query, wb_entity *out, uint32_t capacity, uint32_t *count);
#define WB_ALL_TOUCHED 0xFFFFFFFFu

// These change all matches or none, and count as handing them out.

/// wb_add for each match.
WB_API wb_status wb_query_add(wb_query query, wb_type type, const void *value);

/// wb_set for each match.
WB_API wb_status wb_query_set(wb_query query, wb_type type, const void *value);

/// wb_remove for each match.
WB_API wb_status wb_query_remove(wb_query query, wb_type type);

/// wb_destroy for each match. The query lives on.
WB_API wb_status wb_query_destroy_entities(wb_query query);

/// wb_unload for each match.
WB_API wb_status wb_query_unload(wb_query query);

#ifndef SWIG
// Conveniences for term tables.
// clang-format off
#define WB_TERM(type, op) {sizeof(wb_term), (type), (op), 0, 0, 0}
#define WB_READ(type) WB_TERM(type, WB_TERM_READ)
#define WB_WRITE(type) WB_TERM(type, WB_TERM_WRITE)
#define WB_WITH(type) WB_TERM(type, WB_TERM_WITH)
#define WB_WITHOUT(type) WB_TERM(type, WB_TERM_WITHOUT)
// clang-format on
#endif

WB_END_DECLS

#endif
