//! Clocks, rounds that alternate between the two sides, and the table's lines.

use anyhow::{Context as _, Result};
use std::fmt;

/// What a time counts.
#[derive(Clone, Copy)]
pub enum Clock {
    /// The calling thread's CPU time.
    Thread,
    /// The CPU time of every thread, the rasteriser's too.
    Process,
    /// What the user waits.
    Wall,
}

impl Clock {
    fn now(self) -> f64 {
        let ids = [libc::CLOCK_THREAD_CPUTIME_ID, libc::CLOCK_PROCESS_CPUTIME_ID, libc::CLOCK_MONOTONIC];
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call writes one `timespec`.
        unsafe { libc::clock_gettime(ids[self as usize], &mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
    }

    /// The seconds that `work` takes, with the dropping of its result.
    pub fn time<R>(self, work: impl FnOnce() -> R) -> f64 {
        let start = self.now();
        std::hint::black_box(work());
        self.now() - start
    }
}

/// How many bytes the process's resident memory rises by during `work`.
pub fn peak_rise<R>(work: impl FnOnce() -> R) -> Result<f64> {
    let peak = || -> Result<f64> {
        let status = std::fs::read_to_string("/proc/self/status")?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no peak is given")?;
        Ok(1024.0 * line.trim().trim_end_matches(" kB").parse::<f64>()?)
    };
    // SAFETY: the call only gives free pages back.
    unsafe { libc::malloc_trim(0) };
    std::fs::write("/proc/self/clear_refs", "5")?;
    let before = peak()?;
    work();
    Ok(peak()? - before)
}

/// The value that `fraction` of `values` lie below.
pub fn quantile(values: impl IntoIterator<Item = f64>, fraction: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let at = (values.len() - 1) as f64 * fraction;
    let (below, above) = (values[at.floor() as usize], values[at.ceil() as usize]);
    below + (above - below) * at.fract()
}

/// One round: glfit's figure, and the other side's.
pub type Pair = [f64; 2];

/// Measures both sides. Which goes first depends on `round`, so that drift favours neither.
pub fn pair(round: usize, ours: impl FnOnce() -> f64, theirs: impl FnOnce() -> f64) -> Pair {
    if round.is_multiple_of(2) {
        [ours(), theirs()]
    } else {
        let theirs = theirs();
        [ours(), theirs]
    }
}

/// So many rounds of both sides.
pub fn alternate(rounds: usize, mut ours: impl FnMut() -> f64, mut theirs: impl FnMut() -> f64) -> Vec<Pair> {
    (0..rounds).map(|round| pair(round, &mut ours, &mut theirs)).collect()
}

#[derive(Clone, Copy)]
pub enum Goal {
    /// The other side takes at least this many times as long.
    Faster(f64),
    /// glfit takes at most this many times as much.
    AtMost(f64),
    None,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
}

/// A number with three significant digits.
struct Rounded(f64);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*}", (2.0 - self.0.log10().floor()).clamp(0.0, 4.0) as usize, self.0)
    }
}

/// The median, and half the distance between the quartiles as a share of it.
fn summary(values: &[f64]) -> (f64, String) {
    let [low, median, high] = [0.25, 0.5, 0.75].map(|fraction| quantile(values.iter().copied(), fraction));
    (median, if values.len() > 1 { format!(" ±{:.0}%", 50.0 * (high - low) / median) } else { String::new() })
}

fn figure(values: &[f64], unit: Unit) -> String {
    let (median, spread) = summary(values);
    let scales: &[_] = match unit {
        Unit::Seconds => &[(1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
        Unit::Bytes => &[(1e6, "MB"), (1e3, "kB")],
    };
    let (scale, name) =
        scales.iter().find(|(scale, _)| median >= *scale).unwrap_or(&scales[scales.len() - 1]);
    format!("{} {name}{spread}", Rounded(median / scale))
}

pub const HEADING: &str =
    "| Measure | glfit | Against | Its figure | Ratio | Goal | Met |\n|---|--:|---|--:|--:|---|---|";

/// Prints a line of times.
pub fn report(measure: &str, against: &str, rounds: &[Pair], goal: Goal) {
    report_in(Unit::Seconds, measure, against, rounds, goal);
}

pub fn report_in(unit: Unit, measure: &str, against: &str, rounds: &[Pair], goal: Goal) {
    let column = |value: fn(&Pair) -> f64| rounds.iter().map(value).collect::<Vec<_>>();
    let [ours, theirs] = [column(|it| it[0]), column(|it| it[1])].map(|values| figure(&values, unit));
    let (ratio, spread) = summary(&column(|[ours, theirs]| ours / theirs));
    let verdict = |is_met| if is_met { "yes" } else { "**no**" };
    let (ratio, goal, verdict) = match goal {
        Goal::Faster(times) => (
            format!("{}× faster", Rounded(1.0 / ratio)),
            format!("{times}× faster"),
            verdict(ratio * times <= 1.0),
        ),
        Goal::AtMost(times) => {
            (format!("{}×", Rounded(ratio)), format!("at most {times}×"), verdict(ratio <= times))
        }
        Goal::None => (format!("{}×", Rounded(ratio)), String::new(), ""),
    };
    println!("| {measure} | {ours} | {against} | {theirs} | {ratio}{spread} | {goal} | {verdict} |");
}
