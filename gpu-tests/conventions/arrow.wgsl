// A red arrow that points up, and a green square at the top left, in clip space.
const CORNERS = array(
    vec2f(-0.5, 0.0), vec2f(0.5, 0.0), vec2f(0.0, 0.75),
    vec2f(-0.125, -0.75), vec2f(0.125, -0.75), vec2f(-0.125, 0.0),
    vec2f(-0.125, 0.0), vec2f(0.125, -0.75), vec2f(0.125, 0.0),
    vec2f(-1.0, 0.75), vec2f(-0.75, 0.75), vec2f(-1.0, 1.0),
    vec2f(-1.0, 1.0), vec2f(-0.75, 0.75), vec2f(-0.75, 1.0),
);

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) colour: vec4f,
}

@vertex fn vertex(@builtin(vertex_index) i: u32) -> Varyings {
    let colour = select(vec4f(1.0, 0.0, 0.0, 1.0), vec4f(0.0, 1.0, 0.0, 1.0), i >= 9u);
    return Varyings(vec4f(CORNERS[i], 0.5, 1.0), colour);
}

// Every triangle is counter-clockwise, so a back face shows as magenta.
@fragment fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return select(vec4f(1.0, 0.0, 1.0, 1.0), in.colour, front);
}
