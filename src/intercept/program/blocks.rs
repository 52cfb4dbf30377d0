//! Answers for the blocks that polyfills supply, and their members. The driver may lack the very calls that ask.

use super::interface::{self, ResourceId};
use super::parameters::{OF_BLOCKS, OF_COUNTER_BUFFERS, OF_UNIFORMS, REFERENCES};
use super::{described, in_use, resources};
use crate::intercept::context::records::{Linked, Polyfilled, Resource};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{TextOut, length_of};
use crate::intercept::entry::raw;
use crate::plan::Helper;
use crate::reflection::BlockKind;
use crate::{Program, Stage};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// A list of a program's resources that glfit answers for.
pub struct List<'a> {
    cx: &'a Context,
    program: u32,
    interface: u32,
    kind: BlockKind,
    /// Whether glfit answers for the resources that the driver knows, too.
    is_whole: bool,
    linked: Option<Arc<Linked>>,
    resources: Arc<[Resource]>,
}

impl<'a> List<'a> {
    /// The list `interface` of `program`, unless the driver can answer for it. For a name that is no program's, the
    /// driver raises the error and the list is empty.
    pub fn of(cx: &'a Context, program: u32, interface: u32) -> Option<Self> {
        if (glow::VERTEX_SUBROUTINE..=glow::COMPUTE_SUBROUTINE_UNIFORM).contains(&interface)
            && !cx.advertised.is_es_31
        {
            return None;
        }
        let linked = interface::translated(cx, program);
        let own = linked.as_ref().and_then(|it| it.translation());
        let has_words = own.is_some_and(|it| resources::has_word_blocks(it, interface));
        let is_whole = has_words || described::is_whole(cx, own);
        let kind = resources::kind_of(interface).or(is_whole.then_some(BlockKind::Uniform))?;
        let resources = match own {
            _ if !resources::has_names(interface) && interface != glow::ATOMIC_COUNTER_BUFFER => {
                cx.advertised.is_es_31.then(|| cx.raise(Invalid::Enum))?;
                Arc::default()
            }
            Some(_) if has_words || is_whole && cx.advertised.is_es_31 => {
                interface::list(cx, program, interface)?
            }
            // The driver can still describe the rest of a program whose counters alone are glfit's.
            Some(own)
                if is_whole
                    && (own.plan().held_stage.is_some()
                        || matches!(interface, glow::UNIFORM | glow::ATOMIC_COUNTER_BUFFER)) =>
            {
                interface::list(cx, program, interface)?
            }
            Some(own) => interface::polyfilled_kind(cx, own, interface)
                .and_then(|_| interface::list(cx, program, interface))?,
            None if !is_whole && (!cx.supplies_buffers(kind) || cx.probed.has(kind.features().0)) => {
                return None;
            }
            None => {
                let drivers = in_use::for_driver(cx, program);
                let has_any = raw::program_parameter(drivers, glow::LINK_STATUS) != 0
                    && (interface == glow::UNIFORM || is_whole && interface == glow::UNIFORM_BLOCK);
                let names = if has_any { resources::driver_names(drivers, interface) } else { Vec::new() };
                let resource =
                    |(name, index)| Resource { name, index: Some(index), shape: None, polyfilled: None };
                names.into_iter().zip(0..).map(resource).collect()
            }
        };
        Some(Self { cx, program, interface, kind, is_whole, linked, resources })
    }

    /// The same, if the resource at `index` is one that the driver doesn't have.
    pub fn with_polyfilled(cx: &'a Context, program: u32, interface: u32, index: u32) -> Option<Self> {
        let is_own =
            |it: &Self| !it.is_drivers(index) && (interface != glow::UNIFORM || it.get(index).is_ok());
        Self::of(cx, program, interface).filter(is_own)
    }

    /// The same, or the list if it is glfit's to describe whole.
    pub fn for_resource(cx: &'a Context, program: u32, interface: u32, index: u32) -> Option<Self> {
        Self::of(cx, program, interface)
            .filter(|it| it.is_whole)
            .or_else(|| Self::with_polyfilled(cx, program, interface, index))
    }

    /// Whether there is a resource at `index` that the driver has.
    pub fn is_drivers(&self, index: u32) -> bool {
        self.get(index).is_ok_and(|it| it.index.is_some())
    }

    /// Gives the value of a query, or else raises its error.
    pub fn settle<T>(&self, result: Result<T, Invalid>) -> Option<T> {
        result
            .inspect_err(|error| {
                if raw::glIsProgram(self.program) != 0 {
                    self.cx.raise(*error)
                }
            })
            .ok()
    }

    fn get(&self, index: u32) -> Result<&Resource, Invalid> {
        self.resources.get(index as usize).ok_or(Invalid::Value)
    }

    fn translation(&self) -> Option<&Program> {
        self.linked.as_ref()?.translation()
    }

    /// The program's blocks of this kind, and their members.
    fn blocks_and_members(&self) -> [Arc<[Resource]>; 2] {
        let lists = match self.kind {
            BlockKind::Uniform => [glow::UNIFORM_BLOCK, glow::UNIFORM],
            BlockKind::Storage => [glow::SHADER_STORAGE_BLOCK, glow::BUFFER_VARIABLE],
        };
        lists.map(|list| interface::list(self.cx, self.program, list).unwrap_or_default())
    }

    /// `glGetProgramInterfaceiv`.
    pub fn parameter(&self, name: u32) -> Result<i32, Invalid> {
        let variables = |index| self.property(index as u32, glow::NUM_ACTIVE_VARIABLES).map_or(0, |it| it[0]);
        match name {
            glow::ACTIVE_RESOURCES => Ok(self.resources.len() as i32),
            glow::MAX_NAME_LENGTH if self.interface == glow::ATOMIC_COUNTER_BUFFER => Err(Invalid::Operation),
            glow::MAX_NAME_LENGTH => {
                Ok(self.resources.iter().map(|it| length_of(&it.name)).max().unwrap_or(0))
            }
            glow::MAX_NUM_ACTIVE_VARIABLES
                if matches!(
                    self.interface,
                    glow::UNIFORM_BLOCK | glow::SHADER_STORAGE_BLOCK | glow::ATOMIC_COUNTER_BUFFER
                ) =>
            {
                Ok((0..self.resources.len()).map(variables).max().unwrap_or(0))
            }
            glow::MAX_NUM_ACTIVE_VARIABLES | glow::MAX_NUM_COMPATIBLE_SUBROUTINES => Err(Invalid::Operation),
            _ => Err(Invalid::Enum),
        }
    }

    /// `glGetProgramResourceIndex`.
    pub fn index(&self, name: &str) -> u32 {
        let has_name = |it: &Resource| it.name == name || it.name.strip_suffix("[0]") == Some(name);
        self.resources.iter().position(has_name).map_or(glow::INVALID_INDEX, |index| index as u32)
    }

    /// `glGetProgramResourceName`.
    pub fn name(&self, index: u32, to: TextOut) {
        if let Some(resource) = self.settle(self.get(index)) {
            to.answer(Some(&resource.name), || self.cx.raise(Invalid::Value));
        }
    }

    /// `glUniformBlockBinding` or `glShaderStorageBlockBinding`, on a context with so many binding `points`.
    pub fn rebind(&self, index: u32, point: u32, points: u32) -> Result<(), Invalid> {
        let (Some(Polyfilled::Block { feed, binding, .. }), true) =
            (&self.get(index)?.polyfilled, point < points)
        else {
            return Err(Invalid::Value);
        };
        binding.store(point, Relaxed);
        feed.zip(self.translation())
            .inspect(|(feed, program)| program.feeds[*feed].binding.store(point, Relaxed));
        Ok(())
    }

    /// `glGetActiveUniformsiv` or `glGetActiveUniformBlockiv`.
    pub fn parameters(&self, indices: &[u32], name: u32) -> Result<Vec<i32>, Invalid> {
        let references = REFERENCES.map(|(_, property, parameter)| (parameter, property));
        let mut rows = match self.interface {
            glow::UNIFORM => OF_UNIFORMS.iter().chain(&[]),
            glow::ATOMIC_COUNTER_BUFFER => OF_COUNTER_BUFFERS.iter().chain(&[]),
            _ => OF_BLOCKS.iter().chain(&references[..]),
        };
        let property = rows.find(|row| row.0 == name).ok_or(Invalid::Enum)?.1;
        Ok(indices
            .iter()
            .map(|index| self.property(*index, property))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    /// `glGetProgramResourceiv`.
    pub fn properties(&self, index: u32, properties: &[u32]) -> Result<Vec<i32>, Invalid> {
        let values = properties.iter().map(|property| self.property(index, *property));
        if properties.is_empty() {
            Err(Invalid::Value)
        } else {
            Ok(values.collect::<Result<Vec<_>, _>>()?.concat())
        }
    }

    fn property(&self, index: u32, property: u32) -> Result<Vec<i32>, Invalid> {
        use Polyfilled::{Block, Counter, CounterBuffer, Member, Variable};
        use glow::*;
        let (resource, is_uniform) = (self.get(index)?, self.interface == UNIFORM);
        let stage = REFERENCES.iter().find(|row| row.1 == property).map(|row| row.0);
        let value = match (property, &resource.polyfilled, stage) {
            (BUFFER_BINDING, Some(CounterBuffer { binding, .. }), _) => *binding as i32,
            (BUFFER_DATA_SIZE, Some(CounterBuffer { size, .. }), _) => *size as i32,
            (NUM_ACTIVE_VARIABLES | ACTIVE_VARIABLES, Some(CounterBuffer { .. }), _) => {
                let is_own = |it: &Resource| matches!(it.polyfilled, Some(Counter { buffer, .. }) if buffer == index as usize);
                let uniforms = interface::list(self.cx, self.program, UNIFORM).unwrap_or_default();
                let counters =
                    Vec::from_iter((0..).zip(uniforms.iter()).filter(|it| is_own(it.1)).map(|it| it.0));
                return Ok(if property == ACTIVE_VARIABLES { counters } else { vec![counters.len() as i32] });
            }
            (_, Some(CounterBuffer { .. }), None) => return Err(error_for(property)),
            (NAME_LENGTH, ..) => length_of(&resource.name),
            (_, None, Some(stage)) if self.is_whole => {
                self.translation().is_none_or(|it| described::is_referenced(it, &resource.name, stage)).into()
            }
            (_, None, None) if self.is_whole => return self.drivers_property(resource, property),
            (_, Some(own), Some(stage)) => {
                let id = ResourceId { program: self.program, interface: self.interface, index };
                id.referenced(self.cx, stage, self.is_read_by(own, stage).into())
            }
            (BUFFER_BINDING, Some(Block { .. }), _) if resource.index.is_some() => {
                return self.drivers_property(resource, property);
            }
            (BUFFER_BINDING, Some(Block { binding, .. }), _) => binding.load(Relaxed) as i32,
            (BUFFER_DATA_SIZE, Some(Block { declared, .. }), _) => self
                .translation()
                .map_or(0, |it| it.reflection().blocks[*declared].size.next_multiple_of(16) as i32),
            (NUM_ACTIVE_VARIABLES | ACTIVE_VARIABLES, Some(Block { declared, .. }), _) => {
                let members =
                    Vec::from_iter(parts_of(&self.blocks_and_members()[1], *declared).map(|it| it.0));
                return Ok(if property == ACTIVE_VARIABLES { members } else { vec![members.len() as i32] });
            }
            (_, Some(Block { .. }), _) => return Err(error_for(property)),
            (TYPE, ..) => self.shape(resource).0 as i32,
            (ARRAY_SIZE, ..) => self.shape(resource).1,
            (LOCATION, Some(Variable(location)), _) => *location,
            (ATOMIC_COUNTER_BUFFER_INDEX, Some(Counter { buffer, .. }), _) => *buffer as i32,
            (OFFSET, Some(Counter { offset, .. }), _) => *offset as i32,
            (ARRAY_STRIDE, Some(Counter { .. }), _) => 4 * i32::from(resource.name.ends_with(']')),
            (MATRIX_STRIDE | IS_ROW_MAJOR, Some(Counter { .. }), _) => 0,
            (BLOCK_INDEX | LOCATION, Some(Counter { .. }), _) => -1,
            (_, Some(Variable(_) | Counter { .. }), _) => return Err(error_for(property)),
            (LOCATION | ATOMIC_COUNTER_BUFFER_INDEX, ..) if is_uniform => -1,
            (IS_ROW_MAJOR, None, _) => 0,
            (_, None, _) => -1,
            (_, Some(Member { declared, layout }), _) => {
                let top_level =
                    layout.top_level_array.unwrap_or((layout.array_len.unwrap_or(1), layout.array_stride));
                match property {
                    BLOCK_INDEX => {
                        parts_of(&self.blocks_and_members()[0], *declared).next().map_or(-1, |it| it.0)
                    }
                    OFFSET => layout.offset as i32,
                    ARRAY_STRIDE => layout.array_stride as i32,
                    MATRIX_STRIDE => layout.matrix_stride as i32,
                    IS_ROW_MAJOR => layout.row_major.into(),
                    TOP_LEVEL_ARRAY_SIZE if !is_uniform => top_level.0 as i32,
                    TOP_LEVEL_ARRAY_STRIDE if !is_uniform => top_level.1 as i32,
                    _ => return Err(error_for(property)),
                }
            }
        };
        Ok(vec![value])
    }

    /// A property of a resource that the driver has, by the calls of OpenGL ES 3.0.
    fn drivers_property(&self, resource: &Resource, property: u32) -> Result<Vec<i32>, Invalid> {
        use glow::*;
        let rows: &[_] = match (property, self.interface) {
            (TYPE, UNIFORM | TRANSFORM_FEEDBACK_VARYING) => return Ok(vec![self.shape(resource).0 as i32]),
            (ARRAY_SIZE, UNIFORM | TRANSFORM_FEEDBACK_VARYING) => return Ok(vec![self.shape(resource).1]),
            (LOCATION, UNIFORM) => {
                return Ok(vec![interface::uniform_location(self.cx, self.program, &resource.name)]);
            }
            (ATOMIC_COUNTER_BUFFER_INDEX, UNIFORM) | (_, SHADER_STORAGE_BLOCK | BUFFER_VARIABLE)
                if self.cx.caps().has(crate::Feature::StorageBuffers) =>
            {
                return Ok(described::ask_interface(
                    self.cx,
                    self.program,
                    self.interface,
                    resource.index.unwrap_or(0),
                    property,
                ));
            }
            (ATOMIC_COUNTER_BUFFER_INDEX, UNIFORM) => return Ok(vec![-1]),
            (_, UNIFORM) => &OF_UNIFORMS,
            (_, UNIFORM_BLOCK) => &OF_BLOCKS,
            _ => &[],
        };
        let parameter = rows.iter().find(|row| row.1 == property).ok_or(error_for(property))?.0;
        Ok(described::ask_driver(
            self.cx,
            self.program,
            self.interface,
            resource.index.unwrap_or(0),
            parameter,
        ))
    }

    /// A variable's type and array size.
    fn shape(&self, resource: &Resource) -> (u32, i32) {
        let (program, mut ty, mut size) = (in_use::for_driver(self.cx, self.program), 0, 0);
        if let (None, Some(index)) = (resource.shape, resource.index) {
            raw::string(1, |room, len, name| {
                let ask = match self.interface {
                    glow::UNIFORM => raw::glGetActiveUniform,
                    glow::TRANSFORM_FEEDBACK_VARYING => raw::glGetTransformFeedbackVarying,
                    _ => raw::glGetActiveAttrib,
                };
                ask(program, index, room, len, &mut size, &mut ty, name)
            });
        }
        resource.shape.unwrap_or((ty, size))
    }

    /// Whether the translation of `stage` has what stands for a block, or for the block of a member.
    fn is_read_by(&self, own: &Polyfilled, stage: Stage) -> bool {
        let Some(program) = self.translation() else { return false };
        let feed = match own {
            _ if program.plan().held_stage.is_some() => return program.has_stage(stage),
            Polyfilled::Variable(_) => {
                let own = if self.interface == glow::PROGRAM_INPUT {
                    program.stages.first()
                } else {
                    program.stages.last()
                };
                return own == Some(&stage);
            }
            Polyfilled::Counter { .. } | Polyfilled::CounterBuffer { .. } => {
                return program
                    .translation()
                    .shaders
                    .iter()
                    .any(|it| it.stage == stage && it.text.contains("glfit_counter"));
            }
            Polyfilled::Block { declared, feed: None, .. }
                if resources::has_word_blocks(program, self.interface) =>
            {
                return described::is_referenced(
                    program,
                    &program.reflection().blocks[*declared].name,
                    stage,
                );
            }
            Polyfilled::Block { feed, .. } => *feed,
            Polyfilled::Member { declared, .. } => {
                let [blocks, _] = self.blocks_and_members();
                return parts_of(&blocks, *declared).any(|(_, block)| self.is_read_by(block, stage));
            }
        };
        let Some(feed) = feed else { return false };
        let stand_ins = [Helper::StorageTexture(feed as u32), Helper::StorageSize(feed as u32)];
        let helpers =
            program.plan().helpers.iter().filter(|it| stand_ins.contains(&it.holds)).map(|it| &*it.name);
        let uniform =
            program.plan().blocks[feed].uniforms.first().and_then(|it| it.name.split(['.', '[']).next());
        let names = Vec::from_iter(helpers.chain(uniform));
        let shaders = program.translation().shaders.iter().filter(|shader| shader.stage == stage);
        let mut words =
            shaders.flat_map(|it| it.text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_'));
        words.any(|word| names.contains(&word))
    }
}

/// Those of `resources` that come from the reflection's block at `block`, each with its index.
fn parts_of(resources: &[Resource], block: usize) -> impl Iterator<Item = (i32, &Polyfilled)> {
    let parts = (0..).zip(resources).filter_map(|(index, it)| Some((index, it.polyfilled.as_ref()?)));
    parts.filter(move |(_, it)| matches!(it, Polyfilled::Block { declared, .. } | Polyfilled::Member { declared, .. } if *declared == block))
}

/// The error for a property that a resource doesn't have, which depends on whether any has it (OpenGL 4.6, table 7.2).
pub(super) fn error_for(property: u32) -> Invalid {
    use glow::*;
    match property {
        NAME_LENGTH..=LOCATION_INDEX | IS_PER_PATCH | NUM_COMPATIBLE_SUBROUTINES | COMPATIBLE_SUBROUTINES => {
            Invalid::Operation
        }
        LOCATION_COMPONENT..=TRANSFORM_FEEDBACK_BUFFER_STRIDE => Invalid::Operation,
        _ => Invalid::Enum,
    }
}
