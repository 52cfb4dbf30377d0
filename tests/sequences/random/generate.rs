//! Makes sequences. Calls that set a scene up come in runs, so that most draws have something to draw.

use super::call::{Call::*, *};
use fastrand::Rng;

pub fn calls(seed: u64, len: usize) -> Vec<Call> {
    let rng = &mut Rng::with_seed(seed);
    let mut calls = Vec::new();
    let mut is_furnished = [false; CONTEXTS];
    let mut context = 0;
    while calls.len() < len {
        if !std::mem::replace(&mut is_furnished[context], true) {
            calls.extend(mesh(rng).into_iter().chain(program(rng, Fault::Sound)));
        }
        match rng.u32(..100) {
            0..4 => {
                context = rng.usize(..CONTEXTS);
                calls.push(Switch(context, rng.usize(..SURFACES)));
            }
            4 => {
                let other = rng.usize(..CONTEXTS);
                is_furnished[other] &= other == context;
                calls.push(Destroy(other, rng.bool()));
            }
            5..10 => calls.extend(program(rng, Fault::Sound)),
            10..12 => calls.extend(pipeline(rng)),
            12..15 => calls.extend(mesh(rng)),
            15..18 => calls.extend([Toggle(Switchable::Blend, true), BlendFunc(rng.usize(..8))]),
            18..50 => calls.push(draw(rng)),
            _ => calls.push(single(rng)),
        }
    }
    calls
}

fn pick<T: Copy, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    choices[rng.usize(..N)]
}

fn shaders(rng: &mut Rng) -> (Vertex, Fragment) {
    use Fragment::*;
    let fragment = pick(rng, [Tinted, DualSource, DualSource, DualSource, Fetch, Fetch, Textured, Block]);
    (pick(rng, [Vertex::Attributes, Vertex::DrawParameters]), fragment)
}

fn uniform(rng: &mut Rng) -> Uniform {
    use Uniform::*;
    pick(rng, [Shift, Shift, Tint, Tint, Weights, Sampler, BlockBinding, Mistyped])
}

fn name(rng: &mut Rng) -> Name {
    if rng.bool() { Name::Generated } else { Name::Chosen(rng.usize(..3)) }
}

fn program(rng: &mut Rng, fault: Fault) -> Vec<Call> {
    let (slot, (vertex, fragment)) = (rng.usize(..PROGRAMS), shaders(rng));
    let mut calls = vec![Link(slot, vertex, fragment, fault), Use(slot), Set(Uniform::Tint, rng.u8(..))];
    let texture = rng.usize(..TEXTURES);
    calls.extend(match fragment {
        Fragment::DualSource => vec![Toggle(Switchable::Blend, true), BlendFunc(rng.usize(..8))],
        Fragment::Textured => {
            vec![NewTexture(texture, name(rng), rng.u8(..)), BindTexture(1, texture), BlendFunc(0)]
        }
        Fragment::Block => vec![BindBlock(rng.usize(..VERTEX_BUFFERS), 1), BlendFunc(1)],
        _ => vec![BlendFunc(rng.usize(..2))],
    });
    calls
}

fn pipeline(rng: &mut Rng) -> Vec<Call> {
    let [first, second] = [0, 1].map(|stage| 2 * rng.usize(..STAGES / 2) + stage);
    let (vertex, fragment) = shaders(rng);
    vec![
        NewStage(first, vertex, fragment),
        NewStage(second, vertex, fragment),
        UseStages(first, second),
        draw(rng),
    ]
}

fn mesh(rng: &mut Rng) -> Vec<Call> {
    let (vertices, indices) = (rng.usize(..VERTEX_BUFFERS), rng.usize(VERTEX_BUFFERS..BUFFERS));
    let mut calls = vec![BindVertexArray(rng.usize(..VERTEX_ARRAYS))];
    calls.extend([vertices, indices].map(|slot| NewBuffer(slot, name(rng), rng.u8(..))));
    calls.extend([Attach(vertices, 0), Attach(vertices, 1), Attach(vertices, 2), Attach(indices, 0)]);
    calls
}

fn draw(rng: &mut Rng) -> Call {
    use {Mode::*, Submission::*};
    let submission = pick(rng, [Plain, Instanced, Bases, Bases, Multi, Indirect, MultiIndirect]);
    let mode = pick(rng, [Triangles, Triangles, Triangles, Strip, Fan, Points]);
    Draw(submission, mode, pick(rng, [Indexing::Arrays, Indexing::Elements]), rng.u8(..))
}

fn single(rng: &mut Rng) -> Call {
    use Switchable::*;
    let (seed, program, buffer) = (rng.u8(..), rng.usize(..PROGRAMS), rng.usize(..BUFFERS));
    let (texture, array, (vertex, fragment)) =
        (rng.usize(..TEXTURES), rng.usize(..VERTEX_ARRAYS), shaders(rng));
    match rng.u32(..42) {
        0 => Link(program, vertex, fragment, Fault::Sound),
        1 | 2 => Link(program, vertex, fragment, pick(rng, [Fault::BadSyntax, Fault::MissingFunction])),
        3 => CopyBinary(program, rng.usize(..PROGRAMS)),
        4..7 => Use(program),
        7 => DeleteProgram(program),
        8..11 => Set(uniform(rng), seed),
        11 | 12 => SetByName(program, uniform(rng), seed),
        13 | 14 => AskProgram(program),
        15 => NewStage(rng.usize(..STAGES), vertex, fragment),
        16 => UseStages(2 * rng.usize(..STAGES / 2), 2 * rng.usize(..STAGES / 2) + 1),
        17 => SetInStage(rng.usize(..STAGES), uniform(rng), seed),
        18 => pick(
            rng,
            [DeletePipeline, DeleteVertexArray(array), DeleteTexture(texture), DeleteBuffer(buffer)],
        ),
        19 => NewBuffer(buffer, name(rng), seed),
        20 | 21 => Write(buffer, pick(rng, [Writing::SubData, Writing::Mapping, Writing::Copying]), seed),
        22 => BindVertexArray(array),
        23 | 24 => Attach(buffer, rng.u32(..3)),
        25 => BindBlock(rng.usize(..VERTEX_BUFFERS), rng.u32(..3)),
        26 => NewTexture(texture, name(rng), seed),
        27 => BindTexture(rng.u32(..3), texture),
        28 => DrawToWindow,
        29 | 30 => DrawToTexture(seed, rng.bool()),
        31 | 32 => Toggle(pick(rng, [Blend, DepthTest, CullFace, ScissorTest]), rng.bool()),
        33 => BlendFunc(rng.usize(..8)),
        34 => BlendEquation(rng.usize(..6)),
        35 => pick(rng, [ColourMask(seed), ColourMask(15), Viewport(seed)]),
        36 | 37 => Count(rng.bool()),
        38..41 => AskState,
        _ => Look,
    }
}
