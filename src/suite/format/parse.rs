//! The grammar of `[test]`, but for textures, buffers and framebuffers.

use super::command::*;
use super::names::*;
use super::values::{Number, Values, type_named};
use super::words::{Parsed, Words};
use super::{has_extension, parse_resources, portable};
use crate::caps::Extension;
use crate::reflection::{Scalar, ValueType};
use crate::suite::{Edges, Tolerance};
use crate::{DiagnosticKind, Feature, Polyfill, Stage};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// Reads a line that has at least one word.
pub fn command(w: &mut Words) -> Parsed<Command> {
    let first = w.peek().unwrap_or_default();
    type Parser = fn(&mut Words) -> Parsed<Option<Command>>;
    let parsers: [Parser; 7] = [
        uniform,
        |w| Ok(draw(w)?.map(Command::Draw)),
        parse_resources::command,
        |w| Ok(check(w)?.map(Command::Check)),
        |w| Ok(state(w)?.map(Command::State)),
        |w| Ok(legacy(w)?.map(Command::Legacy)),
        |w| Ok(setting(w)?.map(Command::Set)),
    ];
    for parse in parsers {
        if let Some(command) = parse(w)? {
            return w.end().map(|()| command);
        }
    }
    Err(format!("unknown command, starting with `{first}`"))
}

/// Gives the value of the first arm whose phrase comes next, or returns `Ok(None)`.
macro_rules! phrases {
    ($words:ident: $($($phrase:literal)|+ => $value:expr,)*) => {
        Ok(Some($(if $($words.eat($phrase))||+ { $value } else)* { return Ok(None) }))
    };
}
pub(super) use phrases;

const STAGES: &[(&str, Stage)] =
    &[("vertex", Stage::Vertex), ("fragment", Stage::Fragment), ("compute", Stage::Compute)];

const SHADER_TYPES: &[(&str, Stage)] = &[
    ("VERTEX_SHADER", Stage::Vertex),
    ("TESS_CONTROL_SHADER", Stage::TessControl),
    ("TESS_EVALUATION_SHADER", Stage::TessEvaluation),
    ("GEOMETRY_SHADER", Stage::Geometry),
    ("FRAGMENT_SHADER", Stage::Fragment),
    ("COMPUTE_SHADER", Stage::Compute),
];

fn setting(w: &mut Words) -> Parsed<Option<Setting>> {
    phrases! { w:
        "define" => Setting::Define(w.word("a macro's name")?.into(), w.optional().unwrap_or("1").into()),
        "override" => {
            let name = w.word("an override's name")?.into();
            let value = w.one_of(SWITCHES).map(f64::from).or_else(|_| w.int("a number"))?;
            Setting::Override(name, value)
        },
        "entry" => Setting::Entry(w.one_of(STAGES)?, w.word("an entry point's name")?.into()),
        "views" => Setting::Views(w.count("a number of views")?),
        "xfb varyings" => Setting::Feedback(std::iter::from_fn(|| w.optional()).map(String::from).collect()),
        "strict" => Setting::Strict,
    }
}

fn uniform(w: &mut Words) -> Parsed<Option<Command>> {
    phrases! { w:
        "uniform" => {
            let ty = w.take("a type", type_named)?;
            let name = w.word("a uniform's name")?.into();
            let mut values = w.values(ty.scalar)?;
            // piglit takes missing values as zeros and ignores extra ones, and its tests have both.
            values.numbers.resize(usize::from(ty.columns * ty.rows), Number::Int(0));
            Command::Uniform { ty, name, values }
        },
        "subuniform" => Command::Subroutine {
            stage: w.one_of(SHADER_TYPES)?,
            uniform: w.word("a subroutine uniform's name")?.into(),
            function: w.word("a subroutine's name")?.into(),
        },
        "ubo array index" | "block array index" => Command::BlockIndex(w.count("an index")?),
        "immediate" => {
            let scalar = parse_resources::scalar(w)?;
            Command::Immediate { offset: w.count("an offset in bytes")?, values: w.values(scalar)? }
        },
    }
}

fn state(w: &mut Words) -> Parsed<Option<State>> {
    let mask = |w: &mut Words| Ok::<_, String>(w.number(Scalar::U32)?.to_f64() as u32);
    phrases! { w:
        "enable" => State::Enable(w.one_of(CAPABILITIES)?),
        "disable" => State::Disable(w.one_of(CAPABILITIES)?),
        "blend func indexed" => State::IndexedBlendFunc(w.count("a draw buffer")?, blend_factors(w)?),
        "blend func" => State::BlendFunc(blend_factors(w)?),
        "blend equation" => {
            let colour = w.one_of(ADVANCED_BLEND_EQUATIONS).or_else(|_| w.one_of(BLEND_EQUATIONS))?;
            State::BlendEquation([colour, if w.is_empty() { colour } else { w.one_of(BLEND_EQUATIONS)? }])
        },
        "blend color" => State::BlendColour(w.floats()?),
        "color mask" => State::ColourMask(w.array(|w| w.one_of(SWITCHES))?),
        "depthfunc" | "depth func" => State::DepthFunc(w.one_of(COMPARE_FUNCTIONS)?),
        "depth mask" => State::DepthMask(w.one_of(SWITCHES)?),
        "depth range" => State::DepthRange(w.floats()?),
        "stencil func" => State::StencilFunc {
            function: w.one_of(COMPARE_FUNCTIONS)?,
            reference: w.int("a reference value")?,
            mask: if w.is_empty() { !0 } else { mask(w)? },
        },
        "stencil op" => State::StencilOp(w.array(|w| w.one_of(STENCIL_OPERATIONS))?),
        "stencil mask" => State::StencilMask(mask(w)?),
        "cull face" => State::CullFace(w.one_of(FACES)?),
        "front face" => State::FrontFace(w.one_of(WINDINGS)?),
        "polygon offset" => State::PolygonOffset(w.floats()?),
        "polygon mode" => State::PolygonMode(w.one_of(FACES)?, w.one_of(POLYGON_MODES)?),
        "shade model" => State::ShadeModel(w.one_of(SHADE_MODELS)?),
        "hint GL_FRAGMENT_SHADER_DERIVATIVE_HINT" => State::DerivativeHint(w.one_of(HINTS)?),
        "viewport indexed" => State::IndexedViewport(w.count("an index")?, w.floats()?),
        "viewport" => State::Viewport(w.array(|w| w.int("a number of pixels"))?),
        "scissor" => State::Scissor(w.array(|w| w.int("a number of pixels"))?),
        "provoking vertex first" => State::ProvokingVertex(glow::FIRST_VERTEX_CONVENTION),
        "provoking vertex last" => State::ProvokingVertex(glow::LAST_VERTEX_CONVENTION),
        "newlist GL_COMPILE_AND_EXECUTE" | "newlist GL_COMPILE" | "endlist" | "calllist" | "deletelist" => State::DisplayList,
        "patch parameter vertices" => State::PatchVertices(w.int("a number of vertices")?),
        "patch parameter default level outer" =>
            State::DefaultTessellation(glow::PATCH_DEFAULT_OUTER_LEVEL, w.floats::<4>()?.into()),
        "patch parameter default level inner" =>
            State::DefaultTessellation(glow::PATCH_DEFAULT_INNER_LEVEL, w.floats::<2>()?.into()),
        "memory barrier" => {
            // Waiting for everything is right for any barrier bit.
            w.optional();
            State::MemoryBarrier
        },
        "fbfetch barrier" => State::FetchBarrier,
        "texture barrier" => State::TextureBarrier,
        "blend barrier" => State::BlendBarrier,
        "clip control" => State::ClipControl([w.one_of(CLIP_ORIGINS)?, w.one_of(CLIP_DEPTHS)?]),
        "no overlap" => State::NoOverlap,
    }
}

fn blend_factors(w: &mut Words) -> Parsed<[u32; 4]> {
    let colour: [u32; 2] = w.array(|w| w.one_of(BLEND_FACTORS))?;
    let alpha = if w.is_empty() { colour } else { w.array(|w| w.one_of(BLEND_FACTORS))? };
    Ok([colour[0], colour[1], alpha[0], alpha[1]])
}

fn legacy(w: &mut Words) -> Parsed<Option<Legacy>> {
    let below_eight = |w: &mut Words| w.take("a number from 0 to 7", |n| n.parse().ok().filter(|n| *n < 8));
    phrases! { w:
        "ortho" => Legacy::Ortho(if w.is_empty() { None } else { Some(w.floats()?) }),
        "frustum" => Legacy::Frustum(w.floats()?),
        "color" => Legacy::Colour(w.floats()?),
        "texcoord" => Legacy::TexCoord(below_eight(w)?, w.floats()?),
        "clip plane" => Legacy::ClipPlane(below_eight(w)?, w.floats()?),
        "light" => {
            let (light, name) = (below_eight(w)?, w.one_of(LIGHT_PARAMETERS)?);
            w.eat("float");
            Legacy::Light(light, name, w.floats()?)
        },
    }
}

fn draw(w: &mut Words) -> Parsed<Option<Draw>> {
    phrases! { w:
        "draw rect" => rect(w, |_| Ok(1))?,
        "draw instanced rect" => rect(w, |w| w.count("a number of instances"))?,
        "draw arrays instanced" => {
            let mode = w.one_of(MODES)?;
            let range = range(w, false)?;
            let ranges = vec![DrawRange { instances: 0..w.count("a number of instances")?, ..range }];
            Draw::Vertices { mode, indexed: false, submission: Submission::Single, ranges }
        },
        "draw arrays" => vertices(w, false, Submission::Single)?,
        "draw elements" => vertices(w, true, Submission::Single)?,
        "multi draw arrays" => vertices(w, false, Submission::Multi)?,
        "multi draw elements" => vertices(w, true, Submission::Multi)?,
        "indirect draw arrays" => vertices(w, false, Submission::Indirect)?,
        "indirect draw elements" => vertices(w, true, Submission::Indirect)?,
        "xfb draw arrays" => vertices(w, false, Submission::Captured)?,
        "compute" => Draw::Compute(w.array(|w| w.count("a number of work groups"))?),
    }
}

fn rect(w: &mut Words, instances: fn(&mut Words) -> Parsed<u32>) -> Parsed<Draw> {
    let textured = w.eat("tex");
    let units = if w.eat("ortho") { Units::Pixels } else { Units::Plain };
    let mode = if w.eat("patch") { glow::PATCHES } else { glow::TRIANGLE_STRIP };
    let (instances, rect) = (instances(w)?, w.floats()?);
    Ok(Draw::Rect { mode, rect, units, texture: textured.then(|| w.floats()).transpose()?, instances })
}

fn vertices(w: &mut Words, indexed: bool, submission: Submission) -> Parsed<Draw> {
    let mode = w.one_of(MODES)?;
    let mut ranges = vec![range(w, indexed)?];
    while matches!(submission, Submission::Multi | Submission::Indirect) && !w.is_empty() {
        ranges.push(range(w, indexed)?);
    }
    Ok(Draw::Vertices { mode, indexed, submission, ranges })
}

fn range(w: &mut Words, indexed: bool) -> Parsed<DrawRange> {
    let (first, count) = (w.count("the first vertex or index")?, w.count("a count")?);
    let (mut instances, mut first_instance, mut base_vertex) = (1, 0, 0);
    loop {
        if w.eat("instances") {
            instances = w.count("a number of instances")?;
        } else if w.eat("first instance") {
            first_instance = w.count("the first instance")?;
        } else if indexed && w.eat("base vertex") {
            base_vertex = w.int("the base vertex")?;
        } else {
            let instances = first_instance..first_instance + instances;
            return Ok(DrawRange { vertices: first..first + count, instances, base_vertex });
        }
    }
}

fn check(w: &mut Words) -> Parsed<Option<Check>> {
    let pixel = |w: &mut Words, units| Ok(Region::Pixel(w.floats()?, units));
    let rect = |w: &mut Words, units| Ok(Region::Rect(w.floats()?, units));
    phrases! { w:
        "probe all" | "probe warn all" => probe(w, |_, _| Ok(Region::All), Units::Pixels)?,
        "probe rect" => probe(w, rect, Units::Pixels)?,
        "relative probe rect" => probe(w, rect, Units::Plain)?,
        "relative probe" => probe(w, pixel, Units::Plain)?,
        "probe" => probe(w, pixel, Units::Pixels)?,
        "tolerance" => Check::Tolerance(one_or_four(w, Words::float)?),
        "compare image" => image(w)?,
        "verify rung" => {
            let feature = w.take("a feature's name", Feature::from_name)?;
            Check::Rung(feature, rung(w)?.ok_or_else(|| w.expected("native, core, extension or polyfill"))?)
        },
        "verify last draw" => {
            let feature = w.take("a feature's name", Feature::from_name)?;
            let polyfill = |w: &mut Words| w.take("native, or a polyfill's name", Polyfill::from_name);
            Check::DrawTook(feature, if w.eat("native") { None } else { Some(polyfill(w)?) })
        },
        "verify next draw refused" => Check::RefusedDraw(w.optional().unwrap_or_default().into()),
        "verify refused" => {
            let kind = w.take("", refusal_kind).ok();
            Check::Refused { kind, text: w.optional().map(String::from) }
        },
        "link error" => Check::Refused { kind: None, text: None },
        "link success" => Check::Links,
        "active uniform" => {
            let name = w.word("a uniform's name")?.into();
            match w.eat("GL_UNIFORM_TYPE") {
                true => Check::UniformType(name, w.take("a type, such as GL_FLOAT_VEC2", type_by_enumerant)?),
                false => Check::UniformParameter(name, w.one_of(UNIFORM_PARAMETERS)?, w.int("a whole number")?),
            }
        },
    }
}

/// The type that GL calls `word`, such as `GL_FLOAT_MAT2x3`.
fn type_by_enumerant(word: &str) -> Option<ValueType> {
    let word = word.strip_prefix("GL_")?.to_ascii_lowercase().replace("unsigned_int", "uint");
    match word.split_once('_') {
        Some(("float", shape)) => type_named(shape),
        Some((scalar, shape)) => type_named(&format!("{}{shape}", scalar.get(..1)?)),
        None => type_named(&word),
    }
}

fn probe(w: &mut Words, region: fn(&mut Words, Units) -> Parsed<Region>, units: Units) -> Parsed<Check> {
    let colour = Channels::Colour(Scalar::F32);
    let kinds = [
        ("rgba", (colour, 4)),
        ("rgb", (colour, 3)),
        ("depth", (Channels::Depth, 1)),
        ("stencil", (Channels::Stencil, 1)),
    ];
    let (channels, count) = w.one_of(&kinds)?;
    let (channels, scalar) = match channels {
        Channels::Colour(_) => {
            let scalar = colour_scalar(w);
            (Channels::Colour(scalar), scalar)
        }
        Channels::Depth => (channels, Scalar::F32),
        Channels::Stencil => (channels, Scalar::U8),
    };
    let region = region(w, units)?;
    let Values { numbers: mut expected, .. } = w.values(scalar)?;
    if expected.len() < count {
        return Err(format!("expected {count} values, found {}", expected.len()));
    }
    // piglit ignores values beyond those, such as an alpha after `rgb`, and its tests have some.
    expected.truncate(count);
    Ok(Check::Probe { region, channels, expected })
}

/// `int`, `uint`, or nothing for floats.
pub fn colour_scalar(w: &mut Words) -> Scalar {
    w.one_of(&[("int", Scalar::I32), ("uint", Scalar::U32)]).unwrap_or(Scalar::F32)
}

fn one_or_four<'a, T: Copy>(w: &mut Words<'a>, read: fn(&mut Words<'a>) -> Parsed<T>) -> Parsed<[T; 4]> {
    let first = read(w)?;
    Ok(if w.at_number() { [first, read(w)?, read(w)?, read(w)?] } else { [first; 4] })
}

fn image(w: &mut Words) -> Parsed<Check> {
    let path =
        w.take("the name of a .png file", |name| has_extension(name, "png").then(|| portable(name)))?;
    let levels = |w: &mut Words| {
        w.take("a tolerance: a fraction below 1.0, or whole 8-bit levels", |word| {
            let fraction = || word.parse().ok().filter(|f| (0.0..1.0).contains(f)).map(Tolerance::levels);
            word.parse().ok().filter(|levels| *levels < u8::MAX).or_else(fraction)
        })
    };
    let tolerance = (w.eat("tolerance") || w.at_number()).then(|| one_or_four(w, levels)).transpose()?;
    let edges = w.eat("edges").then(|| w.count("a number of pixels").map(Edges::AtMost)).transpose()?;
    Ok(Check::Image { path, tolerance, edges })
}

fn rung(w: &mut Words) -> Parsed<Option<ExpectedRung>> {
    phrases! { w:
        "native" => ExpectedRung::Native,
        "core" => ExpectedRung::Core,
        "extension" => ExpectedRung::Extension(
            w.peek().map(|_| w.take("an extension's name", Extension::from_name)).transpose()?,
        ),
        "polyfill" => ExpectedRung::Polyfill(
            w.peek().map(|_| w.take("a polyfill's name", Polyfill::from_name)).transpose()?,
        ),
    }
}

fn refusal_kind(word: &str) -> Option<DiagnosticKind> {
    let missing = Feature::from_name(word).map(DiagnosticKind::MissingFeature);
    missing.or_else(|| DiagnosticKind::deserialize(StrDeserializer::<Error>::new(word)).ok())
}
