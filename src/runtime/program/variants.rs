//! The GL programs that draw in the place of the app's: each is linked when a draw first needs it, and is given
//! the app's uniforms.
//!
//! They belong to one context. A draw changes helper uniforms, so two threads that drew with one GL program
//! would change each other's. The app's own program therefore serves only the first context that draws with it,
//! and each of the others links a copy.

use super::Program;
use super::mirror::Mirror;
use super::pending::Pending;
use crate::plan::{LinkStep, Pass, Variant};
use crate::runtime::{DrawError, Driver};
use crate::{Diagnostic, DiagnosticKind, Diagnostics, Options, Reflection};
use rustc_hash::FxHashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

/// The most that a context keeps for one program, which an app could give thousands of blend functions.
const MOST_VARIANTS: usize = 64;

/// One context's variants, by the address of their program's identity.
#[derive(Default)]
pub(crate) struct Variants {
    by_program: FxHashMap<usize, Family>,
    /// How many programs there were when those that had gone were last dropped.
    swept_at: usize,
}

struct Family {
    /// It keeps the address from going to another program, and tells when this one has gone.
    identity: Weak<()>,
    /// A failure is kept too, so that it costs one link and not one at each draw.
    members: FxHashMap<Variant, Result<Linked, DrawError>>,
}

impl Family {
    fn delete_members(&mut self, driver: &Driver) {
        self.members.drain().filter_map(|(_, it)| it.ok()).for_each(|it| driver.delete(it.program.raw));
    }
}

pub(crate) struct Linked {
    pub program: Program,
    mirror: Mirror,
}

impl Program {
    /// Whether `driver`'s draws may use this very GL program.
    pub(crate) fn is_open_to(&self, driver: &Driver) -> bool {
        let context = driver.store.id.0;
        self.plan().steps.iter().all(|step| step.is_workaround())
            || self.owner.load(Relaxed) == context
            || self.owner.compare_exchange(0, context, Relaxed, Relaxed).is_ok()
    }

    fn key(&self) -> usize {
        Arc::as_ptr(&self.identity).addr()
    }
}

impl Variants {
    pub fn get(&self, original: &Program, variant: Variant) -> Option<&Program> {
        Some(&self.by_program.get(&original.key())?.members.get(&variant)?.as_ref().ok()?.program)
    }

    pub fn get_or_link(
        &mut self,
        driver: &Driver,
        original: &Program,
        variant: Variant,
    ) -> Result<&mut Linked, DrawError> {
        if self.by_program.len() > 2 * self.swept_at {
            self.sweep(driver);
        }
        let new = || Family { identity: Arc::downgrade(&original.identity), members: FxHashMap::default() };
        let family = self.by_program.entry(original.key()).or_insert_with(new);
        if family.members.len() >= MOST_VARIANTS && !family.members.contains_key(&variant) {
            family.delete_members(driver);
        }
        let link = || {
            Linked::new(driver, original, variant).map_err(|errors| DrawError::Variant(errors.to_string()))
        };
        family.members.entry(variant).or_insert_with(link).as_mut().map_err(|error| error.clone())
    }

    /// Deletes the variants of `original`.
    pub fn forget(&mut self, driver: &Driver, original: &Program) {
        self.by_program
            .remove(&original.key())
            .into_iter()
            .for_each(|mut family| family.delete_members(driver));
    }

    /// Deletes those of the programs that have gone unnoticed, as in another context.
    fn sweep(&mut self, driver: &Driver) {
        let gone = self.by_program.extract_if(|_, family| family.identity.strong_count() == 0);
        gone.for_each(|(_, mut family)| family.delete_members(driver));
        self.swept_at = self.by_program.len();
    }
}

impl Linked {
    fn new(driver: &Driver, original: &Program, variant: Variant) -> Result<Self, Diagnostics> {
        let mut inputs = original.translation.inputs.clone();
        let mut translation = match &mut inputs {
            _ if variant == Variant::default() => original.translation.clone(),
            Some(inputs) => {
                if original.is_as_written {
                    inputs.options.attribute_locations = original.attributes.iter().cloned().collect();
                } else if variant.supplied.bgra_attributes != 0 {
                    let author_name = original.reflection().author_names();
                    let located =
                        original.attributes.iter().map(|(name, location)| (author_name(name), *location));
                    inputs.options.attribute_locations = located.collect();
                }
                crate::translate::with_stack(|| inputs.translate(&driver.caps, variant))?
            }
            None => {
                return Err(
                    Diagnostic::error(DiagnosticKind::Unsupported, "glfit doesn't have its sources").into()
                );
            }
        };
        // The app's vertex arrays feed the locations that the driver chose for the original, which also does any
        // capturing.
        let steps = &mut translation.plan.link_steps;
        steps.retain(|step| {
            variant.overrides_flat
                || variant.pass != Pass::Whole
                || !matches!(step, LinkStep::CaptureVaryings { .. })
        });
        // Which names must change depends on the stages that a program has.
        let authors = original.reflection().author_names();
        let own_name = |reflection: &Reflection, name: &String| match variant.pass {
            Pass::Whole if !original.is_as_written => name.clone(),
            _ => reflection.driver_name(&authors(name)).into_owned(),
        };
        if !original.is_as_written {
            let attributes =
                original.attributes.iter().map(|it| (own_name(&translation.reflection, &it.0), it.1));
            steps.extend(attributes.map(|(name, location)| LinkStep::BindAttribute { name, location }));
        }
        let (sources, options) = inputs.map_or_else(Default::default, |it| (it.sources, it.options));
        let options = Options { separable: original.is_separable(driver), ..options };
        let mut program = Pending::start(driver, translation, &options, |_| {})?.finish(driver, &sources)?;
        driver.keep(program.raw);
        program.has_feedback = false;
        let mirror = Mirror::new(driver, original, &program, |name| own_name(program.reflection(), name));
        Ok(Self { program, mirror })
    }

    /// Gives it what the app has changed in `original` since the last time.
    ///
    /// # Safety
    ///
    /// `glUniform*` must reach this variant.
    pub unsafe fn mirror(&mut self, driver: &Driver, original: &Program) {
        // SAFETY: the caller's promise.
        unsafe { self.mirror.copy(driver, original, &self.program) };
        // A pass has only the blocks of its own stages.
        for (feed, block) in self.program.feeds.iter().zip(&self.program.plan().blocks) {
            let same =
                original.plan().blocks.iter().position(|it| (it.kind, &it.name) == (block.kind, &block.name));
            same.inspect(|at| feed.binding.store(original.feeds[*at].binding.load(Relaxed), Relaxed));
        }
    }
}
