// Puts a point in an 8x8 window, at the rows that its two attributes came from, and writes what it saw:
// vertex_index, instance_index and those two rows, in tenths.
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) seen: vec4f,
}

@vertex fn vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
    @location(0) vertex_row: f32,
    @location(1) instance_row: f32,
) -> Varyings {
    let centre = (vec2f(vertex_row, instance_row) + 0.5) / 8.0 * 2.0 - 1.0;
    return Varyings(vec4f(centre, 0.5, 1.0), vec4f(f32(vertex), f32(instance), vertex_row, instance_row) / 10.0);
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f { return in.seen; }
