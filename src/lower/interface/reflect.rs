//! Records the program's interface under the author's names, before any pass rearranges it.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::reflection::{self, Attribute, BlockKind, BlockMember, Output, Uniform, UniformType};
use crate::{Feature, Polyfill, Rung, Stage};
use rustc_hash::FxHashSet;

/// The most uniforms, and members of one block, that are listed. No driver has room for more.
const MOST_LEAVES: usize = 1 << 16;
/// Past so many members of a storage block, only the first two structs of each array are listed.
const MOST_STORED: usize = 1 << 10;
/// The most members in all blocks, counting each of an array of blocks.
const MOST_MEMBERS: usize = 1 << 18;

/// A basic type or an array of one, somewhere inside a variable.
pub struct Leaf {
    /// As GL names it, such as `lights[1].colour`.
    pub path: String,
    pub ty: Type,
}

/// Takes a `ty` called `path` apart as GL does when it lists uniforms.
pub fn leaves(path: String, ty: Type, types: &Types, names: &Names, found: &mut Vec<Leaf>) {
    match ty {
        _ if found.len() > MOST_LEAVES => {}
        _ if path.len() > limits::PATH_BYTES => found.push(Leaf { path, ty }),
        Type::Struct(id) => {
            for member in &types[id].members {
                leaves(format!("{path}.{}", &names[member.name]), member.ty, types, names, found);
            }
        }
        Type::Array(id) if matches!(types[id].element, Type::Array(_) | Type::Struct(_)) => {
            for position in 0..types[id].length.unwrap_or(1).min(MOST_LEAVES as u32 + 1) {
                leaves(format!("{path}[{position}]"), types[id].element, types, names, found);
            }
        }
        _ => found.push(Leaf { path, ty }),
    }
}

/// GL's names for all the uniforms and block members in `variables`.
pub fn paths(b: &Builder, variables: &[VarId]) -> Vec<String> {
    let mut found = Vec::new();
    for variable in variables.iter().map(|id| &b[*id]) {
        let Some(block) = b.types.block(variable.ty).map(|id| &b.types[id]) else {
            leaves(b.names[variable.name].to_owned(), variable.ty, b.types, b.names, &mut found);
            continue;
        };
        let is_anonymous = variable.origin == Origin::AnonymousBlock;
        let prefix = if is_anonymous { String::new() } else { format!("{}.", &b.names[block.name]) };
        for member in &block.members {
            leaves(format!("{prefix}{}", &b.names[member.name]), member.ty, b.types, b.names, &mut found);
        }
    }
    found.into_iter().map(|leaf| leaf.path).collect()
}

fn length(ty: Type, types: &Types) -> Option<u32> {
    types.as_array(ty).map(|array| array.length.unwrap_or(0))
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let Program { names, types, shaders, .. } = &*program;
    // The tree has no subroutines, so a translation takes the polyfill even where the driver has them.
    for (subroutines, span) in shaders.iter().filter_map(|shader| shader.subroutines.as_ref()) {
        if !cx.caps.allows(Polyfill::SelectorUniforms) {
            let note = "a translation always needs the polyfill `selector-uniforms`, which is hidden";
            return Err(cx.missing(Feature::Subroutines, *span).note(note));
        }
        cx.plan.rungs.insert(Feature::Subroutines, Rung::Polyfill(Polyfill::SelectorUniforms));
        cx.reflection.subroutines.push(subroutines.clone());
    }
    let reflection = &mut cx.reflection;
    let (mut seen, mut members) = (FxHashSet::default(), 0);
    for shader in shaders {
        for variable in shader
            .globals
            .iter()
            .map(|id| &shader[*id])
            .filter(|it| it.builtin().is_none() && it.origin != Origin::Helper)
        {
            let (name, layout) = (|| names[variable.name].to_owned(), &variable.qualifiers.layout);
            let (location, array_len) = (layout.get(Key::Location), length(variable.ty, types));
            match (variable.storage, shader.stage, types.base(variable.ty)) {
                (Storage::In, Stage::Vertex, Type::Value(ty)) => {
                    reflection.attributes.push(Attribute { name: name(), ty, array_len, location })
                }
                (Storage::Out | Storage::InOut, Stage::Fragment, Type::Value(ty)) => {
                    let (location, index) = (location.unwrap_or(0), layout.get(Key::Index).unwrap_or(0));
                    reflection.outputs.push(Output { name: name(), ty, array_len, location, index });
                }
                (Storage::Uniform | Storage::Buffer, ..) => match types.block(variable.ty) {
                    Some(id) if seen.insert((types[id].name, Some(variable.storage))) => {
                        let block = block(variable, id, types, names)?;
                        members += block.members.len() * block.array_len.unwrap_or(1) as usize;
                        if members > MOST_MEMBERS {
                            return Err(Problem::limit(
                                variable.span,
                                "the number of members in all blocks",
                                MOST_MEMBERS,
                            ));
                        }
                        reflection.blocks.push(block);
                    }
                    None if seen.insert((variable.name, None)) => {
                        uniforms(variable, types, names, &mut reflection.uniforms)?
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        if shader.stage == Stage::Compute {
            let keys = [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ];
            reflection.work_group_size = Some(keys.map(|key| shader.input_layout.get(key).unwrap_or(1)));
        }
    }
    check_locations(&reflection.uniforms)
}

fn uniforms(variable: &Variable, types: &Types, names: &Names, list: &mut Vec<Uniform>) -> Lowered {
    let mut found = Vec::new();
    leaves(names[variable.name].to_owned(), variable.ty, types, names, &mut found);
    if list.len() + found.len() > MOST_LEAVES {
        return Err(Problem::limit(variable.span, "the number of uniforms", MOST_LEAVES));
    }
    let layout = &variable.qualifiers.layout;
    let mut before = 0;
    for Leaf { path, ty } in found {
        check_path(&path, variable)?;
        let base = types.base(ty);
        list.push(Uniform {
            name: path,
            ty: base.value().map_or_else(|| UniformType::Opaque(base.keyword()), UniformType::Value),
            array_len: length(ty, types),
            offset: layout.get(Key::Offset).map(|first| first + 4 * before),
            location: layout.get(Key::Location).map(|first| first + before),
            binding: layout
                .get(Key::Binding)
                .map(|first| if base == Type::AtomicCounter { first } else { first + before }),
        });
        before += length(ty, types).unwrap_or(1);
    }
    Ok(())
}

fn check_path(path: &str, variable: &Variable) -> Lowered {
    match path.len() {
        ..=limits::PATH_BYTES => Ok(()),
        _ => Err(Problem::limit(variable.span, "the length of a member's full name", limits::NAME_BYTES)),
    }
}

/// Refuses two uniforms at one location, which the driver can't do where it never sees locations.
fn check_locations(uniforms: &[Uniform]) -> Lowered {
    let mut placed: Vec<_> =
        uniforms.iter().filter_map(|uniform| Some((uniform.location?, uniform))).collect();
    placed.sort_by_key(|entry| entry.0);
    match placed.windows(2).find(|pair| pair[0].0 + pair[0].1.array_len.unwrap_or(1) > pair[1].0) {
        Some([(_, first), (location, second)]) => {
            let message = format!("`{}` and `{}` both have location {location}", first.name, second.name);
            Err(Problem::error(crate::DiagnosticKind::Link, Span::NONE, message))
        }
        _ => Ok(()),
    }
}

pub fn block(
    variable: &Variable,
    id: StructId,
    types: &Types,
    names: &Names,
) -> Result<reflection::Block, Problem> {
    let layout = &variable.qualifiers.layout;
    let places = BlockLayout::of(id, layout, types)?;
    let name = names[types[id].name].to_owned();
    let prefix = if variable.origin == Origin::AnonymousBlock { String::new() } else { format!("{name}.") };
    let most = if variable.storage == Storage::Uniform { MOST_LEAVES } else { MOST_STORED };
    let mut walk = Members { types, names, most, found: Vec::new() };
    for (member, offset) in types[id].members.iter().zip(places.offsets) {
        let path = [&prefix, &names[member.name]].concat();
        let (first, packing) = (walk.found.len(), Packing::of_member(layout, member));
        walk.add(path, member.ty, offset, packing);
        if let Some(array) = types.as_array(member.ty)
            && variable.storage == Storage::Buffer
            && array.element.value().is_none()
        {
            let array = (array.length.unwrap_or(0), packing.extent(member.ty, types).stride);
            walk.found[first..].iter_mut().for_each(|it| it.top_level_array = Some(array));
        }
    }
    walk.found.last().map_or(Ok(()), |last| check_path(&last.name, variable))?;
    let levels = std::iter::successors(types.as_array(variable.ty), |array| types.as_array(array.element));
    let dimensions: Vec<_> = levels.map(|array| array.length.unwrap_or(1)).collect();
    Ok(reflection::Block {
        name,
        kind: if variable.storage == Storage::Uniform { BlockKind::Uniform } else { BlockKind::Storage },
        binding: layout.get(Key::Binding),
        array_len: dimensions.iter().copied().reduce(u32::saturating_mul),
        dimensions,
        size: places.size,
        members: walk.found,
    })
}

struct Members<'m> {
    types: &'m Types,
    names: &'m Names,
    /// The number of members past which arrays are cut short.
    most: usize,
    found: Vec<BlockMember>,
}

impl Members<'_> {
    fn add(&mut self, path: String, ty: Type, offset: u32, packing: Packing) {
        let types = self.types;
        match (ty, types.as_array(ty).map_or(ty, |array| array.element)) {
            // The caller refuses either.
            _ if self.found.len() > MOST_MEMBERS => {}
            _ if self.found.last().is_some_and(|last| last.name.len() > limits::NAME_BYTES) => {}
            (_, element @ Type::Value(value)) => self.found.push(BlockMember {
                name: path,
                ty: value,
                array_len: length(ty, types),
                offset,
                array_stride: if ty.is_array() { packing.extent(ty, types).stride } else { 0 },
                matrix_stride: packing.extent(element, types).stride,
                row_major: packing.row_major && element.is_matrix(),
                top_level_array: None,
            }),
            (Type::Array(id), element) => {
                let stride = packing.extent(ty, types).stride;
                // A storage buffer may hold more structs than are worth listing; the first say it all.
                for position in 0..types[id].length.unwrap_or(1) {
                    if position > 1 && self.found.len() >= self.most {
                        break;
                    }
                    self.add(format!("{path}[{position}]"), element, offset + position * stride, packing);
                }
            }
            _ => {
                let members = types.members(ty);
                for (member, inner) in members.iter().zip(packing.structure(members, types).0) {
                    self.add(
                        [&path, ".", &self.names[member.name]].concat(),
                        member.ty,
                        offset + inner,
                        packing,
                    );
                }
            }
        }
    }
}
