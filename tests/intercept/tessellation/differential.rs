//! Draws the same seeded scenes with the driver's own stages and with the polyfill, and compares what OpenGL 4.6 fixes in
//! section 11.2.2: the number of primitives, each patch's points, the area that its triangles cover, and their winding.
//! `GLFIT_SEEDS=100` tries that many scenes on every context.

use super::scene::{CAPTURED, SIDE, Scene};
use super::{Context, POLYFILLED, default_levels};
use crate::rig::Rig;
use glow::*;

const QUERIES: [u32; 2] = [PRIMITIVES_GENERATED, TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];
const MOST_VERTICES: usize = 1 << 20;

/// llvmpipe's coordinates have 16 bits, and it adds up the rounded length of as many as 32 segments.
const TOLERANCE: f32 = 32.0 / 65536.0;

struct Outcome {
    pixels: Vec<u8>,
    captured: Vec<[u32; 5]>,
    counts: [u32; 2],
}

fn feed(rig: &Rig, context: Context, scene: &Scene) {
    let vertices = (scene.patches * scene.patch_vertices) as usize;
    for (location, start) in [(0, 0), (1, 3)] {
        let levels = scene
            .levels
            .chunks(6)
            .flat_map(|six| six[start..start + 3].repeat(scene.patch_vertices as usize));
        rig.attribute(location, 3, &Vec::from_iter(levels.chain([1.0; 96])));
    }
    rig.buffer(ELEMENT_ARRAY_BUFFER, &Vec::from_iter((0..vertices as u32).rev().chain([0; 32])));
    context.patch_parameter(rig, PATCH_VERTICES, scene.patch_vertices);
    if context != Context::Es {
        default_levels(rig, PATCH_DEFAULT_OUTER_LEVEL, &scene.levels);
        default_levels(rig, PATCH_DEFAULT_INNER_LEVEL, &scene.levels[4..]);
    }
}

fn render(rig: &Rig, context: Context, scene: &Scene) -> Outcome {
    // llvmpipe starts `gl_PrimitiveID` again after 4,096 vertices, so there a large draw works it out from theirs.
    let is_long = context == Context::Native && scene.patches * scene.patch_vertices > 4096;
    let number = format!("(int(gl_in[0].gl_Position.y) / {})", scene.patch_vertices);
    let shaders = scene
        .shaders
        .each_ref()
        .map(|it| if is_long { it.replace("gl_PrimitiveID", &number) } else { it.clone() });
    let program = context.unlinked(rig, shaders.each_ref().map(String::as_str));
    unsafe {
        if scene.captures {
            rig.transform_feedback_varyings(program, &CAPTURED, INTERLEAVED_ATTRIBS);
        }
        rig.link_and_use(program);
        rig.bind_renderbuffer(RENDERBUFFER, rig.create_renderbuffer().ok());
        rig.renderbuffer_storage(RENDERBUFFER, RGBA8, SIDE, SIDE);
        rig.framebuffer_renderbuffer(
            FRAMEBUFFER,
            COLOR_ATTACHMENT0,
            RENDERBUFFER,
            rig.get_parameter_renderbuffer(RENDERBUFFER_BINDING),
        );
        rig.viewport(0, 0, SIDE, SIDE);
        rig.fill([0.0; 4]);
        // A crack would show, and so would a pixel that is covered twice.
        rig.enable(BLEND);
        rig.blend_func(ONE, ONE);
        feed(rig, context, scene);

        let queries = QUERIES
            .map(|target| rig.create_query().inspect(|query| rig.begin_query(target, *query)).unwrap());
        let buffer = rig.buffer::<u8>(TRANSFORM_FEEDBACK_BUFFER, &[]);
        if scene.captures {
            rig.buffer_data_size(TRANSFORM_FEEDBACK_BUFFER, 20 * MOST_VERTICES as i32, STREAM_READ);
            rig.bind_buffer_base(TRANSFORM_FEEDBACK_BUFFER, 0, Some(buffer));
            rig.begin_transform_feedback([POINTS, LINES, TRIANGLES][scene.corners - 1]);
        }
        // The last patch lacks a vertex. The second draw has other uniforms, and goes on where the first has stopped.
        let count = (scene.patches + 1) * scene.patch_vertices - 1;
        for round in 1..=2 {
            rig.uniform_1_i32(rig.get_uniform_location(program, "salt").as_ref(), round);
            rig.uniform_1_i32(rig.get_uniform_location(program, "pepper").as_ref(), 9 * round);
            match scene.is_indexed {
                true => rig.draw_elements_instanced(PATCHES, count, UNSIGNED_INT, 0, scene.instances),
                false => rig.draw_arrays_instanced(PATCHES, 0, count, scene.instances),
            }
        }
        if scene.captures {
            rig.end_transform_feedback();
        }
        QUERIES.into_iter().for_each(|target| rig.end_query(target));
        let counts = queries.map(|query| rig.get_query_parameter_u32(query, QUERY_RESULT));
        let (mut captured, mut pixels) = (Vec::new(), vec![0; (4 * SIDE * SIDE) as usize]);
        if scene.captures && counts[1] > 0 {
            let vertices = counts[1] as usize * scene.corners;
            let mapping =
                rig.map_buffer_range(TRANSFORM_FEEDBACK_BUFFER, 0, 20 * vertices as i32, MAP_READ_BIT);
            captured = std::slice::from_raw_parts(mapping.cast(), vertices).into();
        }
        rig.read_pixels(0, 0, SIDE, SIDE, RGBA, UNSIGNED_BYTE, PixelPackData::Slice(Some(&mut pixels)));
        rig.delete_buffer(buffer);
        rig.delete_program(program);
        rig.expect_error(NO_ERROR);
        Outcome { pixels, captured, counts }
    }
}

/// Compares one patch's vertices. With fractional spacing, that takes the driver to place its short segments as Direct3D
/// does, which all are known to.
fn compare_patch(own: &[[u32; 5]], native: &[[u32; 5]], corners: usize) -> Result<(), String> {
    if own.len() != native.len() || own[0][3..] != native[0][3..] {
        return Err(format!(
            "{} vertices with {:?}, for {} with {:?}",
            own.len(),
            &own[0][3..],
            native.len(),
            &native[0][3..]
        ));
    }
    let [own, native] = [own, native]
        .map(|all| Vec::from_iter(all.iter().map(|it| [it[0], it[1], it[2]].map(f32::from_bits))));
    // The signed area of triangles, or the length of lines.
    let measure = |all: &[[f32; 3]]| -> f32 {
        let each = all.chunks(corners).map(|primitive| match primitive {
            [a, b, c] => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]),
            [a, b] => (b[0] - a[0]).abs(),
            _ => 0.0,
        });
        each.sum()
    };
    let distinct =
        |all: &[[f32; 3]]| std::collections::BTreeSet::from_iter(all.iter().map(|it| it.map(f32::to_bits)));
    let stray = |these: &[[f32; 3]], those: &[[f32; 3]]| {
        let (these, those) = (distinct(these), distinct(those));
        let is_near = |a: &[u32; 3], b: &[u32; 3]| {
            (0..3).all(|at| (f32::from_bits(a[at]) - f32::from_bits(b[at])).abs() <= TOLERANCE)
        };
        these.into_iter().find(|a| !those.iter().any(|b| is_near(a, b))).map(|it| it.map(f32::from_bits))
    };
    match (stray(&own, &native), stray(&native, &own), [measure(&own), measure(&native)]) {
        (None, None, [a, b]) if (a - b).abs() <= TOLERANCE * b.abs() => Ok(()),
        (extra, missing, measures) => {
            Err(format!("the point {extra:?} for {missing:?}, and sizes of {measures:?}"))
        }
    }
}

fn compare(own: &Outcome, native: &Outcome, scene: &Scene) -> Result<(), String> {
    // Where a line or a point lies on the border of a pixel, its last bit decides.
    let pixel = own.pixels.iter().zip(&native.pixels).position(|(a, b)| scene.corners == 3 && a != b);
    if own.counts != native.counts || pixel.is_some() {
        return Err(format!("counts of {:?} for {:?}, and byte {pixel:?}", own.counts, native.counts));
    }
    let [own, native] = [own, native].map(|it| it.captured.chunk_by(|a, b| a[3..] == b[3..]));
    own.zip(native).try_for_each(|(own, native)| compare_patch(own, native, scene.corners))
}

/// Each of so many scenes is drawn on one of the contexts, or on all of them.
fn check(count: u64, is_thorough: bool, scene: impl Fn(u64, bool) -> Scene) {
    let mut faults = Vec::new();
    for (turn, context) in (0..).zip(POLYFILLED) {
        // OpenGL ES demands a control shader.
        let seeds = (0..count).filter(|seed| is_thorough || seed % POLYFILLED.len() as u64 == turn);
        let scenes = Vec::from_iter(seeds.map(|seed| (seed, scene(seed, context != Context::Es))));
        let [own, native] = [context, Context::Native].map(|context| {
            let rig = (!scenes.is_empty()).then(|| context.open());
            Vec::from_iter(
                rig.iter().flat_map(|rig| scenes.iter().map(move |(_, scene)| render(rig, context, scene))),
            )
        });
        for (((seed, scene), own), native) in scenes.iter().zip(own).zip(native) {
            let describe = |fault| format!("{context:?}, seed {seed}: {fault}\n{}", scene.shaders.join("\n"));
            faults.extend(compare(&own, &native, scene).err().map(describe));
        }
    }
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults.join("\n\n"));
}

#[test]
fn small_draws_give_the_native_result() {
    let count = std::env::var("GLFIT_SEEDS").ok().and_then(|text| text.parse().ok());
    check(count.unwrap_or(9), count.is_some(), |seed, may_lack| Scene::new(seed, 8, 9, may_lack));
}

/// llvmpipe draws wrongly where 4,096 vertices of patches give more than 65,535 points, so the levels are moderate.
#[test]
fn draws_in_several_pieces_give_the_native_result() {
    let plain =
        |captures, scene| Scene { patch_vertices: 32, instances: 1, is_indexed: false, captures, ..scene };
    check(2, false, |turn, _| match turn {
        0 => plain(true, Scene::new(127, 2500, 2, false)),
        _ => plain(false, Scene::new(127, 1100, 28, false)),
    });
}
