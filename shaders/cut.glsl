// Cuts a primitive of so many CORNERS at so many PLANES, and draws what is left as EACH vertices. A vertex is its weights: how
// much it has of each corner. One that isn't needed has none.

// The vertex of the list of uncut primitives that is this `corner`, for the vertex `id`.
int glfit_uncut_vertex(int id, int corner) {
    return id / EACH * CORNERS + min(corner, CORNERS - 1);
}

bool glfit_is_outside(vec3 distances) {
    return all(lessThan(distances, vec3(0.0)));
}

// Where an edge meets a plane. It is worked out from the inner end, so the two triangles of an edge agree.
vec3 glfit_crossing(vec3 inner, vec3 outer, vec3 distances) {
    float from = dot(inner, distances), part = from / (from - dot(outer, distances));
    return inner * (1.0 - part) + outer * part;
}

#if CORNERS == 2
vec3 glfit_cut(int id, vec3 distances[PLANES], bool is_culled) {
    vec3 start = vec3(1, 0, 0), end = vec3(0, 1, 0);
    for (int plane = 0; plane < PLANES; plane++) {
        bool starts_outside = dot(start, distances[plane]) < 0.0, ends_outside = dot(end, distances[plane]) < 0.0;
        if (starts_outside && ends_outside) is_culled = true;
        else if (starts_outside) start = glfit_crossing(end, start, distances[plane]);
        else if (ends_outside) end = glfit_crossing(start, end, distances[plane]);
    }
    return is_culled ? vec3(0.0) : id % 2 == 0 ? start : end;
}
#else
vec3 glfit_cut(int id, vec3 distances[PLANES], bool is_culled) {
    vec3 polygon[PLANES + 3], left[PLANES + 3];
    polygon[0] = vec3(1, 0, 0);
    polygon[1] = vec3(0, 1, 0);
    polygon[2] = vec3(0, 0, 1);
    int size = is_culled ? 0 : 3;
    for (int plane = 0; plane < PLANES; plane++) {
        vec3 own = distances[plane];
        int kept = 0;
        for (int at = 0; at < size; at++) {
            vec3 from = polygon[at], to = polygon[at + 1 < size ? at + 1 : 0];
            bool is_inside = dot(from, own) >= 0.0;
            if (is_inside && kept < PLANES + 3) left[kept++] = from;
            if (is_inside != dot(to, own) >= 0.0 && kept < PLANES + 3) {
                left[kept++] = is_inside ? glfit_crossing(from, to, own) : glfit_crossing(to, from, own);
            }
        }
        polygon = left;
        size = kept;
    }
    int triangle = id % EACH / 3, corner = id % 3;
    return triangle + 2 < size ? polygon[corner == 0 ? 0 : triangle + corner] : vec3(0.0);
}
#endif

// The weights for a `noperspective` output, where the corners have these `w`s.
vec3 glfit_in_window(vec3 weights, vec3 w) {
    return weights * w / dot(weights, w);
}

vec4 glfit_cut_position(vec4 position, vec3 weights) {
    return weights == vec3(0.0) ? vec4(65536.0, 65536.0, 65536.0, 1.0) : position;
}
