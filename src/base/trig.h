// Trigonometry for simulation state. The C library's differs between platforms; this uses only operations that IEEE 754
// defines exactly, so it gives the same bits everywhere.
#ifndef WBI_BASE_TRIG_H
#define WBI_BASE_TRIG_H

// Of a finite angle in radians. The error is about 1e-16 times the angle, or 1e-16.
void wbi_sin_cos(double angle, double *sine, double *cosine);

// The angle of a finite vector, from -pi to pi; 0 for the zero vector.
double wbi_atan2(double y, double x);

#endif
