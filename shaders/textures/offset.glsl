// A sample with an offset, as the FUNCTION without one at moved coordinates. That is right while the
// base level is the one sampled. The offset is an OFFSET, or in floats a SHIFT, and the coordinates
// will be divided by DIVISOR. The other ARGUMENTS, declared as PARAMETERS, are passed on.

RESULT glfit_offset(SAMPLER s, PLACE p, OFFSET offset PARAMETERS) {
    p.AXES += SHIFT(offset) / SCALE(s) * DIVISOR;
    return FUNCTION(s, p ARGUMENTS);
}
