//! The record of a successful link.

use crate::caps::{Limit, Profile};
use crate::intercept::context::Context;
use crate::intercept::context::records::{Compiled, InUse, Linked, LinkedKind};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{DRAWS, PROGRAM_IN_USE, PROGRAMS, UNIFORMS};
use crate::plan::Step;
use crate::reflection::{Scalar, UniformType};
use crate::translate::Inputs;
use crate::{Feature, Options, Plan, Program, Rung, Source, Stage, Translation};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, OnceLock};

impl Compiled {
    pub fn source(&self) -> Source<'_> {
        Source::glsl(self.stage, &*self.text).named(format!("{} shader", self.stage))
    }
}

impl Linked {
    /// A program that the driver has as its author wrote it. `plan` is that of its translation, if glfit can read it.
    pub fn as_written(
        cx: &Context,
        name: u32,
        shaders: &[Arc<Compiled>],
        read: Option<(&Plan, &Options)>,
    ) -> Self {
        let stages = Vec::from_iter(shaders.iter().map(|shader| shader.stage));
        let mut plan = Plan::default();
        if let Some((own, _)) = read {
            plan.rungs.extend(own.rungs.iter().filter(|(_, rung)| rung.is_native()));
            plan.steps.extend(own.steps.iter().filter(|step| step.is_workaround()));
            plan.views = own.views;
        }
        if cx.caps().profile() == Profile::Compatibility
            && (read.is_none() || !stages.contains(&Stage::Vertex))
        {
            plan.rungs.insert(Feature::FixedFunction, Rung::Core);
        }
        if !plan.steps.is_empty() {
            DRAWS.raise();
        }
        let options = read.map(|it| it.1).filter(|options| may_need_variants(cx, options));
        let sources = options.map(|options| (shaders.to_vec(), options.clone()));
        Self {
            name,
            kind: LinkedKind::AsWritten {
                plan,
                stages,
                is_read: read.is_some(),
                sources,
                program: OnceLock::new(),
            },
        }
    }

    pub fn translated(program: Program) -> Self {
        (PROGRAMS | PROGRAM_IN_USE).raise();
        if !program.is_plain() {
            DRAWS.raise();
        }
        let (name, plan, reflection) = (program.raw().0.get(), program.plan(), program.reflection());
        let locate = |uniform: &str| {
            raw::with_text(&program.driver_name(uniform), |it| raw::glGetUniformLocation(name, it))
        };
        let (mut locations, mut retyped) = (Vec::new(), rustc_hash::FxHashMap::default());
        let mut split = rustc_hash::FxHashMap::default();
        for uniform in &reflection.uniforms {
            let element =
                |index| if index == 0 { uniform.name.clone() } else { format!("{}[{index}]", uniform.name) };
            let len = uniform.array_len.unwrap_or(1) as usize;
            if let Some(first) = uniform.location.filter(|_| plan.polyfills(Feature::UniformLocations)) {
                locations.resize(locations.len().max(first as usize + len), -1);
                (locations[first as usize..][..len].iter_mut().zip(0..))
                    .for_each(|(it, index)| *it = locate(&element(index)));
            }
            if let UniformType::Value(ty) = uniform.ty
                && plan.splits_numbers(ty.scalar)
            {
                let found = (0..len).map(|index| locate(&element(index))).filter(|it| *it >= 0);
                split.extend(found.map(|it| (it, (ty, uniform.array_len.is_some()))));
            } else if let UniformType::Value(ty) = uniform.ty
                && (program.stored_type(ty) != ty
                    || ty.scalar == Scalar::U32 && plan.polyfills(Feature::SmallIntegers))
            {
                retyped.extend((0..len).map(element).map(|it| (locate(&it), it)).filter(|it| it.0 >= 0));
            }
        }
        if !locations.is_empty() || !retyped.is_empty() || !split.is_empty() {
            UNIFORMS.raise();
        }
        Self {
            name,
            kind: LinkedKind::Translated { program, locations, retyped, split, lists: Mutex::default() },
        }
    }

    pub fn plan(&self) -> &Plan {
        match &self.kind {
            LinkedKind::AsWritten { plan, .. } => plan,
            LinkedKind::Translated { program, .. } => program.plan(),
        }
    }

    pub fn translation(&self) -> Option<&Program> {
        if let LinkedKind::Translated { program, .. } = &self.kind { Some(program) } else { None }
    }

    /// Whether glfit must see each draw that is made with it.
    pub fn is_polyfilled(&self) -> bool {
        !self.plan().steps.iter().copied().all(Step::is_workaround)
            || self.plan().polyfills(Feature::DualSource)
    }

    /// Whether it may write a second source. One that glfit hasn't read can if the feature is only hidden.
    pub fn may_have_second_source(&self, cx: &Context) -> bool {
        let is_unread = self.name != 0 && matches!(self.kind, LinkedKind::AsWritten { is_read: false, .. });
        self.plan().polyfills(Feature::DualSource) || is_unread && cx.probed.has(Feature::DualSource)
    }

    /// The runtime's record, if any draw has needed one.
    pub fn known_program(&self) -> Option<&Program> {
        match &self.kind {
            LinkedKind::AsWritten { program, .. } => program.get(),
            LinkedKind::Translated { program, .. } => Some(program),
        }
    }

    pub fn program(&self, cx: &Context) -> &Program {
        match &self.kind {
            LinkedKind::Translated { program, .. } => program,
            LinkedKind::AsWritten { plan, stages, sources, program, .. } => program.get_or_init(|| {
                let inputs = sources.as_ref().map(|(shaders, options)| inputs_of(shaders, options));
                let (shaders, reflection, warnings) = Default::default();
                let translation =
                    Translation { shaders, reflection, plan: plan.clone(), warnings, inputs, kernel: None };
                let mut program = match NonZeroU32::new(self.name) {
                    Some(name) => Program::adopt(cx.driver(), glow::NativeProgram(name), translation),
                    None => Program::unlinked(glow::NativeProgram(NonZeroU32::MAX), translation),
                };
                (program.stages, program.is_as_written) = (stages.clone(), true);
                // SPIR-V's attributes may have no names, and an assembly program lists none.
                if stages.is_empty() {
                    program.attribute_locations =
                        (0..cx.caps().limit(Limit::MaxVertexAttribs) as u32).collect();
                }
                program
            }),
        }
    }

    /// The driver's location for the one by which the app knows a uniform.
    pub fn driver_location(&self, location: i32) -> i32 {
        let (LinkedKind::Translated { locations, .. }, Ok(index)) = (&self.kind, usize::try_from(location))
        else {
            return location;
        };
        locations.get(index).copied().unwrap_or_else(|| location - locations.len() as i32)
    }

    /// The type of the uniform that the app knows by `location` and whether it is an array, if the driver has its words.
    pub fn split_uniform(&self, location: i32) -> Option<(crate::reflection::ValueType, bool)> {
        let LinkedKind::Translated { split, .. } = &self.kind else { return None };
        split.get(&self.driver_location(location)).copied()
    }

    /// The inverse of [`driver_location`](Self::driver_location).
    pub fn app_location(&self, location: i32) -> i32 {
        let (LinkedKind::Translated { locations, .. }, 0..) = (&self.kind, location) else { return location };
        locations
            .iter()
            .position(|it| *it == location)
            .map_or(location + locations.len() as i32, |given| given as i32)
    }
}

/// Whether the app's state may call for a variant of any program that is linked with `options`.
pub fn may_need_variants(cx: &Context, options: &Options) -> bool {
    options.separable || !cx.caps().has(Feature::DualSource) || cx.advertised.provision.is_some()
}

/// What variants of a program with these shaders are made from.
pub fn inputs_of(shaders: &[Arc<Compiled>], options: &Options) -> Box<Inputs> {
    Inputs::new(&Vec::from_iter(shaders.iter().map(|shader| shader.source())), options, Vec::new()).into()
}

impl InUse {
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.programs.iter().flat_map(|(linked, _)| linked.plan().steps.iter().copied())
    }

    pub fn is_polyfilled(&self) -> bool {
        !self.steps().all(Step::is_workaround)
    }
}
