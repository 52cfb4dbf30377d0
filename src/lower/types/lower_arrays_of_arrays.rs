//! Replaces arrays of arrays by arrays of structs, each of which holds one inner array.
//!
//! `a[i]` becomes `a[i].e`, which is again an array that can be assigned or passed whole, and has
//! the same place under `std140` and `std430`. What a struct can't hold, or can't hold with its
//! binding (blocks, images, atomic counters), becomes one long array instead.
//!
//! Most inputs and outputs have been taken apart by [`flatten_interface`](crate::lower::interface::flatten_interface).

use crate::Feature;
use crate::glsl::*;
use crate::lower::control::clamp_indices;
use crate::lower::interface::move_to_link_steps::element_names;
use crate::lower::interface::reflect::paths;
use crate::lower::rewrite::retype::{first_use, retype};
use crate::lower::{Lowered, Lowering};

fn is_nested(types: &Types, ty: Type) -> bool {
    types.as_array(ty).is_some_and(|array| array.element.is_array())
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::ArraysOfArrays) || !b.types.has_nested_arrays() {
        return Ok(());
    }
    let Some(span) = first_use(b, |ty| is_nested(b.types, ty)) else { return Ok(()) };
    for id in b.globals_where(|v| v.storage.is_interface() && is_nested(b.types, v.ty)) {
        let (base, span) = (b.types.base(b[id].ty), b[id].span);
        if matches!(b[id].origin, Origin::PerVertex(_)) {
            return Ok(());
        } else if b[id].is_per_vertex(b.stage) || (b[id].storage.is_output() && !b[id].is_varying(b.stage)) {
            return Err(cx.missing(Feature::ArraysOfArrays, span));
        } else if b.types.block(base).is_some()
            || b[id].qualifiers.layout.has(Key::Binding)
            || matches!(base, Type::Image(_) | Type::AtomicCounter)
        {
            flatten(b, cx, id)?;
        }
    }
    cx.choose(Feature::ArraysOfArrays, span)?;
    wrap(b, cx);
    Ok(())
}

fn flatten(b: &mut Builder, cx: &mut Lowering, variable: VarId) -> Lowered {
    let (ty, parents) = (b[variable].ty, b.parents());
    let name = b.names[b.types.block(ty).map_or(b[variable].name, |block| b.types[block].name)].to_owned();
    let elements = element_names(name.clone(), ty, b.types);
    let flat = b.types.array(b.types.base(ty), elements.len() as u32);
    cx.reflection.reshaped.extend(elements.into_iter().zip((0..).map(|at| format!("{name}[{at}]"))));
    let mut accesses = Vec::new();
    for mut id in b.uses(variable) {
        let mut levels = Vec::new();
        while b[id].ty.is_array() {
            let outer = parents[id.index()].filter(|parent| matches!(b[*parent].kind, ExprKind::Index(..)));
            id = outer.ok_or_else(|| cx.missing(Feature::ArraysOfArrays, b[id].span))?;
            levels.push(id);
        }
        accesses.push(levels);
    }
    clamp_indices::clamp_each(b, cx, accesses.concat());
    b[variable].ty = flat;
    for levels in accesses {
        let last = levels[levels.len() - 1];
        b.span = b[last].span;
        let mut position = None;
        for id in levels {
            let ExprKind::Index(base, index) = b[id].kind else { unreachable!("each level is an index") };
            let (length, mut sum) = (b.int(b.part_count(b[base].ty)), b.cast(index, Scalar::I32));
            if let Some(outer) = position {
                let start = b.binary(outer, BinaryOp::Multiply, length);
                sum = b.binary(start, BinaryOp::Add, sum);
            }
            position = b.folded(sum).or(Some(sum));
        }
        let whole = b.var(variable);
        let element = b.index(whole, position.expect("there is a level"));
        b.replace(last, element);
    }
    Ok(())
}

fn wrap(b: &mut Builder, cx: &mut Lowering) {
    // A storage block may have more members than can be listed, so those come last.
    let uniforms =
        [Storage::Uniform, Storage::Buffer].map(|it| b.globals_where(|v| v.storage == it)).concat();
    let before = paths(b, &uniforms);
    let mut wrappers = rustc_hash::FxHashMap::default();
    let old = retype(b, |b, ty| {
        let Some(array) = b.types.as_array(ty).filter(|array| array.element.is_array()) else { return ty };
        let wrapper = *wrappers.entry(array.element).or_insert_with(|| {
            let key = format!("array of {}", b.types.describe(array.element, b.names));
            let (name, span) = (cx.shared_name_for(b.names, &key, "glfit_Array"), Span::NONE);
            let member = Member {
                name: b.names.intern("e"),
                ty: array.element,
                qualifiers: Qualifiers::default(),
                span,
            };
            Type::Struct(b.types.add_struct(Struct {
                name,
                kind: StructKind::Plain,
                members: vec![member],
                span,
            }))
        });
        b.types.array(wrapper, array.length)
    });
    cx.reflection
        .reshaped
        .extend(before.into_iter().zip(paths(b, &uniforms)).filter(|(before, after)| before != after));
    for id in b.all_expressions() {
        match b[id].kind {
            ExprKind::Index(base, index) if is_nested(b.types, old.of(b, base)) => b.rewrite(id, |b, _| {
                let wrapper = b.index(base, index);
                b.part(wrapper, 0)
            }),
            ExprKind::Construct(_) if is_nested(b.types, old.of(b, id)) => {
                let wrapper = b.types.base(b[id].ty);
                b[id].kind = b.map_operands(id, |b, inner| b.construct(wrapper, &[inner]));
            }
            _ => {}
        }
    }
}
