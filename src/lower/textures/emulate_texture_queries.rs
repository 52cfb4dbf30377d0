//! Answers `textureSize`, `textureQueryLevels`, `textureSamples`, `imageSize` and `imageSamples` from
//! uniforms that the runtime keeps current, where the target lacks them.

use super::texture_call::{TextureCall, flag, texture_routines};
use super::texture_requirements::Flow;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::TextureFact;

/// Each query, and the fact that answers it. The routines of the others may call the last.
const QUERIES: [(Builtin, TextureFact); 5] = [
    (Builtin::TextureQueryLevels, TextureFact::Levels),
    (Builtin::TextureSamples, TextureFact::Samples),
    (Builtin::ImageSamples, TextureFact::Samples),
    (Builtin::ImageSize, TextureFact::Size),
    (Builtin::TextureSize, TextureFact::Size),
];

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let is_query = |builtin| QUERIES.iter().any(|row| row.0 == builtin);
    if !b.builtins_named().any(is_query) {
        return Ok(());
    }
    for (builtin, fact) in QUERIES {
        let calls = TextureCall::find(b, cx.caps, &[builtin]);
        if calls.is_empty() {
            continue;
        }
        let facts = Flow::new(b)?.read(b, cx, fact, &Vec::from_iter(&calls))?;
        for (call, facts) in calls.iter().zip(facts) {
            b.span = b[call.id].span;
            let own = match builtin {
                Builtin::ImageSize | Builtin::ImageSamples => {
                    answer_for_image(b, cx, call, facts)?;
                    continue;
                }
                Builtin::TextureSize => {
                    let coordinates = call.coordinates(b).ok_or_else(|| cx.missing(call.feature, b.span))?;
                    Some(("COORDINATES", coordinates.keyword()))
                }
                Builtin::TextureSamples => flag("TEXTURE_SAMPLES", true),
                _ => flag("TEXTURE_LEVELS", true),
            };
            let operands = [&call.operands[..], &[facts]].concat();
            call.replace(b, cx, (texture_routines!("queries.glsl"), "glfit_query"), own, &operands)?;
        }
    }
    Ok(())
}

/// As in the routines, the image stays active through a use that never happens. That is written in
/// place, because compilers disagree about the format that an image parameter must have.
fn answer_for_image(b: &mut Builder, cx: &mut Lowering, call: &TextureCall, facts: ExprId) -> Lowered {
    let (image, texture, ty, mut steps) = (call.operands[0], call.texture, b[call.id].ty, Vec::new());
    // Nothing can read or write such an image, so nothing is lost by allowing one of those.
    if let Some(root) = b.root(image).filter(|root| b[*root].storage == Storage::Uniform)
        && b[root].qualifiers.flags.contains(Flags::READONLY | Flags::WRITEONLY)
    {
        let has_format = b[root].qualifiers.layout.iter().any(|it| matches!(it.0.kind(), KeyKind::Format(_)));
        b[root].qualifiers.flags -= if has_format { Flags::WRITEONLY } else { Flags::READONLY };
    }
    let flags = b.root(image).map_or(Flags::empty(), |root| b[root].qualifiers.flags);
    if flags.contains(Flags::READONLY | Flags::WRITEONLY) {
        let problem = cx.missing(call.feature, b.span);
        return Err(problem.note("without it, a parameter can't be both `readonly` and `writeonly`"));
    }
    cx.choose(call.feature, b.span)?;
    b.pin(image, &mut steps);
    let address = Type::vector(Scalar::I32, (texture.axes() + u8::from(texture.arrayed)).min(3));
    let mut operands = vec![image, b.zero(address)];
    operands.extend((texture.dim == Dim::Multisample).then(|| b.int(0)));
    let texel = if flags.contains(Flags::WRITEONLY) {
        operands.push(b.zero(Type::vector(texture.scalar, 4)));
        let (store, anything) = (b.builtin(Builtin::ImageStore, &operands), b.int(0));
        b.after([store], anything)
    } else {
        b.builtin(Builtin::ImageLoad, &operands)
    };
    let (again, zero) = (b.copy(facts), b.float(0.0));
    let spare = b.swizzle(again, "w");
    let (never, used, answer) =
        (b.binary(spare, BinaryOp::Less, zero), b.convert(texel, ty), b.convert(facts, ty));
    let choice = b.select(never, used, answer);
    let whole = b.after(steps, choice);
    b.replace(call.id, whole);
    Ok(())
}
