//! Supplies the ways of reading a texture that the target lacks: gathers, the levels of array and
//! cube shadow samplers, `texelFetch` and offsets.
//!
//! Each becomes plain samples, by a routine in `shaders/textures/`. Plain samples obey parts of the
//! sampler's state that these functions don't, so the plan has the runtime refuse a draw where that
//! would show. The routines ask for sizes: run this before `emulate_texture_queries`.

use super::texture_call::{TextureCall, flag, texture_routines};
use super::texture_requirements::Flow;
use crate::glsl::Builtin::{self, *};
use crate::glsl::{Builder, Dim, ExprId, Scalar, Type, Value};
use crate::lower::functions::work_around_drivers::fetch_without_offset;
use crate::lower::{Lowered, Lowering};
use crate::plan::TextureFact;
use crate::{Feature, Stage};

const GATHERS: [Builtin; 3] = [TextureGather, TextureGatherOffset, TextureGatherOffsets];

/// Each function with an offset, the same without, and the offset's position.
const OFFSETS: [(Builtin, Builtin, usize); 6] = [
    (TextureOffset, Texture, 2),
    (TextureProjOffset, TextureProj, 2),
    (TextureLodOffset, TextureLod, 3),
    (TextureProjLodOffset, TextureProjLod, 3),
    (TextureGradOffset, TextureGrad, 4),
    (TextureProjGradOffset, TextureProjGrad, 4),
];

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    for call in TextureCall::find(b, cx.caps, &[TexelFetchOffset]) {
        b.rewrite(call.id, fetch_without_offset);
    }
    let mut builtins = [&GATHERS[..], &OFFSETS.map(|row| row.0), &[TexelFetch]].concat();
    // `texture` and `textureLod` are everywhere, and lack only these forms.
    let has_shadow_lod =
        |ty| matches!(ty, Type::Sampler(it) if it.shadow && (it.arrayed || it.dim == Dim::Cube));
    if b.globals.iter().any(|id| b.types.holds(b[*id].ty, &has_shadow_lod)) {
        builtins.extend([Texture, TextureLod]);
    }
    let mut calls = TextureCall::find(b, cx.caps, &builtins);
    calls.retain(|call| call.feature != Feature::TextureLod);
    if calls.is_empty() {
        return Ok(());
    }
    let flow = Flow::new(b)?;
    for call in &calls {
        condition(b, cx, call).map_or(Ok(()), |fact| flow.demand(b, cx, fact, call))?;
    }
    let is_cube_gather = |call: &&TextureCall| call.builtin == TextureGather && call.texture.dim == Dim::Cube;
    let cubes: Vec<_> = calls.iter().filter(is_cube_gather).collect();
    let mut edges = flow.read(b, cx, TextureFact::CubeEdges, &cubes)?.into_iter();
    for call in &calls {
        b.span = b[call.id].span;
        match call.builtin {
            _ if is_cube_gather(&call) => gather(b, cx, call, edges.next())?,
            builtin if GATHERS.contains(&builtin) => gather(b, cx, call, None)?,
            _ if call.feature == Feature::ShadowLod => shadow_lod(b, cx, call)?,
            TexelFetch => fetch(b, cx, call)?,
            _ => offset(b, cx, call)?,
        }
    }
    Ok(())
}

fn is_zero(b: &Builder, id: ExprId) -> bool {
    b.fold(id).is_some_and(|value| value[0].as_float() == 0.0)
}

/// What must hold of the texture for the routine to give the native result.
fn condition(b: &Builder, cx: &Lowering, call: &TextureCall) -> Option<TextureFact> {
    let texture = call.texture;
    // OpenGL ES 2.0 has no bounds on the level, and no bias.
    let unless_es2 = |fact| cx.caps.glsl().at_least(0, 300).then_some(fact);
    match call.builtin {
        _ if matches!(texture.dim, Dim::Rect | Dim::External) => None,
        _ if texture.shadow && texture.arrayed && texture.dim == Dim::Cube => Some(TextureFact::OneFilter),
        _ if call.feature == Feature::ShadowLod => None,
        TexelFetch if !is_zero(b, *call.operands.get(2)?) => unless_es2(TextureFact::ReachesEveryLevel),
        TexelFetch | TextureGather | TextureGatherOffset | TextureGatherOffsets => {
            unless_es2(TextureFact::ReachesBaseLevel)
        }
        TextureLodOffset | TextureProjLodOffset if is_zero(b, call.operands[2]) => {
            unless_es2(TextureFact::ReachesEveryLevel)
        }
        _ => Some(TextureFact::OneLevel),
    }
}

/// `edges` is there for a cube map.
fn gather(b: &mut Builder, cx: &mut Lowering, call: &TextureCall, edges: Option<ExprId>) -> Lowered {
    let mut given = call.operands.iter().copied();
    let mut operands: Vec<ExprId> = given.by_ref().take(2 + usize::from(call.texture.shadow)).collect();
    if !call.texture.shadow {
        operands.push(b.float(0.0));
    }
    match call.builtin {
        TextureGather => operands.push(edges.unwrap_or_else(|| b.zero(Type::vector(Scalar::I32, 2)))),
        TextureGatherOffset => operands.extend(given.next()),
        _ => {
            let offsets = given.next().and_then(|offsets| b.fold(offsets)).expect("the offsets are constant");
            operands.extend(offsets.chunks(2).map(|offset| b.constant(Type::vector(Scalar::I32, 2), offset)));
        }
    }
    let component = given.next().and_then(|component| b.fold_integer(component)).unwrap_or(0);
    let own =
        [("COMPONENT", component.to_string()), ("TEXEL", Type::vector(call.texture.scalar, 1).keyword())];
    if call.texture.shadow && !call.has_lod(b, cx.caps) && cx.caps.glsl().es {
        return Err(cx.missing(call.feature, b.span));
    }
    call.replace(b, cx, (texture_routines!("gather.glsl"), "glfit_gather"), own, &operands)
}

fn shadow_lod(b: &mut Builder, cx: &mut Lowering, call: &TextureCall) -> Lowered {
    let (mut operands, is_fragment) = (call.operands.clone(), b.stage == Stage::Fragment);
    let offset = OFFSETS.iter().find(|row| row.0 == call.builtin).map(|row| operands.remove(row.2));
    let offset = offset.map(|offset| {
        let values: Vec<Value> = b.fold(offset).expect("an offset is constant").to_vec();
        ("OFFSET", format!("ivec2({}, {})", values[0].as_int(), values[1].as_int()))
    });
    if operands.len() == 2 {
        operands.push(b.float(0.0));
    }
    let name = match call.builtin {
        _ if operands.len() == 4 => "glfit_any_level",
        Texture | TextureOffset if is_fragment => "glfit_bias",
        _ => "glfit_level",
    };
    let own = offset.into_iter().chain(flag("FRAGMENT", is_fragment));
    call.replace(b, cx, (texture_routines!("shadow_lod.glsl"), name), own, &operands)
}

fn fetch(b: &mut Builder, cx: &mut Lowering, call: &TextureCall) -> Lowered {
    let coordinates = call.coordinates(b).filter(|_| call.texture.dim != Dim::External);
    let coordinates = coordinates.ok_or_else(|| cx.missing(call.feature, b.span))?;
    let mut operands = call.operands.clone();
    operands.pop_if(|level| call.operands.len() == 3 && is_zero(b, *level));
    if operands.len() == 3 && !call.has_lod(b, cx.caps) {
        let problem = cx.missing(Feature::TextureLod, b.span);
        return Err(problem.note("without it, the level of `texelFetch` must be the constant 0"));
    }
    let own = [("COORDINATES", coordinates.keyword())];
    call.replace(b, cx, (texture_routines!("fetch.glsl"), "glfit_fetch"), own, &operands)
}

fn offset(b: &mut Builder, cx: &mut Lowering, call: &TextureCall) -> Lowered {
    let Some(&(_, plain, position)) = OFFSETS.iter().find(|row| row.0 == call.builtin) else { return Ok(()) };
    let mut operands = call.operands.clone();
    let offset = operands.remove(position);
    let others = b.types_of(&operands[2..]);
    operands.insert(2, offset);
    let last = b.part_count(b[operands[1]].ty).saturating_sub(1);
    let is_projective = matches!(plain, TextureProj | TextureProjLod | TextureProjGrad);
    let own = [
        ("FUNCTION", plain.name().to_owned()),
        ("OFFSET", b[offset].ty.keyword()),
        ("SHIFT", b[offset].ty.with_scalar(Scalar::F32).keyword()),
        ("DIVISOR", if is_projective { format!("p[{last}]") } else { "1.0".to_owned() }),
        (
            "PARAMETERS",
            others.iter().zip('a'..).map(|(ty, name)| format!(", {} {name}", ty.keyword())).collect(),
        ),
        ("ARGUMENTS", ('a'..).take(others.len()).map(|name| format!(", {name}")).collect()),
    ];
    call.replace(b, cx, (texture_routines!("offset.glsl"), "glfit_offset"), own, &operands)
}
