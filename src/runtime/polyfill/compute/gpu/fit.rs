//! Finishes the proof that a way is right, with the numbers of one dispatch.

use super::apply::{self, SUMMED_POINTS};
use super::resources::Resources;
use crate::caps::GpuVendor;
use crate::plan::{
    AXES, AxisOrder, Log, MOST_LOG_PASSES, Records, Symbol, TEXEL_ENTRY, Target, WORD_ENTRY, Way,
};
use crate::runtime::draw::job::Job;

/// A driver that is itself software takes far longer over a point than the processor's rung over a store, and reading
/// back costs it nothing. It is given no more points than these.
const MOST_SOFTWARE_POINTS: u64 = 1 << 16;

/// llvmpipe silently leaves an invocation's loops after so many rounds in all.
const MOST_SOFTWARE_ROUNDS: u64 = 65_000;

/// What the passes of one target capture.
#[derive(Default)]
pub(super) struct Capture {
    /// The number of passes, and the words of an invocation in each.
    pub parts: u32,
    pub words: u32,
    /// The invocations of a vertex.
    pub batch: u32,
    /// The entries of a log in each.
    pub slots: u32,
    /// The element at which the first invocation's record starts.
    pub first_element: i32,
}

pub(super) struct Fit {
    pub groups: [u32; 3],
    /// The invocations along each side, and in all.
    pub grid: [u32; 3],
    pub invocations: u32,
    pub order: AxisOrder,
    /// One for each target.
    pub captures: Vec<Capture>,
}

struct Numbers<'a> {
    resources: &'a Resources,
    /// How many values each digit of the ID takes.
    extents: [u32; AXES],
}

impl Numbers<'_> {
    /// The value of `symbol` for the invocation whose digits are all 0, but for a 1 along `axis`.
    fn value(&self, symbol: Symbol, axis: Option<u8>) -> u32 {
        match symbol {
            Symbol::Id(own) => (Some(own) == axis).into(),
            Symbol::Groups(side) => self.extents[3 + usize::from(side)],
            Symbol::Uniform(position) => self.resources.uniforms[position as usize],
            Symbol::Round { .. } => 0,
        }
    }

    /// The axes that have more than one value, with the neighbours of an image first.
    fn axes(&self) -> Vec<u8> {
        [0, 3, 1, 4, 2, 5].into_iter().filter(|axis| self.extents[usize::from(*axis)] > 1).collect()
    }

    /// The order in which to count so that each invocation's record follows the last one's, if there is one.
    fn order_of(&self, records: &Records) -> Option<Vec<u8>> {
        let index = |axis| records.index.evaluate(|symbol| self.value(symbol, axis));
        let (step, mut axes) = (|axis: u8| index(Some(axis)).wrapping_sub(index(None)), self.axes());
        axes.sort_by_key(|axis| step(*axis));
        let covered = axes.iter().try_fold(records.elements, |covered, axis| {
            covered.checked_mul(self.extents[usize::from(*axis)]).filter(|_| step(*axis) == covered)
        })?;
        // No index can then wrap round into the array.
        (covered < 1 << 31).then_some(axes)
    }

    fn log(&self, log: &Log, entry_words: u32) -> Option<Capture> {
        let parts = log.bound.evaluate(|symbol| self.value(symbol, None)).div_ceil(log.slots.into());
        let capture =
            Capture { words: log.slots * entry_words, batch: 1, slots: log.slots, ..Capture::default() };
        (parts <= u64::from(MOST_LOG_PASSES)).then_some(Capture { parts: parts as u32, ..capture })
    }
}

impl Fit {
    pub fn of(job: Job, resources: &Resources, way: &Way, groups: [u32; 3]) -> Option<Self> {
        let size = resources.work_group_size;
        let extents: [u32; AXES] =
            std::array::from_fn(|axis| if axis < 3 { size[axis] } else { groups[axis - 3] });
        let invocations = extents.into_iter().try_fold(1, u32::checked_mul).filter(|it| *it < 1 << 30)?;
        let (numbers, mut order, mut captures, mut points) =
            (Numbers { resources, extents }, None, Vec::new(), 0);
        for target in &way.targets {
            let capture = match target {
                Target::Records(records) => {
                    // A tile must have the same invocations in every pass.
                    let own = numbers.order_of(records).filter(|_| resources.has_block(records.block))?;
                    (*order.get_or_insert_with(|| own.clone()) == own).then_some(())?;
                    let first_element = records.index.evaluate(|symbol| numbers.value(symbol, None)) as i32;
                    Capture {
                        parts: 1,
                        words: records.record_words(),
                        batch: records.batch,
                        slots: 0,
                        first_element,
                    }
                }
                Target::Texels { image } => {
                    let image = &resources.images[*image as usize];
                    let is_layered =
                        image.binding.target != glow::TEXTURE_2D && image.binding.layer.is_none();
                    // Only desktop OpenGL has a call with which to fill the triangle whatever the app has set.
                    let is_outlined = !job.driver.is_desktop()
                        && job.polygon_modes().iter().any(|it| [glow::POINT, glow::LINE].contains(it));
                    let is_right = !image.is_sampled && !is_outlined && (is_layered || groups[2] == 1);
                    is_right.then_some(Capture { batch: 1, ..Capture::default() })?
                }
                Target::Points { log, .. } => numbers.log(log, TEXEL_ENTRY)?,
                Target::Words { block, ranges, log } | Target::Sums { block, ranges, log } => {
                    let block = resources.has_block(*block).then(|| resources.block(*block))?;
                    let (words, capture) =
                        (apply::hull(block, ranges).len() as u64, numbers.log(log, WORD_ENTRY)?);
                    apply::sides(job, words as u32)?;
                    // The words are gone over again for each run of additions, which mustn't outgrow the dispatch.
                    let own = u64::from(invocations) * u64::from(capture.parts * capture.slots);
                    let runs = if matches!(target, Target::Sums { .. }) {
                        own / u64::from(SUMMED_POINTS)
                    } else {
                        0
                    };
                    (runs * words <= 16 * (own + words)).then_some(capture)?
                }
            };
            points += u64::from(invocations) * u64::from(capture.parts * capture.slots);
            captures.push(capture);
        }
        let is_software = job.driver.caps.driver().and_then(|it| it.gpu()) == Some(GpuVendor::Software);
        let axes = order.unwrap_or_else(|| numbers.axes());
        let rounds =
            job.programs[0].plan().kernel.as_ref()?.rounds.evaluate(|symbol| numbers.value(symbol, None));
        (!is_software || points <= MOST_SOFTWARE_POINTS && rounds <= MOST_SOFTWARE_ROUNDS).then(|| Self {
            groups,
            grid: std::array::from_fn(|side| size[side] * groups[side]),
            invocations,
            order: std::array::from_fn(|at| axes.get(at).copied()),
            captures,
        })
    }
}
