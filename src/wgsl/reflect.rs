//! Puts the author's names, and the module's layouts, into a program's reflection.

use super::copy::Copy;
use super::entry::Entry;
use super::interface::Interface;
use super::layout;
use crate::Stage;
use crate::reflection::{BlockMember, Immediate, Reflection, Scalar, ValueType};
use naga::back::glsl::ReflectionInfo;
use naga::{AddressSpace, Binding, Handle, Module, ScalarKind, Type, TypeInner};
use std::collections::BTreeMap;

/// The most members listed for one block. An array of structures lists each element's.
const MAX_MEMBERS: usize = 4096;

struct Buffer {
    name: String,
    size: u32,
    members: Vec<BlockMember>,
}

/// What the author calls the things that naga named.
#[derive(Default)]
pub(crate) struct Names {
    /// By location.
    attributes: BTreeMap<u32, String>,
    /// By location and blend source.
    outputs: BTreeMap<(u32, u32), String>,
    /// By naga's name for the block.
    buffers: BTreeMap<String, Buffer>,
    immediates: Vec<Immediate>,
}

impl Names {
    pub(super) fn of(interface: &Interface) -> Self {
        let attributes =
            interface.inputs(Stage::Vertex).iter().filter_map(|p| p.location().zip(p.name.clone()));
        let outputs = interface.outputs(Stage::Fragment).iter().filter_map(|port| match port.binding {
            Binding::Location { location, blend_src, .. } => {
                Some(((location, blend_src.unwrap_or(0)), port.name.clone()?))
            }
            Binding::BuiltIn(_) => None,
        });
        Self { attributes: attributes.collect(), outputs: outputs.collect(), ..Self::default() }
    }

    pub(super) fn add_stage(&mut self, entry: &Entry, copy: &Copy, written: &ReflectionInfo) {
        let module = &*entry.module;
        for &(original, global) in &copy.buffers {
            let variable = &module.global_variables[original];
            if variable.space == AddressSpace::Immediate {
                // naga's own offsets ignore `@align` and `@size`. Words are laid out by the copy.
                let (module, ty) = match layout::agrees(module, variable.ty, variable.space) {
                    true => (module, variable.ty),
                    false => (&copy.module, copy.module.global_variables[global].ty),
                };
                let values = members(module, ty, "").into_iter().flat_map(|member| {
                    (0..member.array_len.unwrap_or(1))
                        .map(move |i| (member.ty, member.offset + i * member.array_stride))
                });
                let immediates = written.immediates_items.iter().zip(values);
                self.immediates.extend(immediates.map(|(item, (ty, offset))| Immediate {
                    uniform: item.access_path.clone(),
                    ty,
                    offset,
                }));
            } else if let Some(block) = written.uniforms.get(&global) {
                let name = variable.name.clone().unwrap_or_default();
                let mut size = module.types[variable.ty].inner.size(module.to_ctx());
                if variable.space == AddressSpace::Uniform {
                    size = size.next_multiple_of(16);
                }
                let members = members(module, variable.ty, &name);
                self.buffers.insert(block.clone(), Buffer { name, size, members });
            }
        }
    }

    /// Turns the reflection of naga's GLSL into that of the author's module.
    pub fn restore(mut self, reflection: &mut Reflection) {
        for immediate in &mut self.immediates {
            immediate.uniform = reflection.driver_name(&immediate.uniform).into_owned();
        }
        reflection.immediates.extend(self.immediates);

        // One name may be several things in WGSL. A lookup by name finds the first.
        let written = std::mem::take(&mut reflection.renames);
        let mut rename = |name: &mut String, author: String| {
            let ours = std::mem::replace(name, author);
            reflection
                .renames
                .entry(name.clone())
                .or_insert_with(|| written.get(&ours).cloned().unwrap_or(ours));
        };
        for attribute in &mut reflection.attributes {
            if let Some(author) = attribute.location.and_then(|at| self.attributes.remove(&at)) {
                rename(&mut attribute.name, author);
            }
        }
        for output in &mut reflection.outputs {
            if let Some(author) = self.outputs.remove(&(output.location, output.index)) {
                rename(&mut output.name, author);
            }
        }
        for block in &mut reflection.blocks {
            if let Some(Buffer { name, size, members }) = self.buffers.remove(&block.name) {
                rename(&mut block.name, name);
                (block.size, block.members) = (size, members);
            }
        }
        // Each stage has its own block for a buffer that both use.
        reflection.blocks.sort_by_key(|block| (block.kind as u8, block.binding));
        reflection.blocks.dedup();
    }
}

fn members(module: &Module, ty: Handle<Type>, name: &str) -> Vec<BlockMember> {
    let mut members = Vec::new();
    take_apart(module, ty, name.to_owned(), 0, &mut members);
    members
}

fn take_apart(module: &Module, ty: Handle<Type>, name: String, offset: u32, into: &mut Vec<BlockMember>) {
    let (element, array_len, array_stride) = match module.types[ty].inner {
        TypeInner::Array { base, size, stride } => {
            (base, Some(layout::length(module, size).unwrap_or(0)), stride)
        }
        _ => (ty, None, 0),
    };
    if let Some((ty, matrix_stride)) = value_type(&module.types[element].inner) {
        into.push(BlockMember { name, ty, array_len, offset, array_stride, matrix_stride, row_major: false });
    } else if let Some(count) = array_len {
        for index in 0..count.max(1) {
            if into.len() >= MAX_MEMBERS {
                break;
            }
            take_apart(module, element, format!("{name}[{index}]"), offset + index * array_stride, into);
        }
    } else if let TypeInner::Struct { members, .. } = &module.types[ty].inner {
        for (index, member) in members.iter().enumerate() {
            let own = member.name.clone().unwrap_or_else(|| format!("_{index}"));
            take_apart(module, member.ty, format!("{name}.{own}"), offset + member.offset, into);
        }
    }
}

/// The type, and the stride between its columns.
fn value_type(inner: &TypeInner) -> Option<(ValueType, u32)> {
    let (scalar, columns, rows, stride) = match *inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => (scalar, 1, 1, 0),
        TypeInner::Vector { size, scalar } => (scalar, 1, size.into(), 0),
        TypeInner::Matrix { columns, rows, scalar } => {
            (scalar, columns.into(), rows.into(), layout::vector_alignment(rows, scalar))
        }
        _ => return None,
    };
    let scalar = match (scalar.kind, scalar.width) {
        (ScalarKind::Float, 2) => Scalar::F16,
        (ScalarKind::Float, 8) => Scalar::F64,
        (ScalarKind::Float, _) => Scalar::F32,
        (ScalarKind::Sint, 2) => Scalar::I16,
        (ScalarKind::Sint, _) => Scalar::I32,
        (_, 2) => Scalar::U16,
        _ => Scalar::U32,
    };
    Some((ValueType { scalar, columns, rows }, stride))
}
