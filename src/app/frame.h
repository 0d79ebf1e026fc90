// Frames and simulation time.
#ifndef WBI_APP_FRAME_H
#define WBI_APP_FRAME_H

#include "app/part.h"

// Registers Time in the app's first world.
wb_status wbi_time_register(wbi_app *app);

// Gives a world that has never run a frame the time settings of the current one.
wb_status wbi_time_hand_over(const wbi_app *app, wb_world next);

wb_status wbi_frame_check_delta(double delta);
wb_status wbi_frame_update(wbi_app *app, double delta);
wb_status wbi_frame_step(wbi_app *app, uint32_t count);

// Runs one schedule on demand.
wb_status wbi_frame_run_schedule(wbi_app *app, const char *name);

#endif
