// Sine, cosine and arc tangent by Taylor series over a reduced range.
#include "base/trig.h"

#include <math.h>

static const double QUARTER_TURN = 1.57079632679489661923;

void wbi_sin_cos(double angle, double *sine, double *cosine) {
    double turn = fmod(angle, 4 * QUARTER_TURN);
    double quarters = floor(turn / QUARTER_TURN + 0.5);
    double x = turn - quarters * QUARTER_TURN;
    double odd = 1;
    double even = 1;
    for (int n = 16; n > 0; n -= 2) {
        odd = 1 - odd * (x * x / (n * (n + 1)));
        even = 1 - even * (x * x / (n * (n - 1)));
    }
    const double around[4] = {odd * x, even, -odd * x, -even};
    int quadrant = (int)(quarters + 4);
    *sine = around[quadrant % 4];
    *cosine = around[(quadrant + 1) % 4];
}

double wbi_atan2(double y, double x) {
    if (x == 0 && y == 0) return 0;
    double tangent = fabs(y) > fabs(x) ? fabs(x / y) : fabs(y / x);
    for (int halving = 0; halving < 2; halving++) tangent /= 1 + sqrt(1 + tangent * tangent);
    double sum = 0;
    for (int n = 23; n > 0; n -= 2) sum = 1.0 / n - sum * tangent * tangent;
    double angle = 4 * tangent * sum;
    if (fabs(y) > fabs(x)) angle = QUARTER_TURN - angle;
    if (x < 0) angle = 2 * QUARTER_TURN - angle;
    return y < 0 ? -angle : angle;
}
