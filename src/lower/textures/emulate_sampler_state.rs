//! Carries out the parts of a sampler's state that the driver lacks, in a variant for the draws that have them.
//!
//! A bias of the level of detail is added to each call's own. For a border colour, a cube map with seams, or a format that
//! the driver doesn't filter, a routine filters in the driver's place. It costs one sample for each level, or one for each
//! texel; and it ignores anisotropy, as OpenGL allows. Its samples may need `emulate_sampling`, so this comes first.

use super::texture_call::{TextureCall, flag};
use super::texture_requirements::Flow;
use crate::glsl::Builtin::{self, *};
use crate::glsl::{BinaryOp, Builder, Dim, ExprId, ExprKind, Scalar, Type};
use crate::lower::{Lowered, Lowering};
use crate::plan::{Sampling, TextureFact};
use crate::{Feature, Stage};

const ROUTINE: &str = include_str!("../../../shaders/textures/sampler_state.glsl");

/// The functions that filter. Each row has one that works out the level, and the same with a level and with gradients.
const FAMILIES: [[Builtin; 3]; 4] = [
    [Texture, TextureLod, TextureGrad],
    [TextureProj, TextureProjLod, TextureProjGrad],
    [TextureOffset, TextureLodOffset, TextureGradOffset],
    [TextureProjOffset, TextureProjLodOffset, TextureProjGradOffset],
];

/// How a call gives its level of detail. It indexes a family.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Implicit,
    Level,
    Gradients,
}

struct Call {
    call: TextureCall,
    family: [Builtin; 3],
    detail: Detail,
    /// The bits of the samplers that it may be given.
    bits: u32,
    /// Whether one of those may need nothing though the variant has its bit.
    is_shared: bool,
}

impl Call {
    /// The calls that may be given one of the samplers in `wanted`, inner ones first.
    fn find(b: &Builder, cx: &Lowering, flow: &Flow, wanted: u32) -> Result<Vec<Self>, crate::glsl::Problem> {
        let mut calls = Vec::new();
        for id in
            b.find(|e| matches!(e.kind, ExprKind::Builtin(it, _) if FAMILIES.as_flattened().contains(&it)))
        {
            let ExprKind::Builtin(builtin, args) = b[id].kind else { continue };
            let Type::Sampler(texture) = b[b[args][0]].ty else { continue };
            let place = FAMILIES.as_flattened().iter().take_while(|it| **it != builtin).count();
            let (family, detail) =
                (FAMILIES[place / 3], [Detail::Implicit, Detail::Level, Detail::Gradients][place % 3]);
            let call = TextureCall {
                id,
                builtin,
                operands: b[args].to_vec(),
                texture,
                feature: Feature::TextureLod,
            };
            let names = flow.names(b, &call)?;
            let bits = names.iter().fold(0, |bits, name| bits | Sampling::bit(&cx.reflection, name));
            if bits & wanted != 0 && texture.dim != Dim::External {
                let is_shared = names.len() > 1 || names[0].ends_with(']') || bits >> 31 != 0;
                calls.push(Self { call, family, detail, bits, is_shared });
            }
        }
        Ok(calls)
    }

    /// The position of its offset, if it has one.
    fn offset(&self) -> Option<usize> {
        matches!(self.family[0], TextureOffset | TextureProjOffset).then_some(2 + self.detail as usize)
    }

    fn has_bias(&self) -> bool {
        self.detail == Detail::Implicit && self.call.operands.len() > 2 + usize::from(self.offset().is_some())
    }
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let sampling = cx.options.variant.sampling;
    if sampling.biased | sampling.filtered == 0 {
        return Ok(());
    }
    let flow = Flow::new(b)?;
    let calls = Call::find(b, cx, &flow, sampling.biased)?;
    let lods = flow.read(b, cx, TextureFact::Lods, &Vec::from_iter(calls.iter().map(|it| &it.call)))?;
    calls.iter().zip(lods).for_each(|(call, lods)| add_bias(b, call, lods));
    let has_biased = !calls.is_empty();

    let calls = Call::find(b, cx, &Flow::new(b)?, sampling.filtered)?;
    cx.plan.samples_for_vertices |= b.stage != Stage::Fragment && (has_biased || !calls.is_empty());
    let mut facts = vec![Vec::new(); calls.len()];
    use TextureFact::*;
    for fact in [Filters, Lods, Wraps, Border, BorderHigh] {
        let is_reader = |it: &Call| fact != BorderHigh || it.call.texture.scalar != Scalar::F32;
        let readers = Vec::from_iter(calls.iter().filter(|it| is_reader(it)).map(|it| &it.call));
        let places = facts.iter_mut().zip(&calls).filter(|(_, call)| is_reader(call));
        places
            .zip(Flow::new(b)?.read(b, cx, fact, &readers)?)
            .for_each(|((facts, _), value)| facts.push(value));
    }
    calls.iter().zip(facts).try_for_each(|(call, facts)| filter(b, cx, call, facts))
}

fn add_bias(b: &mut Builder, call: &Call, lods: ExprId) {
    b.span = b[call.call.id].span;
    let (bias, mut operands, mut builtin) =
        (b.swizzle(lods, "x"), call.call.operands.clone(), call.call.builtin);
    match call.detail {
        Detail::Gradients => {
            for gradient in &mut operands[2..4] {
                let bias = b.copy(bias);
                let scale = b.builtin(Exp2, &[bias]);
                *gradient = b.binary(*gradient, BinaryOp::Multiply, scale);
            }
        }
        Detail::Level => operands[2] = b.binary(operands[2], BinaryOp::Add, bias),
        Detail::Implicit if b.stage != Stage::Fragment => {
            builtin = call.family[Detail::Level as usize];
            operands.insert(2, bias);
        }
        Detail::Implicit => {
            let own = operands.pop_if(|_| call.has_bias());
            operands.push(own.map_or(bias, |own| b.binary(own, BinaryOp::Add, bias)));
        }
    }
    let biased = b.builtin(builtin, &operands);
    b.replace(call.call.id, biased);
}

fn filter(b: &mut Builder, cx: &mut Lowering, call: &Call, facts: Vec<ExprId>) -> Lowered {
    let (sampling, texture, mut operands) =
        (cx.options.variant.sampling, call.call.texture, call.call.operands.clone());
    b.span = b[call.call.id].span;
    let offset = call.offset().map(|at| operands.remove(at)).map(|offset| {
        let values = b.fold(offset).expect("an offset is constant");
        let values = Vec::from_iter(values.iter().map(|value| value.as_int().to_string()));
        format!("ivec{}({})", values.len(), values.join(", "))
    });
    let detail = ["", ", given", ", dx, dy"][call.detail as usize];
    let rest = offset.iter().map(|it| &**it).chain(call.has_bias().then_some("given"));
    let native = format!(
        "{}(s, place{detail}{})",
        call.call.builtin.name(),
        String::from_iter(rest.flat_map(|it| [", ", it]))
    );
    if operands.len() == 2 {
        operands.push(b.float(0.0));
    }
    let len = b.part_count(b[operands[1]].ty) as usize;
    let mut padded = format!("vec4(place{})", ", 0.0".repeat(4 - len));
    if matches!(call.family[0], TextureProj | TextureProjOffset) {
        padded += &format!(" / place[{}]", len - 1);
    }
    let coordinates = call.call.coordinates(b).ok_or_else(|| cx.missing(Feature::TextureLod, b.span))?;
    let own = [
        ("OFFSET", offset.unwrap_or_else(|| "0".into())),
        ("PADDED", padded),
        ("COORDINATES", coordinates.keyword()),
        ("REFERENCE", if coordinates == Type::VEC4 { "w" } else { "z" }.into()),
        ("GRADIENT", Type::vec(texture.axes()).keyword()),
    ];
    let flags = [
        call.is_shared.then_some(("NATIVE", native)),
        flag("VOLUME", texture.dim == Dim::D3),
        flag("GRADIENTS", call.detail == Detail::Gradients),
        flag("DERIVATIVES", call.detail == Detail::Implicit && b.stage == Stage::Fragment),
        flag("BY_LEVELS", call.bits & sampling.by_levels != 0),
        flag("BY_TEXELS", call.bits & sampling.by_texels != 0),
    ];
    operands.extend(facts);
    call.call.replace(
        b,
        cx,
        (ROUTINE, "glfit_sample"),
        own.into_iter().chain(flags.into_iter().flatten()),
        &operands,
    )
}
