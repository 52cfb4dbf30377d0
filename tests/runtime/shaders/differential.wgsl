// Flat values of each type, which differ from vertex to vertex or, with `each_vertex` at 0, only between instances.
override each_vertex: u32;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) ink: vec4f,
    @location(1) @interpolate(flat) numbers: vec2u,
    @location(2) @interpolate(flat) shade: f32,
    @location(3) @interpolate(flat) signed: i32,
}

@vertex fn vertex(
    @location(0) position: vec3f,
    @location(1) first: vec4f,
    @location(3) each_instance: vec2f,
    @location(4) every_few_instances: f32,
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> Varyings {
    let own = each_vertex * (vertex / 2);
    // An instance is level, since a rasteriser rounds a tilted triangle's depths by the order of its vertices.
    let place = vec4f(position.xy + each_instance, 0.5 + each_instance.x, 1);
    return Varyings(place, first, vec2(own * 5, instance * 7), every_few_instances, -i32(own));
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
    return mix(in.ink, vec4f(vec2f(in.numbers % 16) / 15, in.shade, f32(-in.signed) / 15), 0.6);
}
