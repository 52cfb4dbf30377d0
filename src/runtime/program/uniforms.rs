//! The values that the app has given a program, so that its variants can have them too.
//!
//! A value is read from the driver when it is needed and not known. A caller that sees the app's calls
//! reports them, and then little is ever read.

use super::Program;
use crate::Feature;
use crate::caps::Limit;
use crate::reflection::{Scalar, ValueType};
use crate::runtime::Driver;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::{uniform, value_types};
use glow::HasContext;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A sampler or an image holds its unit as one of these.
const UNIT: ValueType = ValueType { scalar: Scalar::I32, columns: 1, rows: 1 };

/// Something in a program that the app can set.
#[derive(Clone, Debug)]
pub(super) enum Place {
    /// One element of a uniform.
    Uniform(glow::UniformLocation, ValueType),
    /// The binding of the uniform block with this index.
    UniformBlock(u32),
    StorageBlock(u32),
}

fn is_wide(ty: ValueType) -> bool {
    matches!(ty.scalar, Scalar::F64 | Scalar::I64 | Scalar::U64)
}

fn word_count(ty: ValueType) -> usize {
    usize::from(ty.columns * ty.rows) << usize::from(is_wide(ty))
}

impl Place {
    /// The like place that `program` has under `name`, if that is active.
    pub fn find_in(&self, driver: &Driver, program: glow::Program, name: &str) -> Option<Self> {
        let gl = &driver.gl;
        // SAFETY: a driver's context is current, and it has this kind of place.
        unsafe {
            match self {
                Self::Uniform(_, ty) => {
                    gl.get_uniform_location(program, name).map(|it| Self::Uniform(it, *ty))
                }
                Self::UniformBlock(_) => gl.get_uniform_block_index(program, name).map(Self::UniformBlock),
                Self::StorageBlock(_) => {
                    gl.get_shader_storage_block_index(program, name).map(Self::StorageBlock)
                }
            }
        }
    }

    fn read(&self, driver: &Driver, program: glow::Program) -> SmallVec<[u32; 32]> {
        let gl = &driver.gl;
        // SAFETY: a driver's context is current, and the place is one of the program's.
        unsafe {
            match self {
                Self::Uniform(at, ty) if is_wide(*ty) => {
                    driver.calls.wide_uniform(program, at, *ty)[..word_count(*ty)].into()
                }
                Self::Uniform(at, ty) => uniform::get(gl, program, at, *ty)[..word_count(*ty)].into(),
                Self::UniformBlock(index) => {
                    let binding = gl.get_active_uniform_block_parameter_i32(
                        program,
                        *index,
                        glow::UNIFORM_BLOCK_BINDING,
                    );
                    [binding as u32][..].into()
                }
                Self::StorageBlock(index) => [driver.calls.storage_block_binding(program, *index)][..].into(),
            }
        }
    }

    /// # Safety
    ///
    /// The place must be one of `program`'s, and `glUniform*` must reach that.
    pub unsafe fn write(&self, driver: &Driver, program: glow::Program, words: &[u32]) {
        // SAFETY: the caller's promise, and a driver's context is current.
        unsafe {
            match self {
                Self::Uniform(at, ty) if is_wide(*ty) => driver.calls.set_wide_uniform(at, *ty, words),
                Self::Uniform(at, ty) => uniform::set_in(&driver.gl, None, at, *ty, words),
                Self::UniformBlock(index) => driver.gl.uniform_block_binding(program, *index, words[0]),
                Self::StorageBlock(index) => {
                    driver.gl.shader_storage_block_binding(program, *index, words[0])
                }
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Value {
    pub name: String,
    pub place: Place,
    pub words: SmallVec<[u32; 4]>,
    /// The count of changes when these words came.
    pub changed_at: u64,
    is_known: bool,
    /// For a sampler or an image, the number of units.
    #[cfg_attr(not(feature = "intercept"), expect(dead_code))]
    units: Option<u32>,
    /// The elements of its array from this one on.
    #[cfg_attr(not(feature = "intercept"), expect(dead_code))]
    remaining: usize,
}

#[derive(Debug)]
pub(crate) struct Uniforms {
    program: glow::Program,
    pub(super) values: Vec<Value>,
    by_name: FxHashMap<String, usize>,
    #[cfg(feature = "intercept")]
    by_location: FxHashMap<glow::UniformLocation, usize>,
    pub(super) changes: u64,
    are_all_known: bool,
}

impl Program {
    pub(crate) fn uniforms(&self, driver: &Driver) -> MutexGuard<'_, Uniforms> {
        let uniforms = self.uniforms.get_or_init(|| Mutex::new(Uniforms::of(driver, self)));
        uniforms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether any draw has needed the values.
    #[cfg(feature = "intercept")]
    pub(crate) fn has_uniforms(&self) -> bool {
        self.uniforms.get().is_some()
    }

    /// As [`Self::uniforms`], unless no draw has needed them yet. There is then nothing to keep current.
    pub(crate) fn known_uniforms(&self) -> Option<MutexGuard<'_, Uniforms>> {
        Some(self.uniforms.get()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Uniforms {
    fn of(driver: &Driver, program: &Program) -> Self {
        let (gl, raw, mut values) = (&driver.gl, program.raw, Vec::new());
        let mut add = |name, place, units, remaining| {
            values.push(Value {
                name,
                place,
                words: SmallVec::new(),
                changed_at: 0,
                is_known: false,
                units,
                remaining,
            });
        };
        // SAFETY: a driver's context is current, the program is linked, and each kind of block is asked for only
        // where there is such a thing.
        unsafe {
            let actives =
                (0..gl.get_active_uniforms(raw)).filter_map(|index| gl.get_active_uniform(raw, index));
            for active in actives.filter(|active| !program.is_own_name(&active.name)) {
                // OpenGL ES fixes an image's unit in the shader (OpenGL ES 3.2, section 7.10).
                let images = glow::IMAGE_1D..=glow::UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
                let limit = match images.contains(&active.utype) {
                    true if !driver.is_desktop() => continue,
                    true => Limit::MaxImageUnits,
                    false => Limit::MaxCombinedTextureImageUnits,
                };
                let (ty, len) = (value_types::of(active.utype), active.size as usize);
                let units = ty.is_none().then(|| driver.caps.limit(limit) as u32);
                let array = active.name.strip_suffix("[0]").or((len > 1).then_some(&*active.name));
                for element in 0..len {
                    let name =
                        array.map_or_else(|| active.name.clone(), |array| format!("{array}[{element}]"));
                    // A block's members, the built-ins and atomic counters have no location.
                    let Some(location) = gl.get_uniform_location(raw, &name) else { break };
                    add(name, Place::Uniform(location, ty.unwrap_or(UNIT)), units, len - element);
                }
            }
            if driver.has(Feature::UniformBlocks) {
                for index in 0..gl.get_program_parameter_i32(raw, glow::ACTIVE_UNIFORM_BLOCKS) as u32 {
                    add(gl.get_active_uniform_block_name(raw, index), Place::UniformBlock(index), None, 1);
                }
            }
            // OpenGL ES has no call that binds a storage block.
            if driver.has(Feature::StorageBuffers) && driver.is_desktop() {
                for (name, index) in driver.calls.storage_block_names(raw).into_iter().zip(0..) {
                    add(name, Place::StorageBlock(index), None, 1);
                }
            }
        }
        Self {
            program: raw,
            by_name: values.iter().map(|value| value.name.clone()).zip(0..).collect(),
            #[cfg(feature = "intercept")]
            by_location: (values.iter().zip(0..))
                .filter_map(
                    |(value, index)| {
                        if let Place::Uniform(at, _) = value.place { Some((at, index)) } else { None }
                    },
                )
                .collect(),
            values,
            changes: 0,
            are_all_known: false,
        }
    }

    /// Notes that any value may have changed.
    pub fn forget(&mut self) {
        self.values.iter_mut().for_each(|value| value.is_known = false);
        self.are_all_known = false;
    }

    fn store(&mut self, index: usize, words: &[u32]) {
        let value = &mut self.values[index];
        value.is_known = true;
        if *value.words != *words {
            self.changes += 1;
            value.changed_at = self.changes;
            value.words.clear();
            value.words.extend_from_slice(words);
        }
    }

    fn learn(&mut self, driver: &Driver, index: usize) {
        if !self.values[index].is_known {
            self.store(index, &self.values[index].place.read(driver, self.program));
        }
    }

    /// Reads the values that aren't known.
    pub(super) fn learn_all(&mut self, driver: &Driver) {
        if !std::mem::replace(&mut self.are_all_known, true) {
            (0..self.values.len()).for_each(|index| self.learn(driver, index));
        }
    }

    /// The unit of the sampler or the image that the driver calls `name`.
    pub fn sampler_unit(&mut self, driver: &Driver, name: &str) -> u32 {
        let Some(&index) = self.by_name.get(name) else { return 0 };
        self.learn(driver, index);
        self.values[index].words[0]
    }

    /// The words of the element that the driver calls `name`, or the binding of that block, if it is active.
    pub fn words(&mut self, driver: &Driver, name: &str) -> Option<&[u32]> {
        let index = *self.by_name.get(name)?;
        self.learn(driver, index);
        Some(&self.values[index].words)
    }

    /// Notes the words that glfit itself has given `name`.
    pub(super) fn note(&mut self, name: &str, words: &[u32]) {
        if let Some(&index) = self.by_name.get(name) {
            self.store(index, words);
        }
    }
}

/// The app's own calls.
#[cfg(feature = "intercept")]
impl Uniforms {
    /// The type of the element at `location`, and the driver's words of so many elements from it on.
    pub fn read(
        &self,
        driver: &Driver,
        location: glow::UniformLocation,
        count: usize,
    ) -> Option<(ValueType, Vec<u32>)> {
        let first = *self.by_location.get(&location)?;
        let Value { place: Place::Uniform(_, ty), remaining, .. } = self.values[first] else { return None };
        let elements = self.values[first..].iter().take(count.min(remaining));
        let mut words = Vec::from_iter(elements.flat_map(|it| it.place.read(driver, self.program)));
        words.resize(count * word_count(ty), 0);
        Some((ty, words))
    }

    /// Notes that any block's binding may have changed.
    pub fn forget_blocks(&mut self) {
        let blocks =
            self.values.iter_mut().rev().take_while(|value| !matches!(value.place, Place::Uniform(..)));
        blocks.for_each(|value| value.is_known = false);
        self.are_all_known = false;
    }

    /// Follows a call of `glUniform*` for `count` elements from `location`, with their type and words if the call is
    /// sure to have been carried out just so. Whatever the driver may have converted or refused is read back later.
    pub fn follow(
        &mut self,
        location: glow::UniformLocation,
        count: usize,
        given: Option<(ValueType, &[u32])>,
    ) {
        let Some(&first) = self.by_location.get(&location) else { return };
        let Value { place: Place::Uniform(_, ty), units, remaining, .. } = self.values[first] else { return };
        let is_taken = |words: &[u32]| {
            (count == 1 || self.values[first].name.ends_with(']'))
                && units.is_none_or(|units| words.iter().all(|it| *it < units))
        };
        let words = given.filter(|(given, words)| *given == ty && is_taken(words)).map(|(_, words)| words);
        for element in 0..count.min(remaining) {
            match words {
                Some(words) => {
                    self.store(first + element, &words[element * word_count(ty)..][..word_count(ty)])
                }
                None => (self.values[first + element].is_known, self.are_all_known) = (false, false),
            }
        }
    }
}
