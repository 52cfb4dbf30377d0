//! Linked programs, and what the runtime must know to draw with them.

mod driver_log;
pub mod feed;
pub mod helpers;
pub mod link;
pub mod mirror;
pub mod pending;
mod set_up;
pub mod uniforms;
pub mod variants;

use crate::plan::{Conventions, Helper};
use crate::reflection::{Uniform, UniformType, ValueType};
use crate::runtime::Driver;
use crate::runtime::gl::value_types;
use crate::{Feature, Plan, Polyfill, Reflection, Stage, Translation};
use feed::Feed;
use glow::HasContext;
use helpers::Helpers;
use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use uniforms::Uniforms;

/// A linked GL program, with what the runtime must know to draw with it.
///
/// It may be used with the [`Shim`](crate::Shim) of any context in its share group.
#[derive(Debug)]
pub struct Program {
    pub(crate) raw: glow::Program,
    pub(crate) translation: Translation,
    /// What its variants know it by. GL gives a name out again, and keeps it when a program is linked again.
    identity: Arc<()>,
    /// The context whose draws keep its helper uniforms, or 0 until there is one.
    owner: AtomicU64,
    /// For each stage, the context whose choice of subroutines it holds, or 0.
    #[cfg(feature = "intercept")]
    pub(crate) choosers: [AtomicU64; 6],
    pub(crate) stages: Vec<Stage>,
    /// Whether the driver has the author's shaders, and not a translation of them.
    pub(crate) is_as_written: bool,
    /// Whether the uniforms that stand for `layout(binding)` and initialisers have yet to be set.
    awaits_set_up: AtomicBool,
    pub(crate) helpers: Helpers,
    /// The app's uniforms, once a draw has needed their values.
    uniforms: OnceLock<Mutex<Uniforms>>,
    /// For each of the plan's texture uses, the sampler and the uniform for the fact, where they are active.
    pub(crate) texture_locations: Vec<[Option<glow::UniformLocation>; 2]>,
    /// One for each of the plan's blocks.
    pub(crate) feeds: Vec<Feed>,
    /// The uniform of each of the reflection's immediates, where that is active.
    pub(crate) immediates: Vec<Option<glow::UniformLocation>>,
    /// Its active attributes, each with its first location.
    pub(crate) attributes: Vec<(String, u32)>,
    /// All the locations that those occupy.
    pub(crate) attribute_locations: Vec<u32>,
    pub(crate) has_feedback: bool,
    /// Whether it samples a cube map under WebGPU's conventions.
    pub(crate) has_seamless_cubes: bool,
    /// Whether it has no steps, has a vertex shader, and can be put in use at any time.
    pub(crate) is_direct: bool,
}

impl Program {
    /// A program of which only its translation is known.
    pub(crate) fn unlinked(raw: glow::Program, translation: Translation) -> Self {
        let is_cube =
            |it: &Uniform| matches!(&it.ty, UniformType::Opaque(name) if name.contains("samplerCube"));
        Self {
            raw,
            identity: Arc::default(),
            owner: AtomicU64::default(),
            #[cfg(feature = "intercept")]
            choosers: Default::default(),
            stages: match translation.plan.held_stage {
                Some(stage) => vec![stage],
                None => translation.shaders.iter().map(|shader| shader.stage).collect(),
            },
            is_as_written: false,
            awaits_set_up: AtomicBool::default(),
            helpers: Helpers::default(),
            uniforms: OnceLock::new(),
            texture_locations: Vec::new(),
            feeds: Vec::new(),
            immediates: Vec::new(),
            attributes: Vec::new(),
            attribute_locations: Vec::new(),
            has_feedback: false,
            has_seamless_cubes: translation.plan.conventions == Conventions::WebGpu
                && translation.reflection.uniforms.iter().any(is_cube),
            is_direct: false,
            translation,
        }
    }

    /// Does all that follows a successful link of `raw`, or the loading of a binary.
    pub(crate) fn adopt(driver: &Driver, raw: glow::Program, translation: Translation) -> Self {
        let mut program = Self::unlinked(raw, translation);
        let (gl, Translation { plan, reflection, .. }) = (&*driver.gl, &program.translation);
        let units = driver.caps.limit(crate::caps::Limit::MaxCombinedTextureImageUnits) as u32;
        // SAFETY: a driver's context is current, and `raw` is linked.
        unsafe {
            let find = |name: &String| gl.get_uniform_location(raw, name);
            program.helpers = Helpers::find(gl, raw, &plan.helpers, units);
            program.immediates = reflection.immediates.iter().map(|it| find(&it.uniform)).collect();
            program.texture_locations = plan
                .textures
                .iter()
                .map(|it| [find(&it.sampler), it.uniform.as_ref().and_then(find)])
                .collect();
            program.feeds = Feed::find_all(gl, raw, plan);
            program.has_feedback = driver.at_least(130, 300)
                && !plan.supports(Polyfill::DisjointBatches)
                && gl.get_program_parameter_i32(raw, glow::TRANSFORM_FEEDBACK_VARYINGS) > 0;
            for attribute in
                (0..gl.get_active_attributes(raw)).filter_map(|it| gl.get_active_attribute(raw, it))
            {
                let Some(first) = gl.get_attrib_location(raw, &attribute.name) else { continue };
                let columns = value_types::of(attribute.atype).map_or(1, |ty| u32::from(ty.columns));
                program.attribute_locations.extend(first..first + columns * attribute.size as u32);
                program.attributes.push((attribute.name, first));
            }
        }
        program.attribute_locations.sort_unstable();
        program.attribute_locations.dedup();
        let is_set_up = program.set_up(driver);
        program.awaits_set_up.store(!is_set_up, Relaxed);
        program.is_direct =
            program.is_plain() && is_set_up && !program.has_feedback && program.has_stage(Stage::Vertex);
        program
    }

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

    /// How many texture units glfit's own samplers may take. They are the context's highest.
    pub fn helper_texture_units(&self) -> u32 {
        let plan = self.plan();
        let variant_samples_colour = plan.has_variants
            && !self.helpers.has(&Helper::DestinationColour(0))
            && [Polyfill::SampledTarget, Polyfill::DestinationCopy, Polyfill::FetchedBlending]
                .into_iter()
                .any(|it| plan.supports(it));
        let may_be_cut = plan.has_variants && plan.polyfills(Feature::ClipDistance);
        let variant_has_sheet = (plan.has_passes() || may_be_cut) && !self.helpers.has(&Helper::Sheet);
        self.helpers.samplers().count() as u32
            + u32::from(variant_samples_colour)
            + u32::from(variant_has_sheet)
            + plan.kernel.as_ref().map_or(0, |it| (plan.blocks.len() + it.images.len()) as u32)
    }

    /// Whether its plan asks nothing of a draw.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.plan().steps.is_empty()
    }

    pub(crate) fn has_stage(&self, stage: Stage) -> bool {
        self.stages.contains(&stage)
    }

    fn is_separable(&self, driver: &Driver) -> bool {
        // SAFETY: a driver's context is current, and it has separable programs.
        driver.has(Feature::VaryingLocations)
            && unsafe { driver.gl.get_program_parameter_i32(self.raw, glow::PROGRAM_SEPARABLE) } != 0
    }

    /// Whether the driver's `name` is of something that glfit added, or feeds.
    pub(crate) fn is_own_name(&self, name: &str) -> bool {
        let (plan, root) = (self.plan(), |name| str::split(name, ['[', '.']).next());
        let helpers = plan.helpers.iter().map(|helper| &*helper.name);
        let facts = plan.textures.iter().filter_map(|used| used.uniform.as_deref());
        let fed = plan.blocks.iter().flat_map(|block| &block.uniforms).map(|member| &*member.name);
        let captured = plan.supports(Polyfill::DisjointBatches).then_some("gl_Position");
        helpers.chain(facts).chain(fed).chain(captured).any(|own| root(own) == root(name))
    }

    /// The type in which a uniform of the author's type `ty` is set, an element at a time.
    pub(crate) fn stored_type(&self, ty: ValueType) -> ValueType {
        if self.plan().splits_numbers(ty.scalar) {
            return ty.as_words().0;
        }
        let is_columns = ty.columns != ty.rows && self.plan().polyfills(Feature::NonSquareMatrices);
        if is_columns { ValueType { columns: 1, ..ty } } else { ty }
    }

    /// As [`Reflection::driver_name`], but a uniform that has become several vectors of words goes by the first.
    pub(crate) fn driver_name<'a>(&self, name: &'a str) -> Cow<'a, str> {
        let reflection = self.reflection();
        let array = name
            .rsplit_once('[')
            .filter(|_| name.ends_with(']') && self.plan().supports(Polyfill::WordPairs));
        match array.and_then(|(array, _)| reflection.uniforms.iter().find(|it| it.name == array)) {
            Some(Uniform { name: array, ty: UniformType::Value(ty), .. })
                if self.plan().splits_numbers(ty.scalar) =>
            {
                let first = reflection
                    .uniform(name)
                    .map(|(_, index)| format!("{array}[{}]", index * ty.as_words().1));
                reflection.driver_name(&first.unwrap_or_default()).into_owned().into()
            }
            _ => reflection.driver_name(name),
        }
    }

    /// The location of an attribute of 64-bit numbers that are polyfilled, or of an element of one. The driver may find
    /// only the rest of it active.
    pub(crate) fn split_attribute_location(&self, name: &str) -> Option<u32> {
        let indexed = name.strip_suffix(']').and_then(|it| it.split_once('['));
        let (name, index) =
            indexed.map_or(Some((name, 0)), |(array, index)| Some((array, index.parse().ok()?)))?;
        let own =
            self.reflection().attributes.iter().find(|it| it.name == name && it.ty.scalar.bits() == 64)?;
        let is_split = self.plan().polyfills(Feature::DoubleAttributes) && index < own.array_len.unwrap_or(1);
        own.location.filter(|_| is_split).map(|first| first + index * u32::from(own.ty.columns))
    }

    /// Calls `find` with the driver's form of the author's `name`.
    pub(crate) fn look_up<T>(&self, name: &str, find: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        // glow panics on a null, and no name has one.
        if name.contains('\0') { None } else { find(&self.driver_name(name)) }
    }
}
