//! Runs a dispatch.
//!
//! Threads take batches of work groups in ascending order, and run each to its end. So whenever a work group runs, every
//! earlier one has at least been taken, and one that waits for an earlier one doesn't wait for ever.

mod bound;
mod check;
mod clock;
mod images;
mod lanes;
mod machine;
mod memory;
mod sample;
mod textures;
mod words;

use super::{Fault, Kernel, Outcome, Resources, RunOptions};
use bound::Bound;
use clock::Clock;
use machine::Machine;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// How long a dispatch runs on the caller's thread alone. Starting others would take longer than a short one does.
const ALONE: Duration = Duration::from_micros(100);
/// The most batches that a thread takes at once.
const MOST_TAKEN: u64 = 32;

/// What the threads of a dispatch share.
struct Dispatch<'a> {
    kernel: &'a Kernel,
    groups: [u32; 3],
    bound: Bound<'a>,
    options: &'a RunOptions,
    /// The number of work groups, and the first that no thread has taken.
    total: u64,
    next: AtomicU64,
    fault: OnceLock<Fault>,
}

impl Dispatch<'_> {
    /// `gl_WorkGroupID` of the work group with this number.
    fn group_id(&self, group: u64) -> [u32; 3] {
        position(group, self.groups)
    }

    /// Runs `batches` batches at a time, until none is left or `should_pause` holds.
    fn work(&self, machine: &mut Machine, batches: u64, should_pause: impl Fn() -> bool) {
        let size = u64::from(self.kernel.code.groups_per_batch);
        while self.fault.get().is_none() && !should_pause() {
            let first = self.next.fetch_add(batches * size, Ordering::Relaxed);
            if first >= self.total {
                return;
            }
            for start in (first..self.total.min(first + batches * size)).step_by(size as usize) {
                if let Err(fault) = machine.run(start, size.min(self.total - start) as usize) {
                    self.fault.get_or_init(|| fault);
                    return;
                }
            }
        }
    }
}

/// The coordinates of the cell with this number, where x changes fastest.
fn position(number: u64, size: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = size.map(u64::from);
    [number % width, number / width % height, number / width / height].map(|it| it as u32)
}

/// Extends `range`, which may be empty, over `more`.
fn cover(range: &mut Range<usize>, more: Range<usize>) {
    match (range.start == range.end, more.is_empty()) {
        (_, true) => {}
        (true, _) => *range = more,
        _ => *range = range.start.min(more.start)..range.end.max(more.end),
    }
}

pub fn dispatch(
    kernel: &Kernel,
    groups: [u32; 3],
    resources: &mut Resources,
    options: &RunOptions,
) -> Result<Outcome, Fault> {
    static PROCESSORS: OnceLock<usize> = OnceLock::new();
    let total = groups.into_iter().try_fold(1_u64, |total, side| total.checked_mul(side.into()));
    let total = total.filter(|total| *total < 1 << 62);
    let total =
        total.ok_or_else(|| Fault::Resources(format!("{groups:?} work groups are too many to count")))?;
    let bound = Bound::new(&kernel.interface, resources)?;
    let dispatch = Dispatch { kernel, groups, bound, options, total, next: 0.into(), fault: OnceLock::new() };
    let most_threads = match options.threads {
        _ if options.check => 1,
        0 => *PROCESSORS.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from)),
        threads => threads,
    };

    let (mut machine, clock) = (Machine::new(&dispatch), Clock::start());
    dispatch.work(&mut machine, 1, || most_threads > 1 && clock.elapsed() > ALONE);
    let left = total
        .saturating_sub(dispatch.next.load(Ordering::Relaxed))
        .div_ceil(kernel.code.groups_per_batch.into());
    let mut written = Vec::new();
    if left > 0 && dispatch.fault.get().is_none() {
        let threads = left.min(most_threads as u64);
        let batches = if kernel.code.may_wait { 1 } else { (left / threads / 8).clamp(1, MOST_TAKEN) };
        let help = || {
            let mut machine = Machine::new(&dispatch);
            dispatch.work(&mut machine, batches, || false);
            machine.finish().written
        };
        std::thread::scope(|scope| {
            // Where a thread can't be started, the others do its share.
            let start =
                |_| std::thread::Builder::new().name("glfit-compute".into()).spawn_scoped(scope, help).ok();
            let others = Vec::from_iter((1..threads).map_while(start));
            dispatch.work(&mut machine, batches, || false);
            written.extend(
                others
                    .into_iter()
                    .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            );
        });
    }
    let mut outcome = machine.finish();
    for ranges in written {
        outcome.written.iter_mut().zip(ranges).for_each(|(range, more)| cover(range, more));
    }
    dispatch.fault.into_inner().map_or(Ok(outcome), Err)
}
