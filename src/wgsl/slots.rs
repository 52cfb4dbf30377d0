//! The [binding points](crate::vulkan::slots) of a module's variables.

use super::entry::Entry;
use crate::vulkan::slots::{self, Descriptor, Kind, Use};
use crate::{Caps, Diagnostic, DiagnosticKind};
use naga::{AddressSpace, GlobalVariable, Handle, ImageClass, ResourceBinding, TypeInner};

/// What a unit's GLSL sampler does with a depth texture. Colour textures are always `Read`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Depth {
    Read,
    Compare,
}

pub(super) struct Slots<'c>(pub slots::Slots<'c>);

type Global = Handle<GlobalVariable>;

impl<'c> Slots<'c> {
    /// `others` are the uses of the program's stages that aren't WGSL.
    pub fn assign(entries: &[Entry], others: &[Use], caps: &'c Caps) -> Self {
        let mut uses = Vec::new();
        for entry in entries {
            let pairs = &entry.point_info().sampling_set;
            uses.extend(pairs.iter().filter_map(|pair| wanted(entry, pair.image, Some(pair.sampler))));
            let alone = entry.globals().filter(|&(global, _)| !pairs.iter().any(|pair| pair.image == global));
            uses.extend(alone.filter_map(|(global, _)| wanted(entry, global, None)));
        }
        Self(slots::Slots::assign(uses.iter().chain(others), caps))
    }

    /// The binding point of a buffer, or of a texture when it is used with `sampler`.
    pub fn slot(
        &mut self,
        entry: &Entry,
        global: Global,
        sampler: Option<Global>,
    ) -> Result<(u8, Depth), Diagnostic> {
        let span = entry.module.global_variables.get_span(global);
        let Some(wanted) = wanted(entry, global, sampler) else {
            return Err(entry.error(DiagnosticKind::Unsupported, "GL has no binding point for this", span));
        };
        let slot = self.0.slot(&wanted).map_err(|fault| entry.error(DiagnosticKind::Limit, fault, span))?;
        Ok((slot as u8, if wanted.compares { Depth::Compare } else { Depth::Read }))
    }

    /// A unit through which to ask for a texture's size: any of its own.
    pub fn slot_to_query(&mut self, entry: &Entry, texture: Global) -> Result<(u8, Depth), Diagnostic> {
        let samplers =
            entry.point_info().sampling_set.iter().filter(|p| p.image == texture).map(|p| p.sampler);
        self.slot(entry, texture, samplers.min())
    }
}

fn wanted(entry: &Entry, global: Global, sampler: Option<Global>) -> Option<Use> {
    let variables = &entry.module.global_variables;
    let inner = |global: Global| &entry.module.types[variables[global].ty].inner;
    let descriptor = |global: Global| {
        let ResourceBinding { group, binding } = variables[global].binding?;
        Some(Descriptor { group, binding, name: variables[global].name.clone()?, length: None })
    };
    let kind = match (variables[global].space, inner(global)) {
        (AddressSpace::Uniform, _) => Kind::UniformBuffer,
        (AddressSpace::Storage { .. }, _) => Kind::StorageBuffer,
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => Kind::Image,
        (_, TypeInner::Image { .. }) => Kind::Texture,
        _ => return None,
    };
    Some(Use {
        stage: entry.stage(),
        kind,
        resource: descriptor(global)?,
        sampler: sampler.and_then(descriptor),
        compares: sampler.is_some_and(|sampler| *inner(sampler) == TypeInner::Sampler { comparison: true }),
        is_combined: false,
    })
}
