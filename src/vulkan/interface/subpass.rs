//! Reads subpass inputs by framebuffer fetch: input attachment *n* is draw buffer *n*.
//!
//! Each is loaded from an `inout` output when `main` starts. Where the shader has no output for that draw
//! buffer, one is added, which writes back what it read.

use super::declared;
use crate::glsl::*;
use crate::vulkan::unsupported;

/// More draw buffers than any target has.
const MOST_ATTACHMENTS: u32 = 64;

pub fn run(b: &mut Builder, inputs: &[(VarId, u32)]) -> Result<(), Problem> {
    let mut loads = Block::new();
    for &(input, first) in inputs {
        b.span = b[input].span;
        if first.saturating_add(b.part_count_or_one(input)) > MOST_ATTACHMENTS {
            return Err(Problem::limit(b.span, "the number of input attachments", MOST_ATTACHMENTS));
        }
        for element in 0..b.part_count_or_one(input) {
            let target = b.element_or_whole(input, element);
            let colour = destination(b, first + element, b[target].ty)?;
            loads.push(Stmt::Expr(b.assign(target, colour)));
        }
    }
    b.prepend_to_main(loads);
    Ok(())
}

/// What the draw buffer at `location` holds, as a `ty`.
fn destination(b: &mut Builder, location: u32, ty: Type) -> Result<ExprId, Problem> {
    let element = |id: VarId| {
        let layout = &b[id].qualifiers.layout;
        let element = location.checked_sub(layout.get(Key::Location)?)?;
        (element < b.part_count_or_one(id) && layout.get(Key::Index).unwrap_or(0) == 0)
            .then_some((id, element))
    };
    let own = [Storage::Out, Storage::InOut].into_iter().flat_map(|it| declared(b, it)).find_map(element);
    match own {
        Some((own, element)) if b.types.base(b[own].ty) == ty => {
            b[own].storage = Storage::InOut;
            return Ok(b.element_or_whole(own, element));
        }
        Some((own, _)) if b[own].ty.scalar() != ty.scalar() => {
            return Err(unsupported(
                b.span,
                "a subpass input whose draw buffer has an output of another type",
            ));
        }
        _ => {}
    }
    let output = b.new_global("glfit_attachment", ty, Storage::InOut);
    b[output].qualifiers.layout.set(Key::Location, location);
    // An output with fewer components is copied into the whole one at the end.
    if let Some((own, _)) = own {
        (b[output].name, b[own].name) = (b[own].name, b[output].name);
        b.make_private(own);
        let rows = b.part_count(b[own].ty).max(1) as usize;
        let (whole, value) = (b.var(output), b.var(own));
        let part = b.swizzle(whole, &"xyzw"[..rows]);
        let store = b.assign(part, value);
        b.append_to_main(vec![Stmt::Expr(store)]);
    }
    Ok(b.var(output))
}
