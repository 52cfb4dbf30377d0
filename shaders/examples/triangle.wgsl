// Red at the top, green at the bottom left, blue at the bottom right.

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) colour: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let colour = vec3f(vec3(index) == vec3(0u, 1u, 2u));
    return Corner(vec4f(0.7 * (colour.b - colour.g), 1.4 * colour.r - 0.7, 0.0, 1.0), colour);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.colour, 1.0);
}
