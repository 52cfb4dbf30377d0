// The coarse derivatives, for one component. `dFdx` is either coarse or fine, and GLSL lets a coarse
// derivative be the fine one.

float glfit_dFdxCoarse(float x) {
    return dFdx(x);
}

float glfit_dFdyCoarse(float x) {
    return dFdy(x);
}

float glfit_fwidthCoarse(float x) {
    return fwidth(x);
}
