// Play in editor. The editor's parts are added to the new app in their order; a plugin adds its own again.
#include "app/play.h"

#include "app/app.h"
#include "app/engine.h"

#include <worldbit/checkpoint.h>

static wb_status share_parts(wbi_app *editor, wbi_app *play) {
    WBI_EACH_PART(part, editor, NULL) {
        if (part->plugin || !part->sort->share) continue;
        part->running++;
        wb_status status = part->sort->share(part, play);
        part->running--;
        WBI_TRY(status);
    }
    WBI_EACH_PART(part, play, &wbi_system_sort) {
        wbi_system *system = (wbi_system *)part;
        const wbi_system *original = (wbi_system *)wbi_part_find(editor, &wbi_system_sort, part->spec->name);
        if (!original) continue;
        system->disabled = original->disabled;
        system->checked |= original->checked;
        // What it did is in the clone already.
        if (strcmp(system->plan->desc.schedule, WB_STARTUP) == 0) system->runs = original->runs;
    }
    return WB_OK;
}

static wb_status furnish(wbi_app *editor, wbi_app *play) {
    WBI_TRY(wbi_travel_share(editor, play));
    // What the plugins' builds do to the world is in the clone already, perhaps edited since.
    wb_checkpoint cloned;
    WBI_TRY(wb_checkpoint_create(play->world, NULL, &cloned));
    WBI_TRY(share_parts(editor, play));
    WBI_TRY(wb_restore(play->world, cloned, 0));
    WBI_TRY(wb_checkpoint_destroy(cloned));
    wbi_engine *engine = wbi_handle_peek(editor->engine, WBI_HANDLE_ENGINE);
    return engine ? wbi_engine_add(engine, play) : WB_OK;
}

wb_status wbi_play_create(wbi_app *editor, wbi_app **play) {
    // It would share plugins that may yet fail, and whose user pointers then go back to their caller.
    if (editor->parts.transactions)
        return wbi_fail(WB_ERROR_BUSY,
                        "cannot play in an editor inside a plugin's build: do it when that has returned");
    const wb_app_config config = {sizeof config,       WB_CONTEXT_PLAY_IN_EDITOR, &editor->world_config,
                                  editor->fixed_delta, editor->max_steps,         editor->travel.default_level,
                                  editor->guest};
    wbi_app *made;
    WBI_TRY(wbi_app_create(&config, editor->world, &made));
    made->editor = editor->handle;
    wbi_app_enter(made);
    wb_status status = wbi_app_leave(made, furnish(editor, made));
    if (status == WB_OK) {
        *play = made;
        return WB_OK;
    }
    wbi_error cause;
    cause.status = WB_OK;
    wbi_note_failure(&cause, wbi_blame(status, "%s", "cannot play in the editor"),
                     status < WB_OK ? status : WB_ERROR_CALLBACK);
    wbi_app_destroy(made);
    return wbi_error_raise(&cause);
}
