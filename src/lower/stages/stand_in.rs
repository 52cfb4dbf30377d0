//! Gives the vertex shader that stands in for a later stage the interface of the author's vertex shader too.
//!
//! The app knows one GL program, and must find every attribute and uniform in it. So those that only the author's vertex
//! shader has are declared, and read in a branch that is never taken but that no driver can remove.

use super::records::Reader;
use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::rewrite::retype::part_of_copy;
use crate::plan::ReplayValue;

/// An attribute, a uniform or a block of a stage before the one that is stood in for.
pub struct Resource {
    variable: Variable,
    initialiser: Option<Vec<Value>>,
    is_read: bool,
}

pub fn resources(b: &Builder) -> Vec<Resource> {
    let is_named = b.named_variables();
    let ids =
        b.globals_where(|it| it.storage.is_interface() && !it.is_varying(b.stage) && it.builtin().is_none());
    let resource = |id: VarId| Resource {
        variable: Variable { init: None, ..b[id].clone() },
        initialiser: b[id].init.and_then(|init| b.fold(init)).map(|values| values.to_vec()),
        is_read: is_named[id.index()],
    };
    ids.into_iter().map(resource).collect()
}

/// The names with which those of the stage's uniforms, blocks and their members begin.
pub fn resource_names(b: &Builder) -> Vec<String> {
    let ids = b.globals_where(|it| matches!(it.storage, Storage::Uniform | Storage::Buffer));
    ids.into_iter().flat_map(|id| b[id].global_names(b.types)).map(|name| b.names[name].to_owned()).collect()
}

/// Renames what passes from the first stage of `program` to the second, where a resource has its name.
pub fn make_room(program: &mut Program, cx: &mut Lowering, resources: &[Resource]) {
    let taken = Vec::from_iter(resources.iter().flat_map(|it| it.variable.global_names(&program.types)));
    let Program { names, types, shaders, .. } = program;
    let mut rename = |name: &mut Name| {
        if taken.contains(name) {
            let text = names[*name].to_owned();
            let stem = format!("glfit_out_{}", text.trim_start_matches("gl_").trim_start_matches('_'));
            *name = cx.shared_name_for(names, &format!("output {text}"), &stem);
            cx.reflection.renamed_outputs.insert(text, names[*name].to_owned());
        }
    };
    for shader in shaders {
        for id in shader.globals_where(|it| it.is_varying(shader.stage) && it.builtin().is_none()) {
            let Some(block) = types.block(shader[id].ty) else {
                rename(&mut shader[id].name);
                continue;
            };
            rename(&mut types[block].name);
            types[block].members.iter_mut().for_each(|member| rename(&mut member.name));
        }
    }
}

/// Declares and reads `resources`.
pub fn keep_active(reader: &mut Reader, resources: Vec<Resource>) -> Stmt {
    let (mut known, mut terms) = (reader.b.structs(reader.b.types), Vec::new());
    for Resource { variable, initialiser, is_read } in resources {
        let b = &mut *reader.b;
        let name = |it: &Variable| b.types.block(it.ty).map_or(it.name, |block| b.types[block].name);
        let is_same = |it: &Variable| {
            it.storage == variable.storage
                && name(it) == name(&variable)
                && b.types.block(it.ty).is_some() == b.types.block(variable.ty).is_some()
        };
        let id = b.globals_where(is_same).pop().unwrap_or_else(|| {
            let ty = adopt(b, variable.ty, &mut known);
            let init = initialiser.map(|values| b.constant(ty, &values));
            b.add_global(Variable { ty, init, ..variable })
        });
        if is_read {
            b.span = b[id].span;
            let place = b.var(id);
            let index = reader.value(ReplayValue::InstancePrimitives);
            read(reader.b, place, index, &mut terms);
        }
    }
    let (start, b) = (reader.value(ReplayValue::FirstPrimitive), &mut *reader.b);
    let (sums, zero) = (add_to_position(b, reader.cx, terms), b.int(0));
    Stmt::If(vec![(b.binary(start, BinaryOp::Less, zero), sums)], Block::new())
}

/// Makes the stage's result depend on each of `terms`.
pub fn add_to_position(b: &mut Builder, cx: &Lowering, terms: Vec<ExprId>) -> Block {
    let position = b.builtin_variable("gl_Position", cx.caps);
    let add = |term| {
        let target = b.part_of(position, 0);
        Stmt::Expr(b.add(ExprKind::Assign(Some(BinaryOp::Add), target, term), Type::FLOAT))
    };
    terms.into_iter().map(add).collect()
}

/// `ty` in terms of the `known` structs, since each stage has declared its own and one name can stand for only one.
fn adopt(b: &mut Builder, ty: Type, known: &mut Vec<StructId>) -> Type {
    let Type::Struct(id) = b.types.base(ty) else { return ty };
    let mut own = b.types[id].clone();
    own.members.iter_mut().for_each(|member| member.ty = adopt(b, member.ty, known));
    let parts = |it: &Struct| Vec::from_iter(it.members.iter().map(|member| (member.name, member.ty)));
    let id = match known.iter().find(|other| b.types[**other].name == own.name) {
        Some(same) if own.kind != StructKind::Block && parts(&b.types[*same]) == parts(&own) => *same,
        namesake => {
            if namesake.is_some() && own.kind != StructKind::Block {
                own.name = b.names.another(own.name);
            }
            known.push(b.types.add_struct(own));
            known[known.len() - 1]
        }
    };
    b.types.with_base(ty, Type::Struct(id))
}

/// Adds a `float` that depends on each part of `place` that a driver could otherwise find inactive. `index` is an `int`
/// that no driver can foresee.
pub fn read(b: &mut Builder, place: ExprId, index: ExprId, terms: &mut Vec<ExprId>) {
    let ty = b[place].ty;
    let value = match ty {
        Type::Value(_) => place,
        Type::Sampler(texture) => {
            let has_levels = !matches!(texture.dim, Dim::Rect | Dim::Buffer | Dim::Multisample);
            let operands = Vec::from_iter([place].into_iter().chain(has_levels.then(|| b.int(0))));
            b.builtin(Builtin::TextureSize, &operands)
        }
        // An index that isn't constant reaches every element, but only some targets have that for resources.
        Type::Array(_) if !b.types.contents(ty).opaque && b.types.block(ty).is_none() => {
            let own = b.copy(index);
            let element = b.index(place, own);
            return read(b, element, index, terms);
        }
        _ => {
            for position in 0..b.part_count(ty) {
                let part = part_of_copy(b, place, position);
                read(b, part, index, terms);
            }
            return;
        }
    };
    terms.push(b.convert(value, Type::FLOAT));
}
