/// All of Worldbit. Start with base.h for the conventions.
#ifndef WORLDBIT_WORLDBIT_H
#define WORLDBIT_WORLDBIT_H

#include "base.h"
#include "cluster.h"
#include "commands.h"
#include "entity.h"
#include "event.h"
#include "loop.h"
#include "observer.h"
#include "query.h"
#include "relation.h"
#include "snapshot.h"
#include "type.h"
#include "value.h"
#include "world.h"

#endif
