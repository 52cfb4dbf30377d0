// Fills the viewport with light text on a dark panel.

@group(0) @binding(0) var coverage: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) from_top_left: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let corner = vec2f(vec2(index % 2u, index / 2u));
    return Corner(vec4f(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0), corner);
}

@fragment
fn fragment(@location(0) from_top_left: vec2f) -> @location(0) vec4f {
    let ink = textureLoad(coverage, vec2i(from_top_left * vec2f(textureDimensions(coverage))), 0).r;
    return vec4f(mix(vec3f(0.04), vec3f(0.95), ink), 1.0);
}
