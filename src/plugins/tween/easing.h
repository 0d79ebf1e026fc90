// Easing curves. They use only arithmetic that IEEE 754 defines exactly, so every platform gives the same bits.
#ifndef WBI_PLUGINS_TWEEN_EASING_H
#define WBI_PLUGINS_TWEEN_EASING_H

#include "base/error.h"

// "wb.Easing" is 0 for linear, and then in, out and in-out for each curve. Saves hold these numbers.
enum { WBI_EASE_IN, WBI_EASE_OUT, WBI_EASE_IN_OUT, WBI_EASE_WAYS };
enum { WBI_SINE, WBI_QUAD, WBI_CUBIC, WBI_QUART, WBI_QUINT, WBI_EXPO, WBI_CIRC, WBI_BACK, WBI_ELASTIC, WBI_BOUNCE };
#define WBI_EASING(curve, way) (1 + (curve) * WBI_EASE_WAYS + (way))
enum { WBI_EASING_COUNT = WBI_EASING(WBI_BOUNCE, WBI_EASE_IN_OUT) + 1 };

wb_status wbi_easing_check(int32_t easing);

// Eases `count` numbers from 0 to 1 in place. An unknown easing is linear.
void wbi_ease_many(uint32_t easing, double *shares, uint32_t count);

// The same for any number; exactly 0 up to 0, and exactly 1 from 1 on.
double wbi_ease(uint32_t easing, double share);

#endif
