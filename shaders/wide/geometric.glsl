// The geometric functions, by the equations of GLSL 4.60, section 8.5. A is a double, or a vector of ROWS of them.

#if ROWS == 1
double glfit_dot(A x, A y) { return x * y; }

double glfit_length(A x) { return abs(x); }
#else
double glfit_dot(A x, A y) {
    A terms = x * y;
    return terms.x + terms.y
#if ROWS > 2
        + terms.z
#endif
#if ROWS > 3
        + terms.w
#endif
        ;
}

double glfit_length(A x) { return sqrt(dot(x, x)); }
#endif

double glfit_distance(A x, A y) { return length(x - y); }

A glfit_normalize(A x) { return x / length(x); }

dvec3 glfit_cross(dvec3 x, dvec3 y) { return x.yzx * y.zxy - y.yzx * x.zxy; }

A glfit_faceforward(A normal, A incident, A reference) { return dot(reference, incident) < 0.0lf ? normal : -normal; }

A glfit_reflect(A incident, A normal) {
    double cosine = dot(normal, incident);
    return incident - (cosine + cosine) * normal;
}

A glfit_refract(A incident, A normal, double eta) {
    double cosine = dot(normal, incident), k = 1.0lf - eta * eta * (1.0lf - cosine * cosine);
    A refracted = eta * incident - (eta * cosine + sqrt(k)) * normal;
    return k < 0.0lf ? A(0.0lf) : refracted;
}
