//! Look-ups by the author's names, which the target may have forbidden.

use super::Shim;
use crate::reflection::{BlockKind, Scalar};
use crate::runtime::gl::uniform;
use crate::runtime::{DrawError, Program};
use crate::{Feature, Stage};
use glow::HasContext;

/// Look-ups by the author's names. Each gives `None` for what is absent or inactive.
impl Shim {
    /// As `glGetUniformLocation`.
    pub fn uniform_location(&self, program: &Program, name: &str) -> Option<glow::UniformLocation> {
        // SAFETY: a shim's context is current.
        program.look_up(name, |name| unsafe { self.gl().get_uniform_location(program.raw, name) })
    }

    /// The uniform to which the author gave `layout(location)`, or an element or member of it.
    pub fn uniform_at(&self, program: &Program, location: u32) -> Option<glow::UniformLocation> {
        program.reflection().uniforms.iter().find_map(|uniform| {
            match (location.checked_sub(uniform.location?)?, uniform.array_len) {
                (0, _) => self.uniform_location(program, &uniform.name),
                (index, Some(len)) if index < len => {
                    self.uniform_location(program, &format!("{}[{index}]", uniform.name))
                }
                _ => None,
            }
        })
    }

    /// As `glGetAttribLocation`.
    pub fn attribute_location(&self, program: &Program, name: &str) -> Option<u32> {
        // SAFETY: a shim's context is current.
        let find = |name: &str| unsafe { self.gl().get_attrib_location(program.raw, name) };
        program.split_attribute_location(name).or_else(|| program.look_up(name, find))
    }

    /// As `glGetUniformBlockIndex`, or `glGetProgramResourceIndex` for a storage block.
    pub fn block_index(&self, program: &Program, kind: BlockKind, name: &str) -> Option<u32> {
        // SAFETY: a shim's context is current, and it has the kind of block asked for.
        program.look_up(name, |name| unsafe {
            match kind {
                BlockKind::Uniform if self.driver.has(Feature::UniformBlocks) => {
                    self.gl().get_uniform_block_index(program.raw, name)
                }
                BlockKind::Storage if self.driver.has(Feature::StorageBuffers) => {
                    self.gl().get_shader_storage_block_index(program.raw, name)
                }
                _ => None,
            }
        })
    }

    /// Puts `program` in use, and has the subroutine uniform `uniform` of `stage` call `function`.
    ///
    /// Unlike that of `glUniformSubroutinesuiv`, the choice belongs to the program and lasts, as a uniform's value does.
    pub fn set_subroutine(
        &self,
        program: &Program,
        stage: Stage,
        uniform: &str,
        function: &str,
    ) -> Result<(), DrawError> {
        let all = program.reflection().subroutines_of(stage);
        let (uniform, element) = all
            .and_then(|all| all.uniform(uniform))
            .ok_or(DrawError::Invalid("the stage has no subroutine uniform of that name"))?;
        let index = all
            .and_then(|all| all.index(function))
            .filter(|index| uniform.compatible.contains(index))
            .ok_or(DrawError::Invalid(
                "the stage has no subroutine of that name and of the uniform's type",
            ))?;
        self.use_program(program);
        if let Some(selector) = self.uniform_location(program, &uniform.selector_of(element)) {
            program.known_uniforms().iter_mut().for_each(|uniforms| uniforms.forget());
            // SAFETY: a shim's context is current, and the program is in use.
            unsafe { self.gl().uniform_1_i32(Some(&selector), index as i32) };
        }
        Ok(())
    }

    /// Puts `program` in use and sets its `var<immediate>` from `data`, laid out as WGSL lays it out.
    pub fn set_immediates(&self, program: &Program, data: &[u8]) -> Result<(), DrawError> {
        let immediates = &program.reflection().immediates;
        // The offsets of an immediate's components. A column of three is aligned like one of four.
        let offsets = |immediate: &crate::reflection::Immediate| {
            let (start, ty) = (immediate.offset as usize, immediate.ty);
            let (rows, columns) = (usize::from(ty.rows), usize::from(ty.columns));
            (0..rows * columns).map(move |i| start + 4 * (i / rows * rows.next_power_of_two() + i % rows))
        };
        if !immediates.iter().all(|it| matches!(it.ty.scalar, Scalar::F32 | Scalar::I32 | Scalar::U32)) {
            return Err(DrawError::Invalid("immediate data must consist of 32-bit numbers"));
        }
        if immediates.iter().flat_map(offsets).any(|offset| offset + 4 > data.len()) {
            return Err(DrawError::Invalid("the data is shorter than the module's `var<immediate>`"));
        }
        self.use_program(program);
        program.known_uniforms().iter_mut().for_each(|uniforms| uniforms.forget());
        for (immediate, location) in immediates.iter().zip(&program.immediates) {
            let Some(location) = location else { continue };
            let bits = offsets(immediate).map(|at| u32::from_ne_bytes(std::array::from_fn(|i| data[at + i])));
            // SAFETY: a shim's context is current, and the program is in use.
            unsafe { uniform::set(self.gl(), location, program.stored_type(immediate.ty), bits) };
        }
        Ok(())
    }
}
