//! Declares the uniforms outside blocks that hold 64-bit numbers as [words](super::stored).

use super::{Lacking, stored};
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Polyfill, Rung};

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let (lacking, mut moves_locations) = (Lacking::of(cx.caps), false);
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        let found = b.globals_where(|it| {
            it.storage == Storage::Uniform && b.types.block(it.ty).is_none() && lacking.is_in(it.ty, b.types)
        });
        moves_locations |= found.iter().any(|id| b[*id].qualifiers.layout.has(Key::Location));
        stored::declare_as_words(b, cx, &found, lacking)?;
    }
    // A value that has become an array would run into the locations after its own. The runtime stands for them all.
    if moves_locations {
        cx.plan.rungs.insert(Feature::UniformLocations, Rung::Polyfill(Polyfill::LinkTimeCalls));
        for shader in &mut program.shaders {
            for id in shader.globals_where(|it| it.storage == Storage::Uniform) {
                shader[id].qualifiers.layout.take(Key::Location);
            }
        }
    }
    Ok(())
}
