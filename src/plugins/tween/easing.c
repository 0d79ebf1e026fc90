// The curves of Robert Penner's set, each as it eases in.
#include "plugins/tween/easing.h"

#include "base/trig.h"

#include <math.h>

// The cosine of so many whole turns.
static double cosine(double turns) {
    double sine;
    double result;
    wbi_sin_cos(turns * 6.283185307179586, &sine, &result);
    return result;
}

// 2 to the power of -x, for x from 0 to 10: an exact power, times a Taylor series for the rest.
static double halved(double x) {
    const int32_t whole = (int32_t)(x + 0.5);
    const double r = (whole - x) * 0.6931471805599453;
    const double tail = 1 / 720. + r * (1 / 5040. + r * (1 / 40320. + r * (1 / 362880. + r * (1 / 3628800.))));
    return (1 + r * (1 + r * (1 / 2. + r * (1 / 6. + r * (1 / 24. + r * (1 / 120. + r * tail)))))) / (1 << whole);
}

// One minus the height of a ball that is dropped at 0 and comes to rest at 1, after three bounces.
static double dropped(double t) {
    const double x = t * 2.75;
    if (x < 1) return x * x;
    if (x < 2) return (x - 1.5) * (x - 1.5) + 0.75;
    if (x < 2.5) return (x - 2.25) * (x - 2.25) + 0.9375;
    return (x - 2.625) * (x - 2.625) + 0.984375;
}

// Half of an in-out curve is steeper, so Back and Elastic have other constants there.
double wbi_ease_in(uint32_t curve, double t, bool is_half) {
    const double overshoot = is_half ? 1.70158 * 1.525 : 1.70158;
    switch (curve) {
    case WBI_SINE:
        return 1 - cosine(t / 4);
    case WBI_QUART:
        return (t * t) * (t * t);
    case WBI_QUINT:
        return (t * t) * (t * t) * t;
    case WBI_EXPO:
        return t > 0 ? halved(10 - 10 * t) : 0;
    case WBI_CIRC:
        return 1 - sqrt(1 - t * t);
    case WBI_BACK:
        return t * t * ((overshoot + 1) * t - overshoot);
    case WBI_ELASTIC:
        return t > 0 ? halved(10 - 10 * t) * cosine((1 - t) / (is_half ? 0.45 : 0.3)) : 0;
    default:
        return 1 - dropped(1 - t);
    }
}

wb_status wbi_easing_check(int32_t easing) {
    if (easing >= 0 && easing < WBI_EASING_COUNT) return WB_OK;
    return wbi_fail(WB_ERROR_RANGE, "`easing` is %d, which is no value of wb.Easing", easing);
}

double wbi_ease(uint32_t easing, double share) {
    if (!(share > 0)) return 0;
    if (share >= 1) return 1;
    return wbi_ease_inside(easing, share);
}
