//! A linked program, and the lookups that take the author's names.

pub mod driver_log;
pub mod helpers;
pub mod link;
pub mod pending;

use self::helpers::Helpers;
use crate::reflection::{BlockKind, Scalar};
use crate::runtime::gl::uniform;
use crate::runtime::polyfill::buffers::blocks::Feed;
use crate::runtime::{DrawError, Shim};
use crate::{Feature, Plan, Reflection, Stage, Translation};
use glow::HasContext;

/// A linked GL program, with what the runtime must know to draw with it.
///
/// It may be used with the [`Shim`] of any context in its share group.
#[derive(Debug)]
pub struct Program {
    pub(crate) raw: glow::Program,
    pub(crate) translation: Translation,
    pub(crate) helpers: Helpers,
    pub(crate) texture_locations: crate::runtime::polyfill::textures::Locations,
    /// One for each of the plan's blocks.
    pub(crate) feeds: Vec<Feed>,
    /// The uniform of each of the reflection's immediates, where that is active.
    pub(crate) immediates: Vec<Option<glow::UniformLocation>>,
    /// The locations that its active attributes occupy.
    pub(crate) attribute_locations: Vec<u32>,
    pub(crate) has_feedback: bool,
    /// Whether it samples a cube map under WebGPU's conventions.
    pub(crate) has_seamless_cubes: bool,
    /// Whether its plan asks nothing of a draw.
    pub(crate) is_plain: bool,
    /// Whether it is plain, has a vertex shader, and can be put in use at any time.
    pub(crate) is_direct: bool,
}

impl Program {
    /// The GL program, for setting uniforms and anything else that glow does.
    pub fn raw(&self) -> glow::Program {
        self.raw
    }

    /// The GLSL that the driver compiled, with any warnings.
    pub fn translation(&self) -> &Translation {
        &self.translation
    }

    /// How each feature that the shaders use is provided.
    pub fn plan(&self) -> &Plan {
        &self.translation.plan
    }

    /// The program's interface.
    pub fn reflection(&self) -> &Reflection {
        &self.translation.reflection
    }

    /// How many texture units glfit's own samplers take. They are the context's highest.
    pub fn helper_texture_units(&self) -> u32 {
        self.helpers.samplers().count() as u32
    }

    pub(crate) fn has_stage(&self, stage: Stage) -> bool {
        self.translation.shaders.iter().any(|shader| shader.stage == stage)
    }

    /// Whether a stage after the vertex shader makes primitives of its own.
    pub(crate) fn makes_primitives(&self) -> bool {
        self.has_stage(Stage::Geometry) || self.has_stage(Stage::TessEvaluation)
    }

    /// Calls `find` with the driver's form of the author's `name`.
    fn look_up<T>(&self, name: &str, find: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        // glow panics on a null, and no name has one.
        if name.contains('\0') { None } else { find(&self.reflection().driver_name(name)) }
    }
}

/// Lookups by the author's names. Each gives `None` for what is absent or inactive.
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
        program.look_up(name, |name| unsafe { self.gl().get_attrib_location(program.raw, name) })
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
        for (immediate, location) in immediates.iter().zip(&program.immediates) {
            let Some(location) = location else { continue };
            let bits = offsets(immediate).map(|at| u32::from_ne_bytes(std::array::from_fn(|i| data[at + i])));
            // SAFETY: a shim's context is current, and the program is in use.
            unsafe { uniform::set(self.gl(), location, program.stored_type(immediate.ty), bits) };
        }
        Ok(())
    }
}
