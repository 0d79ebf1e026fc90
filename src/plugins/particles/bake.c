// wb_particle_bake: finds the sources under a folder, and brings each one's output up to date.
#include "base/descriptor.h"
#include "base/folder.h"
#include "base/text.h"
#include "plugins/particles/ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <worldbit/particle_bake.h>

enum { MAX_SOURCE_SIZE = 64 << 20, MAX_FOLDER_DEPTH = 64 };

typedef struct job {
    const char *name, *output;  // From their folders. A file that is no source has no output.
    const wbi_backend *backend; // NULL for an output whose source is gone.
    const char *refusal;
    const char *failure; // Why the disk could not tell what it is, or what it holds.
} job;

typedef struct bakery {
    wb_particle_bake_desc desc;
    const wb_allocator *allocator;
    wbi_arena names;
    const char *root, *output; // Resolved.
    WBI_ARRAY(job) jobs;
    wbi_ledger ledger;
    wb_particle_bake_info info;
    bool changed;
    wbi_error first_failure;
} bakery;

// A folder that is being searched, within those around it.
typedef struct search {
    bakery *bakery;
    const struct search *outer;
    const char *name, *identity;
    uint32_t depth;
} search;

static wb_status add_job(bakery *self, job added) {
    WBI_TRY(wbi_array_expect(self->allocator, &self->jobs, 1));
    wbi_array_push(&self->jobs, added);
    return WB_OK;
}

// Keeps the last error for the file's turn, so that the other files are still baked.
static wb_status add_failure(bakery *self, const char *name) {
    const char *message = wbi_arena_text(&self->names, self->allocator, wbi_error_message());
    return message ? add_job(self, (job){name, "", .failure = message}) : WB_ERROR_MEMORY;
}

static bool is_generated(const wbi_backend *backend, const char *name) {
    for (const char *const *extension = backend->refused_extensions; *extension; extension++) {
        if (wbi_has_extension(name, *extension)) return true;
    }
    return wbi_has_extension(name, backend->info.baked_extension);
}

// Files that no backend knows, such as textures, are passed over.
static wb_status add_file(bakery *self, const char *name) {
    for (uint32_t i = 0; wbi_backend_at(i); i++) {
        const wbi_backend *backend = wbi_backend_at(i);
        if (is_generated(backend, name))
            return add_job(self, (job){name, "", backend, "is baked or packed, and no source"});
        if (!wbi_has_extension(name, backend->info.source_extension)) continue;
        if (wbi_utf8_prefix(name, strlen(name)) != strlen(name)) {
            return add_job(self, (job){name, "", backend, "has a name that is not UTF-8"});
        }
        size_t stem = strlen(name) - strlen(backend->info.source_extension);
        size_t size = stem + strlen(backend->info.baked_extension) + 1;
        char *output = wbi_arena_alloc(&self->names, self->allocator, size);
        if (!output) return WB_ERROR_MEMORY;
        snprintf(output, size, "%.*s%s", (int)stem, name, backend->info.baked_extension);
        return add_job(self, (job){name, output, backend, NULL});
    }
    return WB_OK;
}

static wb_status add_entry(void *user, const char *entry) {
    const search *folder = user;
    bakery *self = folder->bakery;
    if (entry[0] == '.') return WB_OK;
    const char *name = wbi_path_join(&self->names, self->allocator, folder->name, entry);
    const char *path = wbi_path_join(&self->names, self->allocator, folder->identity, entry);
    if (!name || !path) return WB_ERROR_MEMORY;
    wbi_path_kind kind;
    if (wbi_path_probe(path, &kind) != WB_OK) return add_failure(self, name);
    if (kind != WBI_PATH_FOLDER) return add_file(self, name);
    search inner = {self, folder, name, wbi_path_identity(&self->names, self->allocator, path), folder->depth + 1};
    if (!inner.identity) return wbi_error_status();
    if (strcmp(inner.identity, self->output) == 0) return WB_OK;
    for (const search *outer = folder; outer; outer = outer->outer) {
        if (wbi_path_within(inner.identity, outer->identity)) return WB_OK; // A link that leads back up.
    }
    if (inner.depth > MAX_FOLDER_DEPTH) return add_job(self, (job){name, "", NULL, "is a folder more than 64 deep"});
    wb_status status = wbi_folder_visit(inner.identity, add_entry, &inner);
    return status == WB_ERROR_IO ? add_failure(self, name) : status;
}

// Only what a bake of this same folder made is ever deleted.
static wb_status add_removals(bakery *self) {
    const wbi_document *before = &self->ledger.before;
    for (int32_t i = 0; i < wbi_document_count(before, WBI_LEDGER_ENTRIES); i++) {
        const wbi_ledger_entry *entry = wbi_document_rows(before, wbi_ledger_entry, WBI_LEDGER_ENTRIES) + i;
        job removal = {wbi_document_text(before, entry->source), wbi_document_text(before, entry->output), NULL, NULL};
        const char *path = wbi_path_join(&self->names, self->allocator, self->root, removal.name);
        if (!path) return WB_ERROR_MEMORY;
        if (!wbi_ledger_owns(&self->ledger, entry)) continue;
        wbi_path_kind kind;
        if (wbi_path_probe(path, &kind) != WB_OK) {
            WBI_TRY(add_failure(self, removal.name));
        } else if (kind == WBI_PATH_NOTHING && wbi_backend_of_baked(removal.output) && !strstr(removal.output, "../")) {
            WBI_TRY(add_job(self, removal));
        }
    }
    return WB_OK;
}

// Removals come first, since a renamed source may take over the output.
static int by_name(const void *a, const void *b) {
    const job *first = a, *second = b;
    int order = (first->backend != NULL) - (second->backend != NULL);
    return order ? order : strcmp(first->name, second->name);
}

// Sets the root, and `*name` to the source's if it is one file.
static wb_status find_root(bakery *self, const char **name) {
    const char *source = wbi_path_identity(&self->names, self->allocator, self->desc.source);
    if (!source) return wbi_error_status();
    self->root = source;
    wbi_path_kind kind;
    WBI_TRY(wbi_path_probe(source, &kind));
    if (kind == WBI_PATH_FOLDER) {
        return self->desc.root ? wbi_fail(WB_ERROR_ARGUMENT, "`root` is for one file, and %s is a folder", source)
                               : WB_OK;
    }
    char *folder = wbi_arena_text(&self->names, self->allocator, source);
    if (!folder) return WB_ERROR_MEMORY;
    folder[strrchr(source, '/') - source + 1] = 0;
    self->root = wbi_path_identity(&self->names, self->allocator, self->desc.root ? self->desc.root : folder);
    if (!self->root) return wbi_error_status();
    *name = wbi_path_within(self->root, source);
    return *name ? WB_OK : wbi_fail(WB_ERROR_ARGUMENT, "%s is not under the root %s", source, self->root);
}

static wb_status plan(bakery *self) {
    const char *name = NULL;
    WBI_TRY(find_root(self, &name));
    if (name) WBI_TRY(add_file(self, name));
    if (name && self->jobs.count == 0) {
        return wbi_fail(WB_ERROR_ARGUMENT, "%s is no source that this build bakes, such as a %s file",
                        self->desc.source, wbi_backend_at(0)->info.source_extension);
    }
    char *ledger = wbi_path_join(&self->names, self->allocator, self->desc.output, ".worldbit-bake");
    if (!ledger) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_folder_make_parents(ledger));
    self->output = wbi_path_identity(&self->names, self->allocator, self->desc.output);
    if (!self->output) return wbi_error_status();
    if (strcmp(self->output, self->root) == 0) {
        return wbi_fail(WB_ERROR_ARGUMENT, "%s holds the sources: bake into another folder", self->desc.output);
    }
    WBI_TRY(wbi_ledger_open(&self->ledger, self->allocator, ledger, self->root));
    if (name) return WB_OK;
    WBI_TRY(wbi_folder_visit(self->root, add_entry, &(search){self, NULL, "", self->root, 0}));
    WBI_TRY(add_removals(self));
    if (self->jobs.count) qsort(self->jobs.items, self->jobs.count, sizeof(job), by_name);
    return WB_OK;
}

static void check_strictly(const bakery *self, wbi_source *source, const char *warnings) {
    if (!(self->desc.flags & WB_PARTICLE_BAKE_STRICT) || !*warnings || !wbi_source_ok(source)) return;
    source->error.status = WB_ERROR_CORRUPT;
    snprintf(source->error.message, WBI_MESSAGE_SIZE, "%.*s", (int)strcspn(warnings, "\n"), warnings);
}

static void bake_source(bakery *self, const job *work, wbi_source *source, char *output_path) {
    wbi_packed baked = {0};
    wbi_source_bake(source, work->backend, &baked);
    check_strictly(self, source, source->warnings.count ? source->warnings.items : "");
    if (wbi_source_ok(source) && wbi_source_check(source, wbi_folder_make_parents(output_path)) &&
        wbi_source_check(source, wbi_file_store(self->allocator, output_path, baked.items, baked.count))) {
        wbi_source_check(source, wbi_ledger_record(&self->ledger, source, work->output, &baked));
        self->changed = true;
    }
    wbi_array_free(self->allocator, &baked);
}

// Leaves a failure in the source.
static void do_job(bakery *self, const job *work, wbi_source *source, wb_particle_bake_item *item) {
    if (work->failure) {
        wbi_source_check(source, wbi_fail(WB_ERROR_IO, "%s", work->failure));
        return;
    }
    if (work->refusal) {
        wbi_source_fail(source, 1, "it %s: move it out of the sources%s%s", work->refusal,
                        work->backend ? ", which end in " : "",
                        work->backend ? work->backend->info.source_extension : "");
        return;
    }
    const char *path = wbi_path_join(&source->scratch, self->allocator, self->root, work->name);
    char *output_path = wbi_path_join(&source->scratch, self->allocator, self->output, work->output);
    if (!path || !output_path) {
        wbi_source_check(source, WB_ERROR_MEMORY);
        return;
    }
    wbi_ledger_entry *entry = wbi_ledger_take(&self->ledger, work->output);
    const uint8_t *text = NULL;
    if (!work->backend) {
        item->outcome = WB_PARTICLE_REMOVED;
        self->changed |= wbi_source_check(source, wbi_path_remove(output_path));
    } else if (wbi_source_check(source, wbi_file_load(&source->scratch, self->allocator, path, MAX_SOURCE_SIZE, &text,
                                                      &source->size))) {
        source->text = (const char *)text;
        if (entry && !(self->desc.flags & WB_PARTICLE_BAKE_FORCE) &&
            wbi_ledger_holds(&self->ledger, entry, source, output_path)) {
            item->outcome = WB_PARTICLE_UNCHANGED;
            self->changed |= wbi_ledger_adopt(&self->ledger, entry);
            item->warnings = wbi_document_text(&self->ledger.before, entry->warnings);
            check_strictly(self, source, item->warnings);
        } else {
            bake_source(self, work, source, output_path);
            if (source->warnings.count) item->warnings = source->warnings.items;
        }
    }
    if (entry && (!wbi_source_ok(source) || item->outcome == WB_PARTICLE_UNCHANGED)) {
        wbi_source_check(source, wbi_ledger_keep(&self->ledger, entry));
    }
}

static wb_status run_job(bakery *self, uint32_t index) {
    const job *work = &self->jobs.items[index];
    wbi_source source = {.allocator = self->allocator, .root = self->root, .name = work->name};
    source.effect.allocator = self->allocator;
    wb_particle_bake_item item = {sizeof item, WB_PARTICLE_BAKED, index + 1, self->jobs.count,
                                  work->name,  work->output,      "",        ""};
    do_job(self, work, &source, &item);
    if (!wbi_source_ok(&source)) {
        item.outcome = WB_PARTICLE_FAILED;
        item.error = source.error.message;
        if (self->info.failed == 0) self->first_failure = source.error;
    }
    uint32_t *const counts[] = {&self->info.baked, &self->info.unchanged, &self->info.failed, &self->info.removed};
    ++*counts[item.outcome];
    wbi_error_clear();
    wb_status status = self->desc.progress ? self->desc.progress(self->desc.user, &item) : WB_OK;
    if (status != WB_OK) status = wbi_fail(WB_PARTIAL_CALLBACK, "the bake was stopped: %s", wbi_error_cause(status));
    wbi_source_free(&source);
    return status;
}

static wb_status run_jobs(bakery *self) {
    wbi_error stop = {0};
    for (uint32_t i = 0; i < self->jobs.count && stop.status == WB_OK; i++) {
        if (run_job(self, i) != WB_OK) wbi_error_keep(&stop);
    }
    if (self->changed && wbi_ledger_save(&self->ledger) != WB_OK) {
        return wbi_fail(WB_PARTIAL_FILES, "the next bake will repeat this one: %s", wbi_error_message());
    }
    if (stop.status != WB_OK) return wbi_error_raise(&stop);
    if (self->info.failed == 0) return WB_OK;
    if (self->info.failed == 1) return wbi_fail(WB_PARTIAL_FILES, "%s", self->first_failure.message);
    return wbi_fail(WB_PARTIAL_FILES, "%s (and %u more failed)", self->first_failure.message, self->info.failed - 1);
}

wb_status wb_particle_bake(const wb_particle_bake_desc *desc, wb_particle_bake_info *info) {
    WBI_REQUIRE(desc);
    bakery self = {.info.struct_size = sizeof self.info};
    wb_allocator allocator;
    WBI_TRY(wbi_descriptor_read(wb_particle_bake_desc, &self.desc, desc));
    WBI_TRY(wbi_allocator_read(&allocator, self.desc.allocator));
    if (!self.desc.source || !self.desc.output || !*self.desc.output) {
        return wbi_fail(WB_ERROR_ARGUMENT, "a bake needs a `source` and an `output`");
    }
    if (self.desc.flags & ~(uint32_t)(WB_PARTICLE_BAKE_FORCE | WB_PARTICLE_BAKE_STRICT)) {
        return wbi_fail(WB_ERROR_ARGUMENT, "a bake's `flags` hold a bit that is no WB_PARTICLE_BAKE_* flag");
    }
    if (!wbi_backend_at(0)) {
        return wbi_fail(WB_ERROR_STATE, "this build has no particle backend: build it with WB_SPARK or WB_EFFEKSEER");
    }
    if (info) WBI_TRY(wbi_descriptor_write(wb_particle_bake_info, info, &self.info));
    self.allocator = self.ledger.before.allocator = self.ledger.after.allocator = &allocator;
    wb_status status = plan(&self);
    if (status == WB_OK) status = run_jobs(&self);
    if (info) wbi_descriptor_write(wb_particle_bake_info, info, &self.info);
    wbi_ledger_free(&self.ledger);
    wbi_array_free(&allocator, &self.jobs);
    wbi_arena_free(&self.names, &allocator);
    return status;
}
