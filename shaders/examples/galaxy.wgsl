// Stars that orbit a heavy core. The inner ones go round sooner, so the bar in which they start winds into a spiral.

struct Star {
    place: vec2f,
    velocity: vec2f,
}

struct Frame {
    aspect: f32,
    step: f32,
}

@group(0) @binding(0) var<storage, read_write> stars: array<Star>;
var<immediate> frame: Frame;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&stars) {
        return;
    }
    var star = stars[id.x];
    // Half a step on either side of the pull keeps an orbit from drifting.
    star.place += star.velocity * frame.step / 2;
    star.velocity -= star.place * frame.step * 0.25 / (dot(star.place, star.place) + 0.04);
    star.place += star.velocity * frame.step / 2;
    stars[id.x] = star;
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) colour: vec3f,
}

@vertex
fn vertex(@location(0) offset: vec2f, @location(1) place: vec2f) -> Corner {
    let seen = mat2x2f(1.4, 0.35, -0.3, 0.75) * place + 0.02 * offset;
    let colour = mix(vec3f(1.0, 0.6, 0.25), vec3f(0.3, 0.55, 1.0), smoothstep(0.1, 0.6, length(place)));
    return Corner(vec4f(seen.x / frame.aspect, seen.y, 0.0, 1.0), offset, colour);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let glow = max(1.0 - dot(corner.offset, corner.offset), 0.0);
    return vec4f(0.45 * glow * glow * corner.colour, 0.0);
}
