// The curves of Robert Penner's set. Each is written as it eases in; the other two ways mirror that.
#include "plugins/tween/easing.h"

#include <math.h>

// The sine of so many quarter turns, from 0 to 1, by its Taylor series.
WBI_INLINE double quarter_sine(double quarters) {
    const double x = quarters * 1.5707963267948966;
    const double s = x * x;
    const double tail = 1 / 362880. - s * (1 / 39916800. - s * (1 / 6227020800. - s * (1 / 1307674368000.)));
    return x * (1 - s * (1 / 6. - s * (1 / 120. - s * (1 / 5040. - s * tail))));
}

// The cosine of so many whole turns, 0 or more.
static double cosine(double turns) {
    const double quarters = fabs(turns - (int32_t)(turns + 0.5)) * 4;
    return quarters <= 1 ? quarter_sine(1 - quarters) : -quarter_sine(quarters - 1);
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
WBI_INLINE double ease_in(uint32_t curve, double t, bool is_half) {
    const double overshoot = is_half ? 1.70158 * 1.525 : 1.70158;
    switch (curve) {
    case WBI_SINE:
        return 1 - quarter_sine(1 - t);
    case WBI_QUAD:
        return t * t;
    case WBI_CUBIC:
        return t * t * t;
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

// It is inlined for each curve, so that no loop has to choose.
WBI_INLINE void ease_all(uint32_t curve, uint32_t way, double *shares, uint32_t count) {
    if (way == WBI_EASE_IN) {
        for (uint32_t i = 0; i < count; i++) shares[i] = ease_in(curve, shares[i], false);
    } else if (way == WBI_EASE_OUT) {
        for (uint32_t i = 0; i < count; i++) shares[i] = 1 - ease_in(curve, 1 - shares[i], false);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            const bool early = shares[i] < 0.5;
            const double half = ease_in(curve, early ? 2 * shares[i] : 2 - 2 * shares[i], true) / 2;
            shares[i] = early ? half : 1 - half;
        }
    }
}

wb_status wbi_easing_check(int32_t easing) {
    if (easing >= 0 && easing < WBI_EASING_COUNT) return WB_OK;
    return wbi_fail(WB_ERROR_RANGE, "`easing` is %d, which is no value of wb.Easing", easing);
}

void wbi_ease_many(uint32_t easing, double *shares, uint32_t count) {
    if (easing == 0 || easing >= WBI_EASING_COUNT) return;
    const uint32_t curve = (easing - 1) / WBI_EASE_WAYS;
    const uint32_t way = (easing - 1) % WBI_EASE_WAYS;
    switch (curve) {
    case WBI_SINE:
        ease_all(WBI_SINE, way, shares, count);
        break;
    case WBI_QUAD:
        ease_all(WBI_QUAD, way, shares, count);
        break;
    case WBI_CUBIC:
        ease_all(WBI_CUBIC, way, shares, count);
        break;
    default:
        ease_all(curve, way, shares, count);
    }
}

double wbi_ease(uint32_t easing, double share) {
    if (!(share > 0)) return 0;
    if (share >= 1) return 1;
    wbi_ease_many(easing, &share, 1);
    return share;
}
