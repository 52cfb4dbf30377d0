//! Uniforms by the author's names, in blocks or outside them, and WGSL's immediates.

use super::door::Program;
use super::{Done, Runner, fail};
use crate::reflection::{Block, BlockKind, BlockMember, Scalar, Slot, UniformType, ValueType};
use crate::runtime::gl::uniform;
use crate::suite::format::command::{Binding, BufferKind};
use crate::suite::format::values::{Values, size_of};
use std::collections::BTreeMap;

/// The most immediate data that a test may write, in bytes.
const IMMEDIATE_LIMIT: usize = 4096;

#[derive(Default)]
pub struct Uniforms {
    /// The element of an array of blocks that `uniform` writes to.
    pub block_index: u32,
    /// The binding point of each uniform block, or of its first element.
    block_bindings: BTreeMap<String, u32>,
    pub immediates: Vec<u8>,
}

impl Runner<'_> {
    pub(super) fn set_uniform(&mut self, ty: ValueType, name: &str, values: &Values) -> Done {
        let program = self.program()?;
        let reflection = program.reflection();
        let (base, index) = split_index(name);
        let blocks = reflection.blocks.iter().filter(|block| block.kind == BlockKind::Uniform);
        let members = blocks.flat_map(|block| block.members.iter().map(move |member| (block, member)));
        // In Vulkan's model a member always has its block's name before it, which the shader may not have written.
        let mut short = members.clone().filter(|(block, member)| {
            !reflection.resources.is_empty()
                && member.name.strip_prefix(&block.name).and_then(|it| it.strip_prefix('.')) == Some(base)
        });
        let only_short = short.next().filter(|_| short.next().is_none());
        if let Some((block, member)) = members.clone().find(|(_, it)| it.name == base).or(only_short) {
            return self.write_member(block, member, index, ty, values);
        }
        if size_of(ty.scalar) == 8 {
            let bytes = Values { scalar: ty.scalar, numbers: values.numbers.clone() }.bytes();
            let bits = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes));
            let located = name.parse().ok().and_then(|location| name_at(reflection, location));
            if let Some(done) = program.set_wide(located.as_deref().unwrap_or(name), ty.scalar, &bits) {
                return done;
            }
        } else if ty.columns != ty.rows
            && reflection.uniform(name).is_some_and(|(uniform, _)| uniform.ty == UniformType::Value(ty))
        {
            let values: Vec<f32> = values.numbers.iter().map(|number| number.to_f64() as f32).collect();
            if let Some(done) = program.set_matrices(name, &values) {
                return done;
            }
        }
        let (location, is_declared) = match name.parse::<u32>() {
            Ok(location) => {
                let covers =
                    |first: u32, len: Option<u32>| (first..first + len.unwrap_or(1)).contains(&location);
                let declared = reflection
                    .uniforms
                    .iter()
                    .any(|u| u.location.is_some_and(|first| covers(first, u.array_len)));
                (program.uniform_at(location), declared)
            }
            Err(_) => {
                let declared =
                    reflection.uniforms.iter().any(|u| u.name == base && index < u.array_len.unwrap_or(1));
                (program.uniform_location(name), declared)
            }
        };
        match location {
            Some(location) => self.upload_uniform(&location, ty, values),
            // The driver may find it inactive.
            None if is_declared => Ok(()),
            None => fail(format!("the program has no uniform `{name}`")),
        }
    }

    /// Calls the `glUniform*v` for `ty`, on the program in use.
    pub(super) fn upload_uniform(
        &self,
        location: &glow::UniformLocation,
        ty: ValueType,
        values: &Values,
    ) -> Done {
        let scalar = match ty.scalar {
            Scalar::F16 | Scalar::F32 => Scalar::F32,
            Scalar::Bool | Scalar::I8 | Scalar::I16 | Scalar::I32 => Scalar::I32,
            Scalar::U8 | Scalar::U16 | Scalar::U32 => Scalar::U32,
            wide => wide,
        };
        match scalar {
            Scalar::U32 => self.need(crate::Feature::Integers)?,
            // The wrapped loader has these calls on any context.
            Scalar::F64 | Scalar::I64 | Scalar::U64 if self.door.wraps() => {}
            Scalar::F64 => self.need(crate::Feature::Doubles)?,
            Scalar::I64 | Scalar::U64 => self.need(crate::Feature::Int64)?,
            _ if ty.columns > 1 && ty.columns != ty.rows => self.need(crate::Feature::NonSquareMatrices)?,
            _ => {}
        }
        let bytes = Values { scalar, numbers: values.numbers.clone() }.bytes();
        // SAFETY: the context is current with the program in use, and has the type as checked.
        unsafe {
            if size_of(scalar) == 8 {
                let words = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes));
                self.upload_wide(location, ty, &words);
            } else {
                uniform::set(
                    self.gl,
                    location,
                    ty,
                    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes),
                );
            }
        }
        Ok(())
    }

    fn write_member(
        &mut self,
        block: &Block,
        member: &BlockMember,
        index: u32,
        ty: ValueType,
        values: &Values,
    ) -> Done {
        if (ty.columns, ty.rows) != (member.ty.columns, member.ty.rows) {
            return fail(format!("`{}` has another type in the shader", member.name));
        }
        let element = if block.array_len.is_some() { self.uniforms.block_index } else { 0 };
        if index >= member.array_len.unwrap_or(1) || element >= block.array_len.unwrap_or(1) {
            return fail(format!("the index is beyond the end of `{}` or of its block", member.name));
        }
        // A module's buffer is one that a `ubo` command has made, or else one of zeros.
        let (program, slot) =
            (self.program()?, block.binding.map(|first| Slot::UniformBuffer(first + element)));
        let resource = program.reflection().resources.iter().find(|it| it.slots.first() == slot.as_ref());
        let binding = resource.map_or_else(
            || Binding::Unit(self.uniforms.block_bindings[&block.name] + element),
            Binding::from,
        );
        if self.buffer_len(BufferKind::Uniform, binding).is_none() {
            self.put_buffer(BufferKind::Uniform, binding, vec![0; block.size as usize])?;
        }
        let (scalar, rows) = (member.ty.scalar, usize::from(ty.rows));
        for (i, number) in values.numbers.iter().enumerate() {
            let (major, minor) =
                if member.row_major && ty.columns > 1 { (i % rows, i / rows) } else { (i / rows, i % rows) };
            let within = major as u32 * member.matrix_stride + (minor * size_of(scalar)) as u32;
            let mut bytes = Vec::new();
            number.write(scalar, &mut bytes);
            let offset = member.offset + index * member.array_stride + within;
            self.write_buffer(BufferKind::Uniform, binding, offset, &bytes)?;
        }
        Ok(())
    }

    /// The type and the length of the uniform `name`, and its record if it is in a block.
    fn describe_uniform(&self, name: &str) -> Done<(UniformType, Option<u32>, Option<BlockMember>)> {
        let (program, name) = (self.program()?, name.strip_suffix("[0]").unwrap_or(name));
        let blocks = program.reflection().blocks.iter().filter(|block| block.kind == BlockKind::Uniform);
        let member = blocks.flat_map(|block| &block.members).find(|it| it.name == name);
        match (member, program.reflection().uniform(name)) {
            (Some(it), _) => Ok((UniformType::Value(it.ty), it.array_len, Some(it.clone()))),
            (_, Some((it, _))) => Ok((it.ty.clone(), it.array_len, None)),
            _ => fail(format!("the program has no uniform `{name}`")),
        }
    }

    pub(super) fn verify_uniform_type(&self, name: &str, expected: ValueType) -> Done {
        match self.describe_uniform(name)?.0 == UniformType::Value(expected) {
            true => Ok(()),
            false => fail(format!("`{name}` has another type in the shader")),
        }
    }

    pub(super) fn verify_uniform(&self, name: &str, parameter: u32, expected: i64) -> Done {
        let (_, array_len, member) = self.describe_uniform(name)?;
        let found = match (parameter, member) {
            (glow::UNIFORM_SIZE, _) => array_len.unwrap_or(1).into(),
            (glow::UNIFORM_IS_ROW_MAJOR, member) => member.is_some_and(|it| it.row_major).into(),
            (_, None) => -1,
            (glow::UNIFORM_OFFSET, Some(it)) => it.offset.into(),
            (glow::UNIFORM_ARRAY_STRIDE, Some(it)) => it.array_stride.into(),
            (_, Some(it)) => i64::from(it.matrix_stride),
        };
        if found == expected { Ok(()) } else { fail(format!("expected {expected}, found {found}")) }
    }

    /// Gives each uniform block of a GLSL program a binding point, and a buffer of zeros there.
    pub(super) fn give_blocks_buffers(&mut self, program: &Program) -> Done {
        if self.is_webgpu() {
            return Ok(());
        }
        let blocks = program.reflection().blocks.iter().filter(|block| block.kind == BlockKind::Uniform);
        let len = |block: &Block| block.array_len.unwrap_or(1);
        let mut free =
            blocks.clone().filter_map(|block| Some(block.binding? + len(block))).max().unwrap_or(0);
        for block in blocks {
            let first = block.binding.unwrap_or(free);
            if block.binding.is_none() {
                free += len(block);
                for (name, binding) in block.element_names().zip(first..) {
                    program.set_block_binding(&name, binding);
                }
            }
            self.uniforms.block_bindings.insert(block.name.clone(), first);
            for binding in first..first + len(block) {
                self.ensure_uniform_buffer(binding, block.size)?;
            }
        }
        Ok(())
    }

    pub(super) fn write_immediates(&mut self, offset: u32, values: &Values) -> Done {
        let (start, bytes) = (offset as usize, values.bytes());
        self.uniforms.immediates.resize(IMMEDIATE_LIMIT, 0);
        match self.uniforms.immediates.get_mut(start..start + bytes.len()) {
            Some(place) => place.copy_from_slice(&bytes),
            None => return fail(format!("immediate data ends at {IMMEDIATE_LIMIT} bytes")),
        }
        Ok(())
    }
}

/// The name of the uniform, or of the element, to which the author gave `location`.
fn name_at(reflection: &crate::Reflection, location: u32) -> Option<String> {
    reflection.uniforms.iter().find_map(|it| match (location.checked_sub(it.location?)?, it.array_len) {
        (0, _) => Some(it.name.clone()),
        (index, len) => (index < len?).then(|| format!("{}[{index}]", it.name)),
    })
}

/// `("a.b", 2)` for `a.b[2]`, and index 0 for a name that doesn't end with one.
fn split_index(name: &str) -> (&str, u32) {
    let split = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
    split.and_then(|(base, index)| Some((base, index.parse().ok()?))).unwrap_or((name, 0))
}
