//! Declares the varyings that hold 64-bit numbers as [words](super::stored).

use super::{Lacking, stored};
use crate::Feature;
use crate::glsl::*;
use crate::lower::interface::reflect::leaves;
use crate::lower::{Lowered, Lowering};
use crate::reflection::Attribute;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    // The polyfills of stages pass nothing wider than a word, whatever the target has.
    let lacks_stage = cx.stages.iter().filter_map(|stage| stage.feature()).any(|it| !cx.caps.has(it));
    let may_replay =
        lacks_stage || !cx.caps.has(Feature::Geometry) || cx.options.variant.supplied.outlines.is_some();
    let lacking = match may_replay && !cx.is_partial() {
        true => Lacking { doubles: true, integers: true },
        false => Lacking::of(cx.caps),
    };
    let found = b.globals_where(|it| it.is_varying(b.stage) && lacking.is_in(it.ty, b.types));
    if cx.feeds_rasteriser(b.stage) && !cx.options.feedback_varyings.is_empty() {
        found
            .iter()
            .filter(|id| b[**id].storage == Storage::Out)
            .try_for_each(|id| note_captured(b, cx, *id, lacking))?;
    }
    stored::declare_as_words(b, cx, &found, lacking)
}

/// Records the types that the app is to be told of what it captures of `output`.
fn note_captured(b: &Builder, cx: &mut Lowering, output: VarId, lacking: Lacking) -> Lowered {
    let (variable, mut found) = (&b[output], Vec::new());
    let name = b.types.block(variable.ty).map_or(variable.name, |block| b.types[block].name);
    leaves(b.names[name].to_owned(), variable.ty, b.types, b.names, &mut found);
    for leaf in found {
        let Some(ty) = b.types.base(leaf.ty).value().filter(|it| lacking.is(Type::Value(*it))) else {
            continue;
        };
        let is_anonymous = variable.origin == Origin::AnonymousBlock;
        let path = leaf.path.split_once('.').filter(|_| is_anonymous).map_or(&*leaf.path, |it| it.1);
        for name in &cx.options.feedback_varyings {
            let array_len = match name.strip_prefix(path) {
                Some("") => b.types.as_array(leaf.ty).and_then(|array| array.length),
                Some(rest) if rest.starts_with('[') && ty.as_words().1 == 1 => None,
                Some(rest) if rest.starts_with('[') => {
                    let what = format!(
                        "a way to capture `{name}` alone, which is several vectors; capture all of `{path}`"
                    );
                    return Err(cx.unsupported(variable.span, &what));
                }
                _ => continue,
            };
            cx.reflection.split_outputs.push(Attribute { name: name.clone(), ty, array_len, location: None });
        }
    }
    Ok(())
}
