//! What a translated program takes of the target's limits.

use crate::{place, refusal, target, translate};
use glfit::Source;
use glfit::caps::Limit::{self, *};

/// What `sources` need of `limit` on the target `name`, in whichever stage needs most.
#[track_caller]
fn need(sources: &[Source], name: &str, limit: Limit) -> u64 {
    let demands = translate(sources, name).reflection.demands;
    demands.iter().filter(|demand| demand.limit == limit).map(|demand| demand.amount).max().unwrap_or(0)
}

/// A vertex shader that names a uniform for each declaration, such as `vec2 a[3]`.
fn naming(declarations: &[&str]) -> [Source<'static>; 1] {
    let mut text = "#version 330\nstruct Light { vec3 colour; float range; };\n".to_owned();
    text.extend(declarations.iter().map(|declaration| format!("uniform {declaration};\n")));
    let names = declarations.iter().map(|declaration| declaration.split([' ', '[']).nth(1).unwrap());
    let tests = Vec::from_iter(names.map(|name| format!("{name} == {name}")));
    [Source::vertex(text + &format!("void main() {{ gl_Position = vec4({}); }}", tests.join(" && ")))]
}

#[test]
fn es_packs_variables_into_rows_and_splits_none() {
    for (declarations, rows) in [
        (&["vec3 a", "float b"][..], 1),
        (&["vec2 a", "vec2 b"], 1),
        (&["vec3 a", "vec2 b"], 2),
        (&["float a[8]"], 8),
        (&["float a[4]", "float b[4]", "float c[4]", "float d[4]"], 4),
        (&["vec2 a[3]", "vec2 b[3]", "vec2 c[3]"], 6),
        (&["mat2 a", "vec2 b"], 3),
        (&["mat3 a", "float b[3]"], 3),
        (&["mat2x4 a"], 4),
        (&["Light a[10]"], 10),
        (&["vec4 a", "mat3 b", "vec2 c[3]", "vec2 d[2]", "vec2 e", "float f[3]", "float g[2]", "float h"], 8),
    ] {
        assert_eq!(need(&naming(declarations), "gles3.0", MaxVertexUniformVectors), rows, "{declarations:?}");
    }
}

#[test]
fn the_desktop_counts_components() {
    let sources = naming(&["float a[8]", "mat3 b", "mat2x4 c", "Light d[2]"]);
    assert_eq!(need(&sources, "gl3.3", MaxVertexUniformComponents), 8 + 12 + 8 + 8);
}

#[test]
fn what_nothing_reads_takes_no_room() {
    let vertex = "#version 330\nin mat4 m; in vec4 idle; uniform vec4 spare[900];\nout vec3 read; out vec4 unread[40];\n\
                  void main() { read = m[0].xyz; unread[0] = gl_Position = m[1]; }";
    let fragment = "#version 330\nin vec3 read; out vec4 o;\nvoid main() { o = read.xyzz + gl_FragCoord; }";
    let sources = [Source::vertex(vertex), Source::fragment(fragment)];
    for (name, limit, amount) in [
        ("gles3.0", MaxVertexAttribs, 4),
        ("gles3.0", MaxVertexUniformVectors, 0),
        ("gles3.0", MaxVertexOutputVectors, 1),
        ("gles3.0", MaxFragmentInputVectors, 2),
        ("gles2.0", MaxVaryingVectors, 2),
        ("gl2.1", MaxVaryingComponents, 3),
        ("gl3.3", MaxFragmentInputComponents, 3),
    ] {
        assert_eq!(need(&sources, name, limit), amount, "{limit} on {name}");
    }
}

#[test]
fn a_polyfills_helpers_count() {
    let fetch = "#version 300 es\n#extension GL_EXT_shader_framebuffer_fetch : require\nprecision highp float;\n\
                 uniform sampler2D s[16];\ninout vec4 o;\nvoid main() { o += texture(s[15], o.xy); }";
    let sources = [Source::fragment(fetch)];
    let error = refusal(translate(&sources, "gles3.0").check_limits(&target("gles3.0"), &sources));
    let message = "the fragment shader needs 17 samplers, but the target's GL_MAX_TEXTURE_IMAGE_UNITS is 16";
    assert_eq!((&*error.message, place(&error)), (message, (4, "uniform sampler2D s[16];")));

    let block =
        "#version 330\nuniform Bones { mat4 bones[40]; };\nvoid main() { gl_Position = bones[3][0]; }";
    let sources = [Source::vertex(block)];
    assert_eq!(need(&sources, "gles3.0", MaxVertexUniformVectors), 0);
    assert_eq!(need(&sources, "gles2.0", MaxVertexUniformVectors), 160);
    assert_eq!(need(&sources, "gles2.0", MaxUniformBlockSize), 0);
}

#[test]
fn a_block_or_a_sampler_counts_once_for_each_stage() {
    let shared =
        "#version 430\nlayout(std140, binding = 3) uniform B { vec4 v[1025]; } b[2];\nuniform sampler2D s;\n";
    let value = "b[1].v[0] + textureLod(s, vec2(0), 0.0)";
    let sources = [
        Source::vertex(format!("{shared}void main() {{ gl_Position = {value}; }}")),
        Source::fragment(format!("{shared}out vec4 o; void main() {{ o = {value}; }}")),
    ];
    for (limit, amount) in [
        (MaxVertexUniformBlocks, 2),
        (MaxCombinedUniformBlocks, 4),
        (MaxUniformBufferBindings, 5),
        (MaxUniformBlockSize, 16400),
        (MaxVertexTextureImageUnits, 1),
        (MaxCombinedTextureImageUnits, 2),
    ] {
        assert_eq!(need(&sources, "gles3.0", limit), amount, "{limit}");
    }
    let error = refusal(translate(&sources, "gles3.0").check_limits(&target("gles3.0"), &sources));
    assert!(error.message.contains("16400 bytes") && place(&error).0 == 2, "{error}");
}

#[test]
fn compute_and_geometry_shaders_have_limits_of_their_own() {
    let compute = "#version 430\nlayout(local_size_x = 16, local_size_y = 16) in;\nshared vec3 tile[100];\n\
                   buffer B { vec3 o; };\nvoid main() { o = tile[1]; }";
    let sources = [Source::glsl(glfit::Stage::Compute, compute)];
    assert_eq!(need(&sources, "gles3.1", MaxComputeWorkGroupInvocations), 256);
    assert_eq!(need(&sources, "gles3.1", MaxComputeSharedMemorySize), 1600);
    assert_eq!(need(&sources, "gles3.1", MaxComputeShaderStorageBlocks), 1);

    let geometry = "#version 330\nlayout(points) in; layout(points, max_vertices = 200) out;\n\
                    in vec3 a[]; out vec2 b;\nvoid main() { gl_Position = a[0].xyzz; b = a[0].xy; EmitVertex(); }";
    let sources = [Source::glsl(glfit::Stage::Geometry, geometry)];
    assert_eq!(need(&sources, "gl3.3", MaxGeometryInputComponents), 3);
    assert_eq!(need(&sources, "gl3.3", MaxGeometryTotalOutputComponents), 1200);
}
