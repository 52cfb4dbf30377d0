//! Makes one attribute of those that share a location.
//!
//! Desktop GLSL allows that if no path through the shader reads more than one (OpenGL 3.3, section 2.11.3), and GLSL ES 3.00
//! doesn't. Each becomes a global that is loaded from the one that is left, which has four components.

use crate::Stage;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if b.stage != Stage::Vertex || !cx.caps.glsl().es || b.dialect.version.es {
        return Ok(());
    }
    let location = |b: &Builder, id: VarId| b[id].qualifiers.layout.get(Key::Location);
    let is_vector = |it: &Variable| {
        it.ty.value().is_some() && !it.ty.is_matrix() && it.qualifiers.layout.has(Key::Location)
    };
    let mut attributes =
        b.globals_where(|it| it.storage == Storage::In && it.builtin().is_none() && is_vector(it));
    attributes.sort_by_key(|id| location(b, *id));
    let groups = attributes.chunk_by(|one, other| location(b, *one) == location(b, *other));
    for aliases in Vec::from_iter(groups.filter(|group| group.len() > 1)) {
        let (first, scalar) = (aliases[0], b[aliases[0]].ty.scalar().expect("it is a vector"));
        if let Some(other) = aliases.iter().find(|id| b[**id].ty.scalar() != Some(scalar)) {
            return Err(cx.unsupported(b[*other].span, "attributes of different types that share a location"));
        }
        b.span = b[first].span;
        let input = Variable { ty: Type::vector(scalar, 4), ..b[first].clone() };
        let (shared, input) = (b.names[input.name].to_owned(), b.add_global(input));
        let mut loads = Block::new();
        for alias in aliases.iter().copied() {
            if alias != first {
                cx.reflection.renames.insert(b.names[b[alias].name].to_owned(), shared.clone());
            }
            b.make_private(alias);
            b[alias].name = b.names.fresh("glfit_alias");
            let whole = b.var(input);
            let value = b.convert(whole, b[alias].ty);
            loads.push(Stmt::Expr(b.store(alias, value)));
        }
        b.prepend_to_main(loads);
    }
    Ok(())
}
