//! Answers `textureSize`, `textureQueryLevels`, `textureSamples`, `imageSize` and `imageSamples` from
//! uniforms that the runtime keeps current, where the target lacks them.

use super::texture_call::{Define, TextureCall, flag, texture_routines};
use super::texture_facts::Flow;
use super::{Lowered, Lowering};
use crate::Feature;
use crate::glsl::*;
use crate::plan::TextureFact;

/// Each query, the fact that answers it, and the macro that chooses its routine. The last may be
/// called by the routines of the others.
const QUERIES: [(Builtin, TextureFact, &str); 5] = [
    (Builtin::TextureQueryLevels, TextureFact::Levels, "TEXTURE_LEVELS"),
    (Builtin::TextureSamples, TextureFact::Samples, "TEXTURE_SAMPLES"),
    (Builtin::ImageSamples, TextureFact::Samples, "IMAGE_SAMPLES"),
    (Builtin::ImageSize, TextureFact::Size, "IMAGE_SIZE"),
    (Builtin::TextureSize, TextureFact::Size, "TEXTURE_SIZE"),
];

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let is_query = |builtin| QUERIES.iter().any(|row| row.0 == builtin);
    if !b.builtins_named().any(is_query) {
        return Ok(());
    }
    for (builtin, fact, routine) in QUERIES {
        let calls = TextureCall::find(b, cx.caps, &[builtin]);
        if calls.is_empty() {
            continue;
        }
        let facts = Flow::new(b)?.read(b, cx, fact, &Vec::from_iter(&calls))?;
        for (call, facts) in calls.iter().zip(facts) {
            let own = way_to_use(b, cx, call).ok_or_else(|| cx.missing(call.feature, b[call.id].span))?;
            let (own, operands) =
                (own.into_iter().chain(flag(routine, true)), [&call.operands[..], &[facts]]);
            call.replace(b, cx, (texture_routines!("queries.glsl"), "glfit_query"), own, &operands.concat())?;
        }
    }
    Ok(())
}

/// The macros with which the routine can use the sampler or the image, so that it stays active.
fn way_to_use(b: &Builder, cx: &Lowering, call: &TextureCall) -> Option<Vec<Define>> {
    let texture = call.texture;
    match call.builtin {
        Builtin::TextureSize => Some(vec![("COORDINATES", call.coordinates(b)?.keyword())]),
        Builtin::ImageSize | Builtin::ImageSamples => {
            let has_size = cx.caps.has(Feature::ImageSize);
            let flags = b[b.root(call.operands[0])?].qualifiers.flags;
            let access = match (flags.contains(Flags::READONLY), flags.contains(Flags::WRITEONLY)) {
                _ if has_size => "readonly writeonly",
                (true, true) => return None,
                (true, false) => "readonly",
                (false, _) => "writeonly",
            };
            let address = Type::vector(Scalar::I32, (texture.axes() + u8::from(texture.arrayed)).min(3));
            let mut defines = vec![
                ("ACCESS", access.to_owned()),
                ("ADDRESS", address.keyword()),
                ("TEXELS", Type::vector(texture.scalar, 4).keyword()),
            ];
            defines.extend(flag("HAS_IMAGE_SIZE", has_size));
            defines.extend(flag("READ_ONLY", access == "readonly"));
            defines.extend(flag("MULTISAMPLE", texture.dim == Dim::Multisample));
            Some(defines)
        }
        _ => Some(Vec::new()),
    }
}
