//! Takes apart the inputs and outputs whose type the target can't pass: interface blocks,
//! structs, nested arrays, and arrays of attributes.
//!
//! The variable becomes an ordinary global, so the code that uses it is untouched. Its parts are
//! copied in when `main` starts, or out when it ends. Both stages derive the same names for them.

use super::settle_qualifiers::location_name;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    // Every target with other stages has blocks and structs.
    if !matches!(b.stage, Stage::Vertex | Stage::Fragment) {
        return Ok(());
    }
    let (stage, glsl) = (b.stage, cx.caps.glsl());
    let is_direct = cx.stages.iter().all(|stage| matches!(stage, Stage::Vertex | Stage::Fragment));
    let (mut loads, mut stores) = (Block::new(), Block::new());
    for id in b.globals_where(|v| {
        matches!(v.storage, Storage::In | Storage::Out) && v.builtin().is_none() && v.ty.value().is_none()
    }) {
        let (ty, span, block) = (b[id].ty, b[id].span, b.types.block(b[id].ty));
        let members = b.types.members(b.types.base(ty)).iter().map(|member| &member.qualifiers);
        let has = |key| members.clone().chain([&b[id].qualifiers]).any(|it| it.layout.has(key));
        // Its other end is translated separately, and the target can't state where they meet.
        let is_named_by_location = b[id].is_varying(stage)
            && has(Key::Location)
            && !has(Key::Component)
            && !cx.caps.has(Feature::VaryingLocations);
        let is_captured = || {
            let mut captured = cx.options.feedback_varyings.iter().map(|it| cx.reflection.output_name(it));
            captured.any(|it| it.split('[').next() == Some(&b.names[b[id].name]))
        };
        let must_flatten = match block {
            _ if !b[id].is_varying(stage) => {
                let is_nested = b.types.contents(ty).depth > 1 && !cx.caps.has(Feature::ArraysOfArrays);
                stage == Stage::Vertex && (is_nested || !glsl.at_least(150, u16::MAX))
            }
            _ if !is_direct => false,
            // Each stage sizes it by its own indices, which linking can't reconcile here.
            None if cx.is_partial() && &b.names[b[id].name] == "gl_TexCoord" => true,
            // ANGLE captures no array, nor an element of one.
            None if cx.caps.version().api == crate::caps::Api::WebGl && ty.is_array() && is_captured() => {
                true
            }
            Some(_) if !cx.caps.has(Feature::IoBlocks) => cx.choose(Feature::IoBlocks, span).map(|_| true)?,
            Some(_) if is_named_by_location => true,
            Some(_) => {
                glsl.es
                    && b.types
                        .members(b.types.base(ty))
                        .iter()
                        .any(|member| b.types.contents(member.ty).depth > 1)
            }
            None if b.types.contents(ty).depth > 1 => {
                glsl.es || !glsl.at_least(150, 300) || !cx.caps.has(Feature::ArraysOfArrays)
            }
            None => !ty.is_array() && !glsl.at_least(150, 300),
        };
        if !must_flatten {
            continue;
        }
        let original = b[id].clone();
        let name = b.names[block.map_or(original.name, |block| b.types[block].name)].to_owned();
        let mut flattener = Flattener {
            original: &original,
            location: original.qualifiers.layout.get(Key::Location),
            is_named_by_location,
            copies: Block::new(),
        };
        b.span = span;
        b.make_private(id);
        let place = b.var(id);
        flattener.flatten(b, cx, place, original.ty, &name, &original.qualifiers)?;
        if original.storage == Storage::In { &mut loads } else { &mut stores }.extend(flattener.copies);
    }
    b.prepend_to_main(loads);
    b.append_to_main(stores);
    Ok(())
}

struct Flattener<'f> {
    original: &'f Variable,
    /// That of the next part, if the variable has one.
    location: Option<u32>,
    is_named_by_location: bool,
    copies: Block,
}

impl Flattener<'_> {
    /// `place` is the part called `path` of the global, and `ty` its type in the original.
    fn flatten(
        &mut self,
        b: &mut Builder,
        cx: &mut Lowering,
        place: ExprId,
        ty: Type,
        path: &str,
        qualifiers: &Qualifiers,
    ) -> Lowered {
        const MOST_PARTS: usize = 1024;
        if self.copies.len() > MOST_PARTS {
            return Err(Problem::limit(
                self.original.span,
                "the number of vectors in this input or output",
                MOST_PARTS,
            ));
        }
        if ty.value().is_some() {
            self.leaf(b, cx, place, path, qualifiers);
            return Ok(());
        }
        for position in 0..b.part_count(ty) {
            let whole = b.copy(place);
            let part = b.part(whole, position);
            match b.types.members(ty).get(position as usize).cloned() {
                None => self.flatten(
                    b,
                    cx,
                    part,
                    b.types.as_array(ty).expect("it has parts").element,
                    &format!("{path}[{position}]"),
                    qualifiers,
                )?,
                Some(mut member) => {
                    member.qualifiers.flags |= qualifiers.flags;
                    self.location = member.qualifiers.layout.get(Key::Location).or(self.location);
                    self.flatten(
                        b,
                        cx,
                        part,
                        member.ty,
                        &format!("{path}.{}", &b.names[member.name]),
                        &member.qualifiers,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn leaf(
        &mut self,
        b: &mut Builder,
        cx: &mut Lowering,
        place: ExprId,
        path: &str,
        qualifiers: &Qualifiers,
    ) {
        let words: Vec<_> = path.split(['.', '[', ']', '_']).filter(|word| !word.is_empty()).collect();
        let name = match self.location.filter(|_| self.is_named_by_location) {
            Some(location) => location_name(b, cx, self.original.storage, location),
            None => cx.shared_name_for(b.names, path, &format!("glfit_{}", words.join("_"))),
        };
        let mut variable = Variable::new(name, b[place].ty, self.original.storage, b.span);
        variable.qualifiers = Qualifiers { layout: Layout::default(), ..qualifiers.clone() };
        let is_attribute = !self.original.is_varying(b.stage);
        if let Some(location) = &mut self.location {
            if is_attribute || cx.caps.has(Feature::VaryingLocations) {
                variable.qualifiers.layout.set(Key::Location, *location);
            }
            *location += variable.ty.value().map_or(1, |value| u32::from(value.columns));
        }
        if b.stage == Stage::Vertex {
            let is_anonymous = self.original.origin == Origin::AnonymousBlock;
            let own = path.split_once('.').filter(|_| is_anonymous).map_or(path, |(_, member)| member);
            for known_as in
                [Some(own), own.strip_suffix("[0]").filter(|_| is_attribute)].into_iter().flatten()
            {
                cx.reflection.renames.insert(known_as.to_owned(), b.names[name].to_owned());
            }
        }
        let id = b.add_global(variable);
        let part = b.var(id);
        let copy =
            if self.original.storage == Storage::In { b.assign(place, part) } else { b.assign(part, place) };
        self.copies.push(Stmt::Expr(copy));
    }
}
