//! What the shaders must carry out of the samplers' state, for the length of one draw. Whoever holds that state in the
//! driver's place fills it in.

use crate::plan::{Sampling, TextureFact};
use std::cell::{Cell, RefCell};

/// The values of one texture unit's facts. [`TextureFact`] says what each holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct SamplerFacts {
    pub filters: [f32; 4],
    pub lods: [f32; 4],
    pub wraps: [f32; 4],
    pub border: [f32; 4],
    pub border_high: [f32; 4],
    pub buffer_size: [f32; 4],
    pub swizzle: [f32; 4],
}

#[derive(Default)]
pub(crate) struct EmulatedSampling {
    pub variant: Cell<Sampling>,
    /// The units that have any. The others' facts are zeros.
    pub units: RefCell<Vec<(u32, SamplerFacts)>>,
}

impl EmulatedSampling {
    pub fn needs_variant(&self) -> bool {
        self.variant.get() != Sampling::default()
    }

    /// The value of `fact`, unless it is one that the driver knows.
    pub fn fact(&self, unit: u32, fact: TextureFact) -> Option<[f32; 4]> {
        let facts = || self.units.borrow().iter().find(|it| it.0 == unit).map(|it| it.1).unwrap_or_default();
        Some(match fact {
            TextureFact::Filters => facts().filters,
            TextureFact::Lods => facts().lods,
            // Only the samplers that the shaders filter or bias have levels of detail here.
            TextureFact::LodBounds | TextureFact::NearestLevel if facts().lods == [0.0; 4] => return None,
            TextureFact::LodBounds => {
                let [bias, least, most, last] = facts().lods;
                [bias, least.min(last).max(0.0), most.min(last).max(0.0), 0.0]
            }
            TextureFact::NearestLevel => [(facts().filters[2] == 1.0).into(), 0.0, 0.0, 0.0],
            TextureFact::Wraps => facts().wraps,
            TextureFact::Border => facts().border,
            TextureFact::BorderHigh => facts().border_high,
            TextureFact::BufferSize => facts().buffer_size,
            TextureFact::Swizzle => facts().swizzle,
            _ => return None,
        })
    }
}
