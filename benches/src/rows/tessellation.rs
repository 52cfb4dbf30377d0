//! A terrain whose detail falls with distance: polyfilled, against the driver's own tessellation.

use super::draw::{compare, marked};
use crate::measure::{Clock, Goal, alternate, report};
use crate::scene::Scene;
use anyhow::{Result, ensure};
use glfit::{Draw, Feature, Program, Source, Stage};
use glow::HasContext;

const VERTEX: &str = "#version 400
    out vec2 corner;
    void main() {
        int cell = gl_VertexID / 4;
        corner = vec2(cell % 32 + (gl_VertexID & 1), cell / 32 + (gl_VertexID >> 1 & 1)) / 32.0;
    }";
const CONTROL: &str = "#version 400
    layout(vertices = 4) out;
    in vec2 corner[];
    out vec2 ground[];
    uniform vec2 eye;
    float level(int a, int b) { return 4.0 / (0.1 + distance(0.5 * (corner[a] + corner[b]), eye)); }
    void main() {
        ground[gl_InvocationID] = corner[gl_InvocationID];
        if (gl_InvocationID == 0) {
            gl_TessLevelOuter = float[](level(0, 2), level(0, 1), level(1, 3), level(2, 3));
            gl_TessLevelInner[0] = max(gl_TessLevelOuter[1], gl_TessLevelOuter[3]);
            gl_TessLevelInner[1] = max(gl_TessLevelOuter[0], gl_TessLevelOuter[2]);
        }
    }";
const EVALUATION: &str = "#version 400
    layout(quads, fractional_even_spacing) in;
    in vec2 ground[];
    out float height;
    uniform sampler2D heights;
    void main() {
        vec2 at = mix(mix(ground[0], ground[1], gl_TessCoord.x), mix(ground[2], ground[3], gl_TessCoord.x), gl_TessCoord.y);
        height = textureLod(heights, at, 0.0).r;
        gl_Position = vec4(4.0 * at.x - 2.0, 3.2 * at.y - 1.1 + 0.05 * height, 0, 1.0 + at.y);
    }";
const FRAGMENT: &str = "#version 400
    in float height;
    out vec4 colour;
    void main() { colour = vec4(height, 0.5, 1.0 - height, 1); }";

const PATCHES: u32 = 32 * 32;

struct Side {
    scene: Scene,
    program: Program,
}

impl Side {
    fn open(without: &[&str]) -> Result<Self> {
        let scene = Scene::open(without)?;
        let [control, evaluation] = [(Stage::TessControl, CONTROL), (Stage::TessEvaluation, EVALUATION)].map(|it| Source::glsl(it.0, it.1));
        let program = scene.shim.program(&[Source::vertex(VERTEX), control, evaluation, Source::fragment(FRAGMENT)])?;
        ensure!(program.plan().polyfills(Feature::Tessellation) != without.is_empty(), "the wrong rung was taken");
        scene.shim.set_patch_vertices(4)?;
        let (gl, mut random) = (scene.gl(), fastrand::Rng::with_seed(1));
        let heights = Vec::from_iter((0..16 * 16).map(|_| random.u8(..)));
        // SAFETY: the context is current, and the heights fill the texture.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, gl.create_texture().ok());
            gl.tex_storage_2d(glow::TEXTURE_2D, 1, glow::R8, 16, 16);
            let data = glow::PixelUnpackData::Slice(Some(&heights));
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, 16, 16, glow::RED, glow::UNSIGNED_BYTE, data);
            scene.shim.use_program(&program);
            // Off the axis, so that no two patches have the same levels.
            gl.uniform_2_f32(scene.shim.uniform_location(&program, "eye").as_ref(), 0.47, 0.01);
        }
        Ok(Self { scene, program })
    }

    /// It goes in four strips, since llvmpipe's own stage draws wrongly where one call gives more than 65,535 points.
    fn draw(&self) -> Result<(), glfit::DrawError> {
        let strip = |number| Draw::arrays(glow::PATCHES, number * PATCHES..(number + 1) * PATCHES);
        // SAFETY: the draws read no array.
        (0..4).try_for_each(|number| unsafe { self.scene.shim.draw(&self.program, &strip(number)) })
    }

    fn time(&self) -> f64 {
        self.scene.time(Clock::Process, || self.draw().unwrap())
    }
}

pub fn terrain() -> Result<()> {
    let native = Side::open(&[])?;
    let triangles = native.scene.shim.count_primitives(|| native.draw())?.generated;
    for (how, without) in [("", &["tessellation"][..]), (", no buffer textures", &["tessellation", "texture-buffers"])] {
        let ours = Side::open(without)?;
        compare([&ours, &native].map(|side| (side.time(), side.scene.picture()).1))?;
        let measure = marked(&ours.scene, &format!("Tessellated terrain, 1,024 patches to {},000 triangles{how}", triangles / 1000));
        report(&measure, "native", &alternate(21, || ours.time(), || native.time()), Goal::AtMost(4.0));
    }
    Ok(())
}
