/// All of Worldbit. Start with base.h for the conventions.
#ifndef WORLDBIT_WORLDBIT_H
#define WORLDBIT_WORLDBIT_H

#include "app.h"
#include "base.h"
#include "checkpoint.h"
#include "cluster.h"
#include "commands.h"
#include "engine.h"
#include "entity.h"
#include "event.h"
#include "loop.h"
#include "method.h"
#include "observer.h"
#include "particle_bake.h"
#include "particles.h"
#include "plugin.h"
#include "query.h"
#include "relation.h"
#include "resource.h"
#include "snapshot.h"
#include "system.h"
#include "transform.h"
#include "travel.h"
#include "type.h"
#include "value.h"
#include "world.h"

#endif
