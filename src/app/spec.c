// Kept copies of descriptors.
#include "app/spec.h"

#include "base/descriptor.h"
#include "base/guest.h"
#include "reflect/build.h"

wb_status wbi_spec_create(const wb_allocator *allocator, const char *name, void *user, wb_guest guest, size_t kept_size,
                          wbi_spec **created) {
    WBI_TRY(wbi_guest_check(guest));
    wbi_spec *spec = wbi_alloc(allocator, sizeof *spec);
    if (!spec) return WB_ERROR_MEMORY;
    *spec = (wbi_spec){.holders = 1, .readers = 1, .allocator = *allocator, .name = name, .user = user, .guest = guest};
    spec->kept = wbi_spec_copy(spec, NULL, kept_size);
    wb_status status = spec->kept ? wbi_spec_keep_text(spec, &spec->name) : WB_ERROR_MEMORY;
    if (status == WB_OK) {
        *created = spec;
    } else {
        wbi_spec_drop(spec);
    }
    return status;
}

wbi_spec *wbi_spec_hold(wbi_spec *spec) {
    wbi_atomic_add32(&spec->holders, 1);
    return wbi_spec_borrow(spec);
}

void wbi_spec_drop(wbi_spec *spec) {
    if (wbi_atomic_add32(&spec->holders, UINT32_MAX) == 1 && spec->release) {
        // A release function may call the library, and must not hide why the call around it is failing.
        wbi_error outer;
        outer.status = WB_OK;
        wbi_error_keep(&outer);
        spec->release(spec->user);
        wbi_error_raise(&outer);
    }
    wbi_spec_return(spec);
}

wbi_spec *wbi_spec_borrow(wbi_spec *spec) {
    wbi_atomic_add32(&spec->readers, 1);
    return spec;
}

void wbi_spec_return(wbi_spec *spec) {
    if (wbi_atomic_add32(&spec->readers, UINT32_MAX) != 1) return;
    wb_allocator allocator = spec->allocator;
    wbi_arena_free(&spec->memory, &allocator);
    wbi_free(&allocator, spec);
}

void *wbi_spec_copy(wbi_spec *spec, const void *from, uint64_t size) {
    return wbi_arena_copy(&spec->memory, &spec->allocator, from, size);
}

wb_status wbi_spec_keep_text(wbi_spec *spec, const char **text) {
    *text = *text ? wbi_arena_text(&spec->memory, &spec->allocator, *text) : "";
    return *text ? WB_OK : WB_ERROR_MEMORY;
}

wb_status wbi_spec_keep_names(wbi_spec *spec, const char *const **names, uint32_t count, const char *what) {
    if (count && !*names) return wbi_fail(WB_ERROR_DESCRIPTOR, "a list of %u names, each of %s, is null", count, what);
    const char **kept = (const char **)wbi_spec_copy(spec, (const void *)*names, (uint64_t)count * sizeof *kept);
    if (!kept) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        WBI_TRY(wbi_name_check(kept[i], what));
        WBI_TRY(wbi_spec_keep_text(spec, &kept[i]));
    }
    *names = kept;
    return WB_OK;
}

static wb_status keep_numbers(wbi_spec *spec, const uint32_t **numbers, uint32_t count) {
    if (count && !*numbers)
        return wbi_fail(WB_ERROR_DESCRIPTOR, "a query's list of %u clusters or chunks is null", count);
    *numbers = wbi_spec_copy(spec, *numbers, (uint64_t)count * sizeof **numbers);
    return *numbers ? WB_OK : WB_ERROR_MEMORY;
}

wb_status wbi_spec_keep_query(wbi_spec *spec, const wb_query_desc **query) {
    if (!*query) return WB_OK;
    wb_query_desc *kept = wbi_spec_copy(spec, NULL, sizeof *kept);
    if (!kept) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_descriptor_read(wb_query_desc, kept, *query));
    if (kept->term_count > WB_MAX_TERMS || (kept->term_count && !kept->terms)) {
        return wbi_fail(WB_ERROR_DESCRIPTOR, "a query's %u terms are null or more than WB_MAX_TERMS", kept->term_count);
    }
    wb_term *terms = wbi_spec_copy(spec, NULL, kept->term_count * sizeof *terms);
    if (!terms) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < kept->term_count; i++) {
        WBI_TRY(wbi_descriptor_read_at(wb_term, &terms[i], kept->terms, i));
        terms[i].struct_size = sizeof *terms;
    }
    kept->struct_size = sizeof *kept;
    kept->terms = terms;
    *query = kept;
    WBI_TRY(keep_numbers(spec, &kept->clusters, kept->cluster_count));
    return keep_numbers(spec, &kept->chunks, kept->chunk_count);
}
