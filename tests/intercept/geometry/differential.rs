//! Draws the same seeded scenes with the driver's own stage and with the polyfill, and compares the pixels, what is
//! captured and what is counted. `GLFIT_SEEDS=500` tries more of them, and `GLFIT_SEEDS=7,9` those two.

use super::scene::{CAPTURED, CAPTURED_WORDS, LAYERS, Scene};
use super::{Context, POLYFILLED, layered_texture, read_layer};
use crate::rig::{Rig, call};
use glow::*;

const SIDE: i32 = 32;
const QUERIES: [u32; 2] = [PRIMITIVES_GENERATED, TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];

struct Outcome {
    pixels: Vec<u8>,
    captured: Vec<u32>,
    counts: Vec<u32>,
    error: u32,
}

/// Whether the context has a call for all that the scene does, and needn't refuse it.
fn suits(context: Context, scene: &Scene) -> bool {
    let is_replayed = !scene.shaders[1].is_empty() || scene.shaders[2].contains("gl_PrimitiveID");
    let captures_plainly = scene.feedback.is_some() && !is_replayed;
    match context {
        // The shader goes as written, so its instances can't be captured one by one.
        Context::Extension => !(scene.first_provokes || captures_plainly && scene.instances > 1),
        // With no feedback objects, lines can't be provoked by their first vertex, nor a divisor supplied while capturing.
        Context::Provided("gl3.1") => !(scene.first_provokes || captures_plainly),
        _ => true,
    }
}

fn switch(rig: &Rig, capability: u32, is_on: bool) {
    unsafe { if is_on { rig.enable(capability) } else { rig.disable(capability) } }
}

fn set_state(rig: &Rig, context: Context, scene: &Scene) {
    let restarts = scene.indices.filter(|(_, chance)| *chance > 0.0);
    unsafe {
        if context == Context::Extension {
            switch(rig, PRIMITIVE_RESTART_FIXED_INDEX, restarts.is_some());
        } else {
            let index = restarts.map_or(0, |(size, _)| u32::MAX >> (32 - 8 * size));
            let convention =
                if scene.first_provokes { FIRST_VERTEX_CONVENTION } else { LAST_VERTEX_CONVENTION };
            switch(rig, PRIMITIVE_RESTART, restarts.is_some());
            call!(rig, glPrimitiveRestartIndex(index => u32));
            call!(rig, glProvokingVertex(convention => u32));
            rig.enable(PROGRAM_POINT_SIZE);
        }
        switch(rig, CULL_FACE, scene.culls);
        switch(rig, RASTERIZER_DISCARD, scene.discards);
        // The order of the primitives shows.
        rig.enable(BLEND);
        rig.blend_func(SRC_ALPHA, ONE_MINUS_SRC_ALPHA);
        rig.viewport(0, 0, SIDE, SIDE);
        rig.bind_vertex_array(rig.create_vertex_array().ok());
        (0..).zip(scene.attributes()).for_each(|(location, data)| rig.attribute(location, 2, &data));
        rig.vertex_attrib_divisor(1, 2);
        rig.buffer(ELEMENT_ARRAY_BUFFER, &scene.index_bytes());
    }
}

fn draw(rig: &Rig, context: Context, scene: &Scene) {
    let Scene { mode, instances, base_vertex, .. } = *scene;
    let size = scene.indices.map_or(0, |(size, _)| size);
    let ty = [0, UNSIGNED_BYTE, UNSIGNED_SHORT, 0, UNSIGNED_INT][size];
    let (firsts, counts): (Vec<i32>, Vec<i32>) = scene.commands.iter().copied().unzip();
    let offsets = Vec::from_iter(firsts.iter().map(|first| *first as usize * size));
    let (count, counts, draws) = (counts[0], counts.as_ptr(), counts.len() as i32);
    unsafe {
        match (size, draws) {
            (0, 1) => rig.draw_arrays_instanced(mode, firsts[0], count, instances),
            (_, 1) if context == Context::Extension => call!(rig, glDrawElementsInstancedBaseVertexEXT(
                mode => u32, count => i32, ty => u32, offsets[0] => usize, instances => i32, base_vertex => i32
            )),
            (_, 1) => rig.draw_elements_instanced_base_vertex(
                mode,
                count,
                ty,
                offsets[0] as i32,
                instances,
                base_vertex,
            ),
            (0, _) => {
                call!(rig, glMultiDrawArraysEXT(mode => u32, firsts.as_ptr() => *const i32, counts => *const i32, draws => i32))
            }
            _ => call!(rig, glMultiDrawElementsEXT(
                mode => u32, counts => *const i32, ty => u32, offsets.as_ptr() => *const usize, draws => i32
            )),
        }
    }
}

fn render(rig: &Rig, context: Context, scene: &Scene) -> Outcome {
    // llvmpipe overruns its heap where a shader ends more strips than its vertices could complete.
    let most = |spare| format!("max_vertices = {}", scene.max_vertices + spare);
    let spare = if context == Context::Native { 2 } else { 0 };
    let shaders = scene.shaders.each_ref().map(|it| it.replace("max_vertices", &most(spare)));
    let (program, texture) = (
        context.unlinked(rig, shaders.each_ref().map(String::as_str)),
        layered_texture(rig, TEXTURE_2D_ARRAY, SIDE, LAYERS),
    );
    unsafe {
        if scene.feedback.is_some() {
            rig.transform_feedback_varyings(program, &CAPTURED, INTERLEAVED_ATTRIBS);
        }
        rig.link_and_use(program);
        rig.uniform_1_f32(rig.get_uniform_location(program, "scale").as_ref(), 0.5);
        rig.uniform_2_f32(rig.get_uniform_location(program, "step").as_ref(), 1.0 / 32.0, 1.0 / 64.0);
        rig.bind_framebuffer(FRAMEBUFFER, rig.create_framebuffer().ok());
        context.attach_layers(rig, COLOR_ATTACHMENT0, texture);
        rig.disable(RASTERIZER_DISCARD);
        rig.fill([0.25, 0.5, 0.0, 1.0]);
        if !scene.is_layered {
            rig.framebuffer_texture_layer(FRAMEBUFFER, COLOR_ATTACHMENT0, Some(texture), 0, 1);
        }
        set_state(rig, context, scene);

        let mut captured = vec![u32::MAX; scene.feedback.map_or(0, |(_, room)| room * CAPTURED_WORDS)];
        let queries = Vec::from_iter(
            QUERIES.iter().filter(|_| scene.counts).map(|it| (*it, rig.create_query().unwrap())),
        );
        queries.iter().for_each(|(target, query)| rig.begin_query(*target, *query));
        if let Some((kind, _)) = scene.feedback {
            rig.bind_buffer_base(
                TRANSFORM_FEEDBACK_BUFFER,
                0,
                Some(rig.buffer(TRANSFORM_FEEDBACK_BUFFER, &captured)),
            );
            rig.begin_transform_feedback(kind);
        }
        // The second draw has other uniforms, and goes on in the buffer where the first has stopped.
        draw(rig, context, scene);
        rig.uniform_1_f32(rig.get_uniform_location(program, "scale").as_ref(), 0.75);
        draw(rig, context, scene);
        if scene.feedback.is_some() {
            rig.end_transform_feedback();
            let mapping =
                rig.map_buffer_range(TRANSFORM_FEEDBACK_BUFFER, 0, 4 * captured.len() as i32, MAP_READ_BIT);
            captured = std::slice::from_raw_parts(mapping.cast(), captured.len()).into();
            rig.unmap_buffer(TRANSFORM_FEEDBACK_BUFFER);
        }
        queries.iter().for_each(|(target, _)| rig.end_query(*target));
        let counts =
            queries.iter().map(|(_, query)| rig.get_query_parameter_u32(*query, QUERY_RESULT)).collect();
        let error = rig.get_error();
        let pixels =
            (0..LAYERS).flat_map(|layer| read_layer(rig, TEXTURE_2D_ARRAY, texture, SIDE, layer)).collect();
        rig.delete_program(program);
        Outcome { pixels, captured, counts, error }
    }
}

/// Each scene is drawn on one of the contexts, or with `GLFIT_SEEDS` on all.
fn compare(scenes: &[Scene]) {
    let rig = Context::Native.open();
    let expected = Vec::from_iter(scenes.iter().map(|scene| render(&rig, Context::Native, scene)));
    drop(rig);
    let mut faults = Vec::new();
    for (turn, context) in POLYFILLED.into_iter().enumerate() {
        let rig = context.open();
        let is_due =
            |number: usize| number % POLYFILLED.len() == turn || std::env::var("GLFIT_SEEDS").is_ok();
        for (_, (scene, native)) in
            scenes.iter().zip(&expected).enumerate().filter(|it| is_due(it.0) && suits(context, it.1.0))
        {
            let own = render(&rig, context, scene);
            // A varying's last bit depends on which corner a triangle starts with.
            let pixel = own.pixels.iter().zip(&native.pixels).position(|(a, b)| a.abs_diff(*b) > 1);
            let word = own.captured.iter().zip(&native.captured).position(|(a, b)| a != b);
            if pixel.is_some() || word.is_some() || own.counts != native.counts || own.error != NO_ERROR {
                let (counts, shaders) = ([&own.counts, &native.counts], scene.shaders.join("\n"));
                faults.push(format!(
                    "{context:?}: byte {pixel:?}, word {word:?}, counts {counts:?}, error {}\n{shaders}\n{:?}",
                    own.error,
                    Scene { shaders: Default::default(), commands: scene.commands.clone(), ..*scene }
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults.join("\n\n"));
}

fn seeds(usual: u64) -> Vec<u64> {
    let Ok(text) = std::env::var("GLFIT_SEEDS") else { return (0..usual).collect() };
    let numbers = Vec::from_iter(text.split_terminator(',').map(|it| it.parse::<u64>().unwrap()));
    if text.contains(',') { numbers } else { (0..numbers[0] * usual / 48).collect() }
}

#[test]
fn small_draws_give_the_native_result() {
    compare(&Vec::from_iter(seeds(48).into_iter().map(|seed| Scene::new(seed, 24))));
}

#[test]
fn draws_in_several_pieces_give_the_native_result() {
    let scene = |seed| Scene { discards: false, is_layered: false, ..Scene::new(1000 + seed, 30_000) };
    compare(&Vec::from_iter(seeds(4).into_iter().map(scene)));
}
