// Rings of shapes. The hue goes once round the colour wheel over all 48 instances, from red at the top
// of the inner ring, so it shows whether `instance_index` includes the first instance.

struct Frame {
    aspect: f32,
    seconds: f32,
}

var<immediate> frame: Frame;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) colour: vec3f,
}

@vertex
fn vertex(
    @location(0) corner: vec2f,
    @location(1) radius_and_angle: vec2f,
    @builtin(instance_index) instance: u32,
) -> Corner {
    let angle = radius_and_angle.y + 0.1 * frame.seconds / radius_and_angle.x;
    let turn = mat2x2f(cos(angle), -sin(angle), sin(angle), cos(angle));
    let place = turn * (0.09 * corner + vec2f(0.0, radius_and_angle.x));
    let colour = 0.6 + 0.4 * cos(radians(360.0 * f32(instance) / 48.0 - vec3f(0.0, 120.0, 240.0)));
    return Corner(vec4f(place.x / frame.aspect, place.y, 0.0, 1.0), colour);
}

@fragment
fn fragment(@location(0) colour: vec3f) -> @location(0) vec4f {
    return vec4f(colour, 1.0);
}
