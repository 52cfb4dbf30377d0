//! The shaders of random sequences. Every input and uniform shows in the picture.

use super::call::{Fault, Fragment, Vertex};
use crate::egl::Profile;

fn start(profile: Profile, extension: &str) -> String {
    let version = if profile == Profile::Es { "320 es" } else { "450" };
    let extension =
        if extension.is_empty() { String::new() } else { format!("#extension {extension} : require") };
    format!("#version {version}\n{extension}\nprecision highp float;\n")
}

pub fn vertex(profile: Profile, kind: Vertex) -> String {
    let (extension, numbers) = match kind {
        Vertex::Attributes => ("", "0, 0, 0"),
        // No driver has draw parameters on OpenGL ES.
        Vertex::DrawParameters if profile == Profile::Es => ("", "gl_VertexID, gl_InstanceID, 0"),
        Vertex::DrawParameters => (
            "GL_ARB_shader_draw_parameters",
            "gl_VertexID + 3 * gl_DrawIDARB, gl_InstanceID + 2 * gl_BaseInstanceARB, gl_BaseVertexARB",
        ),
    };
    start(profile, extension)
        + &format!(
            "layout(location = 0) in vec4 place;
            layout(location = 1) in vec4 paint;
            layout(location = 2) in vec4 offset;
            layout(location = 0) out vec4 shade;
            out gl_PerVertex {{ vec4 gl_Position; float gl_PointSize; }};
            uniform vec2 shift;
            void main() {{
                gl_Position = vec4(2.0 * place.xyz - 1.0 + vec3(0.5 * offset.xy + 0.25 * shift - 0.25, 0), 1);
                gl_PointSize = 1.0;
                shade = 0.5 * paint + 0.5 * vec4(fract(vec3({numbers}) * 0.1875), 0.5);
            }}"
        )
}

pub fn fragment(profile: Profile, kind: Fragment, fault: Fault) -> String {
    let output = "layout(location = 0) out vec4 colour;";
    let (extension, declarations, body) = match kind {
        Fragment::Tinted => ("", output.into(), "colour = own;"),
        Fragment::DualSource => (
            if profile == Profile::Es { "GL_EXT_blend_func_extended" } else { "" },
            format!("{output} layout(location = 0, index = 1) out vec4 second;"),
            "colour = own; second = 0.375 + 0.25 * shade.gbar;",
        ),
        Fragment::Fetch => (
            "GL_EXT_shader_framebuffer_fetch",
            "layout(location = 0) inout vec4 colour;".into(),
            "colour = 0.375 * colour.gbra + 0.625 * own;",
        ),
        Fragment::Textured => (
            "",
            format!("{output} layout(binding = 1) uniform sampler2D map;"),
            "colour = 0.5 * own + 0.25 * texture(map, vec2(0.5)) + vec4(textureSize(map, 0), 0, 0) / 32.0;",
        ),
        Fragment::Block => (
            "",
            format!("{output} layout(std140, binding = 1) uniform Extra {{ vec4 extra; }};"),
            "colour = mix(own, extra, 0.5);",
        ),
    };
    let fault = match fault {
        Fault::Sound => "",
        Fault::BadSyntax => "void unfinished(",
        Fault::MissingFunction => "void absent();",
    };
    let call = if fault.ends_with(';') { "absent();" } else { "" };
    start(profile, extension)
        + &format!(
            "layout(location = 0) in vec4 shade;
            layout(location = 5) uniform vec4 tint;
            uniform float weights[3];
            {declarations}
            {fault}
            void main() {{
                vec4 own = 0.625 * shade + 0.25 * tint + 0.125 * vec4(weights[0], weights[1], weights[2], 1);
                {body} {call}
            }}"
        )
}
