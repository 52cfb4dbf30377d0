//! Gives each `@group` and `@binding` its GL binding points.
//!
//! Each kind is numbered from 0 in the order of group and binding, and the stages agree. A texture
//! unit holds one texture and one sampler, so each pair that is sampled together takes a unit.

use super::entry::Entry;
use crate::caps::Limit;
use crate::reflection::{Resource, Slot};
use crate::{Caps, Diagnostic, DiagnosticKind, Stage};
use naga::{AddressSpace, GlobalVariable, Handle, ImageClass, ResourceBinding, TypeInner};
use std::collections::BTreeMap;

/// Set in the group of a sampler that shares its texture's binding, which naga wouldn't allow.
pub(super) const TWIN_GROUP: u32 = 1 << 31;

/// What a unit's GLSL sampler does with a depth texture. Colour textures are always `Read`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Depth {
    Read,
    Compare,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    UniformBuffer,
    StorageBuffer,
    Texture,
    Image,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Occupant {
    resource: ResourceBinding,
    sampler: Option<ResourceBinding>,
    depth: Depth,
}

/// What is bound at each binding point.
pub(super) struct Slots<'c> {
    caps: &'c Caps,
    occupants: [Vec<Occupant>; 4],
    /// The texture units that each stage uses.
    units: [Vec<u8>; Stage::ALL.len()],
    /// A SPIR-V combined sampler is two variables with one name and binding, so it is one entry.
    resources: BTreeMap<(ResourceBinding, String), Vec<Slot>>,
}

type Global = Handle<GlobalVariable>;

impl<'c> Slots<'c> {
    pub fn assign(entries: &[Entry], caps: &'c Caps) -> Result<Self, Diagnostic> {
        let mut slots = Self {
            caps,
            occupants: Default::default(),
            units: Default::default(),
            resources: BTreeMap::new(),
        };
        let mut uses = Vec::new();
        for entry in entries {
            let pairs = &entry.point_info().sampling_set;
            uses.extend(pairs.iter().map(|pair| (entry, pair.image, Some(pair.sampler))));
            let alone = entry.globals().filter(|&(global, _)| !pairs.iter().any(|pair| pair.image == global));
            uses.extend(alone.map(|(global, _)| (entry, global, None)));
        }
        uses.sort_by_key(|&(entry, global, sampler)| {
            (binding(entry, global), sampler.is_none(), sampler.map(|sampler| binding(entry, sampler)))
        });
        for (entry, global, sampler) in
            uses.into_iter().filter(|&(entry, global, _)| kind(entry, global).is_some())
        {
            slots.slot(entry, global, sampler)?;
        }
        Ok(slots)
    }

    /// The binding point of a buffer, or of a texture when it is used with `sampler`. With none,
    /// a texture shares any unit of its own that doesn't compare.
    pub fn slot(
        &mut self,
        entry: &Entry,
        global: Global,
        sampler: Option<Global>,
    ) -> Result<(u8, Depth), Diagnostic> {
        let span = entry.module.global_variables.get_span(global);
        let (Some(kind), Some(resource)) = (kind(entry, global), binding(entry, global)) else {
            return Err(entry.error(DiagnosticKind::Unsupported, "GL has no binding point for this", span));
        };
        let compares = |sampler| *inner(entry, sampler) == TypeInner::Sampler { comparison: true };
        let depth = if sampler.is_some_and(compares) { Depth::Compare } else { Depth::Read };
        let wanted = Occupant { resource, sampler: sampler.and_then(|s| binding(entry, s)), depth };
        let occupants = &mut self.occupants[kind as usize];
        let suits =
            |o: &Occupant| *o == wanted || sampler.is_none() && (o.resource, o.depth) == (resource, depth);
        let index = occupants.iter().position(suits).unwrap_or_else(|| {
            occupants.push(wanted);
            occupants.len() - 1
        });

        let number = index as u32;
        let (slot, limit, what) = match kind {
            Kind::UniformBuffer => {
                (Slot::UniformBuffer(number), Limit::MaxUniformBufferBindings, "uniform buffers")
            }
            Kind::StorageBuffer => {
                (Slot::StorageBuffer(number), Limit::MaxShaderStorageBufferBindings, "storage buffers")
            }
            Kind::Texture => (Slot::Texture(number), Limit::MaxCombinedTextureImageUnits, "texture units"),
            Kind::Image => (Slot::Image(number), Limit::MaxImageUnits, "storage textures"),
        };
        let too_many = |who: &str, most: i64, limit: Limit| {
            let message = format!("{who} needs more than the {most} {what} that the target has (`{limit}`)");
            Err(entry.error(DiagnosticKind::Limit, message, span))
        };
        // A limit of 0 means that the feature is missing, which is refused or polyfilled later.
        let most = Some(self.caps.limit(limit)).filter(|&most| most > 0).map_or(256, |most| most.min(256));
        if i64::from(number) >= most {
            return too_many("the program", most, limit);
        }
        let units = &mut self.units[entry.stage() as usize];
        if kind == Kind::Texture && !units.contains(&(index as u8)) {
            units.push(index as u8);
            let limit = match entry.stage() {
                Stage::Vertex => Some(Limit::MaxVertexTextureImageUnits),
                Stage::Fragment => Some(Limit::MaxTextureImageUnits),
                _ => Some(Limit::MaxComputeTextureImageUnits).filter(|&limit| self.caps.limit(limit) > 0),
            };
            if let Some(limit) = limit.filter(|&limit| units.len() as i64 > self.caps.limit(limit)) {
                return too_many(&format!("the {} stage", entry.stage()), self.caps.limit(limit), limit);
            }
        }
        self.record(entry, global, slot);
        if let Some(sampler) = sampler {
            self.record(entry, sampler, Slot::Sampler(number));
        }
        Ok((index as u8, depth))
    }

    /// A unit through which to ask for a texture's size: any of its own.
    pub fn slot_to_query(&mut self, entry: &Entry, texture: Global) -> Result<(u8, Depth), Diagnostic> {
        let samplers =
            entry.point_info().sampling_set.iter().filter(|p| p.image == texture).map(|p| p.sampler);
        self.slot(entry, texture, samplers.min())
    }

    fn record(&mut self, entry: &Entry, global: Global, slot: Slot) {
        let Some(binding) = binding(entry, global) else { return };
        let slots = self.resources.entry((binding, name(entry, global))).or_default();
        if !slots.contains(&slot) {
            slots.push(slot);
        }
    }

    pub fn into_resources(self) -> Vec<Resource> {
        let resource =
            |((ResourceBinding { group, binding }, name), slots)| Resource { name, group, binding, slots };
        self.resources.into_iter().map(resource).collect()
    }
}

/// The author's name for a variable. A SPIR-V block with no instance name goes by its own.
pub(super) fn name(entry: &Entry, global: Global) -> String {
    let variable = &entry.module.global_variables[global];
    let own = variable.name.as_ref().filter(|name| !name.is_empty());
    own.or(entry.module.types[variable.ty].name.as_ref()).cloned().unwrap_or_default()
}

fn binding(entry: &Entry, global: Global) -> Option<ResourceBinding> {
    let mut binding = entry.module.global_variables[global].binding?;
    if !entry.input.is_wgsl() {
        binding.group &= !TWIN_GROUP;
    }
    Some(binding)
}

fn inner<'e>(entry: &'e Entry, global: Global) -> &'e TypeInner {
    &entry.module.types[entry.module.global_variables[global].ty].inner
}

fn kind(entry: &Entry, global: Global) -> Option<Kind> {
    match (entry.module.global_variables[global].space, inner(entry, global)) {
        (AddressSpace::Uniform, _) => Some(Kind::UniformBuffer),
        (AddressSpace::Storage { .. }, _) => Some(Kind::StorageBuffer),
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => Some(Kind::Image),
        (_, TypeInner::Image { .. }) => Some(Kind::Texture),
        _ => None,
    }
}
