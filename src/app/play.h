// Play in editor: a second app like the first, over a clone of its world.
#ifndef WBI_APP_PLAY_H
#define WBI_APP_PLAY_H

#include "app/part.h"

wb_status wbi_play_create(wbi_app *editor, wbi_app **play);

#endif
