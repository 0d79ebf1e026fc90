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

// Any curve but the two that are inline below.
double wbi_ease_in(uint32_t curve, double t, bool is_half);

// Eases a number between 0 and 1. The other two ways mirror easing in. An unknown easing is linear.
WBI_INLINE double wbi_ease_inside(uint32_t easing, double share) {
    if (easing == 0 || easing >= WBI_EASING_COUNT) return share;
    const uint32_t curve = (easing - 1) / WBI_EASE_WAYS;
    const uint32_t way = (easing - 1) % WBI_EASE_WAYS;
    const bool is_half = way == WBI_EASE_IN_OUT;
    const bool mirrored = is_half ? share >= 0.5 : way == WBI_EASE_OUT;
    const double t = (mirrored ? 1 - share : share) * (is_half ? 2 : 1);
    const double in = curve == WBI_QUAD ? t * t : curve == WBI_CUBIC ? t * t * t : wbi_ease_in(curve, t, is_half);
    const double part = is_half ? in / 2 : in;
    return mirrored ? 1 - part : part;
}

// The same for any number; exactly 0 up to 0, and exactly 1 from 1 on.
double wbi_ease(uint32_t easing, double share);

#endif
