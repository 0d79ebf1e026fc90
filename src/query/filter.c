// Compiling a query descriptor into a filter: every check of a term is here.
#include "query/filter.h"

#include "base/descriptor.h"

typedef struct compiler {
    wbi_filter *filter;
    const wbi_registry *registry;
    const wbi_storage *storage;
} compiler;

#define MALFORMED(...) wbi_fail(WB_ERROR_DESCRIPTOR, __VA_ARGS__)

static wb_status check_term(const compiler *c, const wb_term *term) {
    const uint32_t disabled_flags = WB_TERM_WITH_DISABLED | WB_TERM_ONLY_DISABLED;
    if (term->op > WB_TERM_CREATED) return MALFORMED("%u is not a WB_TERM_* op", term->op);
    if (term->op == WB_TERM_CREATED) {
        return term->type || term->flags || term->target ? MALFORMED("a created term takes no type, flags or target")
                                                         : WB_OK;
    }
    bool takes_kind = term->op >= WB_TERM_WITH && term->op <= WB_TERM_ANY;
    const wbi_type *type =
        wbi_registry_get(c->registry, term->type, WBI_STORED | (takes_kind ? WBI_CATEGORY(KIND) : 0));
    if (!type) return WB_ERROR_TYPE;
    const char *name = type->desc.name;
    if (term->flags & ~(disabled_flags | WB_TERM_OPTIONAL) || (term->flags & disabled_flags) == disabled_flags) {
        return MALFORMED("the term for %s has unknown or contradictory flags, 0x%x", name, term->flags);
    }
    if (term->flags & WB_TERM_OPTIONAL && (term->op > WB_TERM_WRITE || term->target)) {
        return MALFORMED("the term for %s is optional, but only a read or write term without a target can be", name);
    }
    if (term->target && (!wbi_type_is_relation(type) || term->op == WB_TERM_REMOVED)) {
        return MALFORMED("the term for %s has a target, but only a relation that is present has one", name);
    }
    if (term->op == WB_TERM_WRITE && !wbi_type_in(type, WBI_VALUED)) {
        return wbi_fail(WB_ERROR_TYPE, "%s is %s and cannot be written in place: read it instead", name,
                        wbi_category_noun(type->desc.category));
    }
    if (term->op >= WB_TERM_ADDED && !wbi_type_has(type, WB_TYPE_TRACKED)) {
        return wbi_fail(WB_ERROR_TYPE, "%s is not tracked, so a query cannot ask what changed: register it as tracked",
                        name);
    }
    return WB_OK;
}

static wbi_test *add_test(const compiler *c, const wb_term *term, wbi_sense sense, uint32_t change) {
    wbi_store *store = c->storage->stores.items[term->type];
    wbi_test *test = &c->filter->tests[c->filter->test_count++];
    bool of_kind = store->type && store->type->desc.category == WB_CATEGORY_KIND;
    *test = (wbi_test){store, term->type, sense, term->flags, change, of_kind, false, change ? 0 : term->target, NULL};
    c->filter->has_changes |= change != 0;
    return test;
}

static wb_status add_output(const compiler *c, const wb_term *term) {
    wbi_filter *filter = c->filter;
    wbi_store *store = c->storage->stores.items[term->type];
    for (uint32_t i = 0; i < filter->output_count; i++) {
        if (filter->outputs[i].store == store)
            return MALFORMED("%s is read or written by two terms: keep one", store->type->desc.name);
    }
    filter->outputs[filter->output_count++] = (wbi_output){store, term->flags, term->op == WB_TERM_WRITE};
    return WB_OK;
}

// Adds the whole group of `terms[index]`, if that is its first term.
static void add_group(const compiler *c, const wb_term *terms, uint32_t count, uint32_t index) {
    wbi_test *last = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i].op != WB_TERM_ANY || terms[i].group != terms[index].group) continue;
        if (i < index) return;
        last = add_test(c, &terms[i], WBI_EITHER, 0);
    }
    if (last) last->ends_group = true;
}

static wb_status add_term(const compiler *c, const wb_term *terms, uint32_t count, uint32_t index) {
    const wb_term *term = &terms[index];
    switch (term->op) {
    case WB_TERM_WITHOUT:
        add_test(c, term, WBI_FORBID, 0);
        return WB_OK;
    case WB_TERM_ANY:
        add_group(c, terms, count, index);
        return WB_OK;
    case WB_TERM_REMOVED:
        add_test(c, term, WBI_NEED, WBI_REMOVED);
        return WB_OK;
    case WB_TERM_CREATED:
        add_test(c, term, WBI_NEED, WBI_ADDED);
        return WB_OK;
    case WB_TERM_ADDED:
        add_test(c, term, WBI_NEED, WBI_ADDED);
        break;
    case WB_TERM_CHANGED:
        add_test(c, term, WBI_NEED, WBI_CHANGED);
        break;
    case WB_TERM_WITH:
        break;
    default:
        WBI_TRY(add_output(c, term));
    }
    if (!(term->flags & WB_TERM_OPTIONAL)) add_test(c, term, WBI_NEED, 0);
    return WB_OK;
}

void wbi_filter_reveal(wbi_filter *filter, wb_type tag) {
    for (uint32_t i = filter->explicit_count; i < filter->test_count; i++) {
        if (filter->tests[i].type == tag) filter->tests[i] = filter->tests[--filter->test_count];
    }
}

static wb_status keep_list(const compiler *c, const char *what, const uint32_t *given, uint32_t count, uint32_t largest,
                           uint32_t **kept) {
    if (count == 0) return WB_OK;
    if (!given) return MALFORMED("the query lists %u %ss, but the list is null", count, what);
    *kept = wbi_arena_copy(&c->filter->memory, c->storage->allocator, given, (uint64_t)count * sizeof *given);
    if (!*kept) return WB_ERROR_MEMORY;
    wbi_sort32(*kept, count);
    c->filter->has_lists = c->filter->includes_inactive = true;
    uint32_t last = (*kept)[count - 1];
    return last > largest ? wbi_fail(WB_ERROR_RANGE, "%s %u is out of range: the largest is %u", what, last, largest)
                          : WB_OK;
}

wb_status wbi_filter_compile(wbi_filter *filter, const wbi_registry *registry, const wbi_storage *storage,
                             const wb_query_desc *desc) {
    const compiler c = {filter, registry, storage};
    *filter = (wbi_filter){0};
    wb_query_desc own;
    WBI_TRY(wbi_descriptor_read(wb_query_desc, &own, desc));
    uint32_t count = own.term_count;
    if (count > WB_MAX_TERMS) return MALFORMED("the query has %u terms, which is over WB_MAX_TERMS", count);
    if (count && !own.terms) return MALFORMED("the query has %u terms, but `terms` is null", count);
    if (own.flags & ~(uint32_t)(WB_QUERY_DISABLED | WB_QUERY_ABSTRACT | WB_QUERY_INACTIVE)) {
        return MALFORMED("the query has unknown flags, 0x%x", own.flags);
    }
    wb_term terms[WB_MAX_TERMS];
    for (uint32_t i = 0; i < count; i++) {
        WBI_TRY(wbi_descriptor_read_at(wb_term, &terms[i], own.terms, i));
        WBI_TRY(check_term(&c, &terms[i]));
    }
    filter->tests =
        wbi_arena_alloc(&filter->memory, storage->allocator, (2 * (uint64_t)count + 2) * sizeof *filter->tests);
    filter->outputs = wbi_arena_alloc(&filter->memory, storage->allocator, count * sizeof *filter->outputs);
    if (!filter->tests || !filter->outputs) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) WBI_TRY(add_term(&c, terms, count, i));
    filter->explicit_count = filter->test_count;
    if (!(own.flags & WB_QUERY_DISABLED)) add_test(&c, &(wb_term){.type = WB_DISABLED}, WBI_FORBID, 0);
    if (!(own.flags & WB_QUERY_ABSTRACT)) add_test(&c, &(wb_term){.type = WB_ABSTRACT}, WBI_FORBID, 0);
    for (uint32_t i = 0; i < count; i++) wbi_filter_reveal(filter, terms[i].type);
    filter->includes_inactive = own.flags & WB_QUERY_INACTIVE;
    filter->cluster_count = own.cluster_count;
    filter->chunk_count = own.chunk_count;
    WBI_TRY(keep_list(&c, "cluster", own.clusters, own.cluster_count, WB_MAX_CLUSTER, &filter->clusters));
    return keep_list(&c, "chunk", own.chunks, own.chunk_count, WB_MAX_CHUNK, &filter->chunks);
}

void wbi_filter_free(wbi_filter *filter, const wb_allocator *allocator) {
    wbi_arena_free(&filter->memory, allocator);
}
