//! Gives each descriptor its GL binding points.
//!
//! Each kind is numbered from 0 in the order of group and binding, and the stages agree. A texture
//! unit holds one texture and one sampler, so each pair that is sampled together takes a unit. An
//! array takes a run of binding points, and a pair of arrays one for each pair of elements.

use crate::caps::Limit;
use crate::reflection::{Resource, Slot};
use crate::{Caps, Stage};
use std::collections::BTreeMap;

/// The most binding points of one kind, whatever the target has.
pub const MOST_SLOTS: u32 = 256;

/// A variable with a group, which Vulkan calls a set, and a binding.
#[derive(Clone)]
pub struct Descriptor {
    pub group: u32,
    pub binding: u32,
    /// The author's name.
    pub name: String,
    /// Its length, if it is an array.
    pub length: Option<u32>,
}

impl Descriptor {
    /// What tells it from others in every stage.
    fn key(&self) -> Key {
        (self.group, self.binding, self.count())
    }

    pub fn count(&self) -> u32 {
        self.length.unwrap_or(1)
    }
}

type Key = (u32, u32, u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    UniformBuffer,
    StorageBuffer,
    Texture,
    Image,
}

/// A stage's need for binding points.
#[derive(Clone)]
pub struct Use {
    pub stage: Stage,
    pub kind: Kind,
    pub resource: Descriptor,
    /// With none, a texture shares any unit of its own that doesn't compare. A combined sampler is its own.
    pub sampler: Option<Descriptor>,
    /// Whether the unit's GLSL sampler is a shadow sampler.
    pub compares: bool,
    /// Whether each element of the texture has the sampler's element of the same number, and no other.
    pub is_combined: bool,
}

impl Use {
    /// The units that each element of the texture takes.
    pub fn width(&self) -> u32 {
        self.sampler.as_ref().filter(|_| !self.is_combined).map_or(1, Descriptor::count)
    }

    pub fn count(&self) -> u32 {
        self.resource.count().saturating_mul(self.width())
    }
}

struct Occupant {
    resource: Key,
    sampler: Option<Key>,
    compares: bool,
    first: u32,
    count: u32,
}

/// What is bound at each binding point.
pub struct Slots<'c> {
    caps: &'c Caps,
    occupants: [Vec<Occupant>; 4],
    /// The first of each run of texture units that a stage uses, and how many it has with that run.
    units: [Vec<(u32, u32)>; Stage::ALL.len()],
    /// By group, binding, element and name.
    resources: BTreeMap<(u32, u32, u32, String), Vec<Slot>>,
}

impl<'c> Slots<'c> {
    /// Numbers `uses`. Whether the target has room for one, [`slot`](Self::slot) says.
    pub fn assign<'u>(uses: impl IntoIterator<Item = &'u Use>, caps: &'c Caps) -> Self {
        let mut slots = Self {
            caps,
            occupants: Default::default(),
            units: Default::default(),
            resources: BTreeMap::new(),
        };
        let mut uses = Vec::from_iter(uses);
        uses.sort_by_key(|it| {
            (it.resource.key(), it.sampler.is_none(), it.sampler.as_ref().map(Descriptor::key))
        });
        uses.into_iter().for_each(|wanted| _ = slots.slot(wanted));
        slots
    }

    /// The first binding point for `wanted`, or the limit that it passes.
    pub fn slot(&mut self, wanted: &Use) -> Result<u32, String> {
        let (slot, limit, what): (fn(u32) -> Slot, _, _) = match wanted.kind {
            Kind::UniformBuffer => (Slot::UniformBuffer, Limit::MaxUniformBufferBindings, "uniform buffers"),
            Kind::StorageBuffer => {
                (Slot::StorageBuffer, Limit::MaxShaderStorageBufferBindings, "storage buffers")
            }
            Kind::Texture => (Slot::Texture, Limit::MaxCombinedTextureImageUnits, "texture units"),
            Kind::Image => (Slot::Image, Limit::MaxImageUnits, "storage textures"),
        };
        let too_many = |who: &str, most: i64, limit: Limit| {
            Err(format!("{who} needs more than the {most} {what} that the target has (`{limit}`)"))
        };
        let (resource, sampler) = (wanted.resource.key(), wanted.sampler.as_ref().map(Descriptor::key));
        let (compares, count) = (wanted.compares, wanted.count());
        let occupants = &mut self.occupants[wanted.kind as usize];
        let suits = |it: &&Occupant| {
            (it.resource, it.compares, it.count) == (resource, compares, count)
                && (sampler.is_none() || it.sampler == sampler)
        };
        let first = match occupants.iter().find(suits) {
            Some(known) => known.first,
            None => {
                let first = occupants.last().map_or(0, |last| last.first + last.count);
                // A limit of 0 means that the feature is missing, which is refused or polyfilled later.
                let most = Some(self.caps.limit(limit)).filter(|&most| most > 0).unwrap_or(i64::MAX);
                let most = most.min(MOST_SLOTS.into());
                if i64::from(first) + i64::from(count) > most {
                    return too_many("the program", most, limit);
                }
                occupants.push(Occupant { resource, sampler, compares, first, count });
                first
            }
        };
        if wanted.kind == Kind::Texture {
            let units = &mut self.units[wanted.stage as usize];
            let total = units.iter().find(|run| run.0 == first).map(|run| run.1).unwrap_or_else(|| {
                units.push((first, units.last().map_or(0, |run| run.1) + count));
                units[units.len() - 1].1
            });
            let limit = match wanted.stage {
                Stage::Vertex => Some(Limit::MaxVertexTextureImageUnits),
                Stage::Fragment => Some(Limit::MaxTextureImageUnits),
                Stage::Compute => {
                    Some(Limit::MaxComputeTextureImageUnits).filter(|&it| self.caps.limit(it) > 0)
                }
                _ => None,
            };
            if let Some(limit) = limit.filter(|&limit| i64::from(total) > self.caps.limit(limit)) {
                return too_many(&format!("the {} stage", wanted.stage), self.caps.limit(limit), limit);
            }
        }
        for at in 0..count {
            self.record(&wanted.resource, at / wanted.width(), slot(first + at));
            if let Some(sampler) = &wanted.sampler {
                self.record(sampler, at % sampler.count(), Slot::Sampler(first + at));
            }
        }
        Ok(first)
    }

    fn record(&mut self, descriptor: &Descriptor, element: u32, slot: Slot) {
        let Descriptor { group, binding, name, length } = descriptor;
        let name = if length.is_some() { format!("{name}[{element}]") } else { name.clone() };
        let slots = self.resources.entry((*group, *binding, element, name)).or_default();
        if !slots.contains(&slot) {
            slots.push(slot);
        }
    }

    pub fn into_resources(self) -> Vec<Resource> {
        let resource =
            |((group, binding, element, name), slots)| Resource { name, group, binding, element, slots };
        self.resources.into_iter().map(resource).collect()
    }
}
