//! Reads buffer textures and multisample textures as 2D ones, where the target lacks them and glfit keeps such textures in
//! their place.
//!
//! A buffer's texels fill rows of [`BUFFER_TEXTURE_WIDTH`], and the runtime tells their number. A multisample texture that a
//! shader may read has one sample.

use super::texture_call::TextureCall;
use super::texture_requirements::Flow;
use crate::Feature;
use crate::glsl::*;
use crate::lower::rewrite::retype::{first_use, operands_of, retype};
use crate::lower::{Lowered, Lowering};
use crate::plan::{BUFFER_TEXTURE_WIDTH, TextureFact};

const ROUTINES: &str = include_str!("../../../shaders/textures/fetched.glsl");

fn feature_of(texture: Texture) -> Option<Feature> {
    match texture.dim {
        Dim::Buffer => Some(Feature::TextureBuffers),
        Dim::Multisample if texture.arrayed => Some(Feature::MultisampleTextureArrays),
        Dim::Multisample => Some(Feature::MultisampleTextures),
        _ => None,
    }
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let caps = cx.caps;
    let lacking = |ty| match ty {
        Type::Sampler(texture) => feature_of(texture).filter(|it| !caps.has(*it)).map(|it| (texture, it)),
        _ => None,
    };
    if !cx.options.has_stand_in_textures || first_use(b, |ty| lacking(ty).is_some()).is_none() {
        return Ok(());
    }
    let flat = |texture| Texture { dim: Dim::D2, ..texture };
    let old = retype(b, |_, ty| lacking(ty).map_or(ty, |(texture, _)| Type::Sampler(flat(texture))));
    let (mut sizes, mut others) = (Vec::new(), Vec::new());
    for id in b.all_expressions() {
        let ExprKind::Builtin(builtin, args) = b[id].kind else { continue };
        let Some((texture, feature)) = b[args].first().and_then(|first| lacking(old.of(b, *first))) else {
            continue;
        };
        let call = TextureCall {
            id,
            builtin: builtin.meaning(),
            operands: operands_of(b, id),
            texture: flat(texture),
            feature,
        };
        let is_size = call.builtin == Builtin::TextureSize && texture.dim == Dim::Buffer;
        if is_size { &mut sizes } else { &mut others }.push(call);
    }
    let facts = Flow::new(b)?.read(b, cx, TextureFact::BufferSize, &Vec::from_iter(&sizes))?;
    for (call, facts) in
        sizes.iter().zip(facts.into_iter().map(Some)).chain(others.iter().zip(std::iter::repeat(None)))
    {
        let name = match (call.feature, call.builtin) {
            (Feature::TextureBuffers, Builtin::TextureSize) => "glfit_buffer_size",
            (Feature::TextureBuffers, _) => "glfit_buffer_fetch",
            (_, Builtin::TextureSize) => "glfit_multisample_size",
            (_, Builtin::TexelFetch) => "glfit_multisample_fetch",
            _ => return Err(cx.missing(call.feature, b[call.id].span)),
        };
        b.span = b[call.id].span;
        let values = [
            Type::Sampler(call.texture).keyword(),
            Type::vector(call.texture.scalar, 4).keyword(),
            Type::vector(Scalar::I32, 2 + u8::from(call.texture.arrayed)).keyword(),
            BUFFER_TEXTURE_WIDTH.ilog2().to_string(),
        ];
        let arrayed = call.texture.arrayed.then_some(("ARRAYED", ""));
        let defines = ["SAMPLER", "TEXEL", "PLACE", "ROW_BITS"]
            .into_iter()
            .zip(values.iter().map(|it| &**it))
            .chain(arrayed);
        let operands = Vec::from_iter(call.operands.iter().copied().chain(facts));
        let routine = cx.call_routine(b, ROUTINES, name, &Vec::from_iter(defines), &operands);
        b.replace(call.id, routine);
    }
    Ok(())
}
