//! Profiles and device reports, and a translation for whatever device they describe.

#![no_main]

use glfit::{Caps, Options, Source};

const VERTEX: &str = "#version 460
layout(binding = 1) uniform Scene { mat4 view; };
layout(binding = 0) readonly buffer Places { vec4 places[]; };
in vec4 corner;
out vec2 uv;
void main() { uv = corner.xy; gl_Position = view * (corner + places[gl_DrawID]); }";

const FRAGMENT: &str = "#version 150 compatibility
uniform sampler2D picture;
in vec2 uv;
void main() { gl_FragData[gl_MaxDrawBuffers - 1] = texelFetch(picture, ivec2(uv), 0) * gl_TexCoord[0]; }";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(caps) = Caps::from_json(&String::from_utf8_lossy(input)) {
        for source in [Source::vertex(VERTEX), Source::fragment(FRAGMENT)] {
            glfit_fuzz::translate(&[source], "the profile", &caps, &Options::default());
        }
    }
});
