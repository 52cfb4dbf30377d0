//! Seeded random sequences, with polyfills forced. Each call must give the errors, the answers and the
//! pixels that it gives natively.
//!
//! `GLFIT_SEEDS=100` tries more sequences. One that fails is cut down, and printed as a line for [`found`].

mod call;
mod draws;
mod found;
mod generate;
mod player;
mod programs;
mod shaders;
mod targets;

use crate::egl::Profile::{self, *};
use crate::loader::{Turn, hiding};
use crate::objects::is_near;
use call::Call;
use player::{Player, Seen};

const SEEDS: u64 = 2;
const CALLS: usize = 300;

/// What every setup hides, but for the two that hide nothing.
const ALWAYS: &str =
    "draw-parameters base-vertex base-instance multi-draw dual-source uniform-locations bindings";

/// A context, and the rungs to which the wrapped loader is forced on it.
#[derive(Clone, Copy, Debug)]
enum Setup {
    Untouched,
    Translated,
    ExtFetch,
    FetchBarrier,
    SampledTarget,
    DestinationCopy,
    EsTwoPass,
}

impl Setup {
    fn profile(self) -> Profile {
        match self {
            Self::ExtFetch | Self::FetchBarrier | Self::Translated => Core,
            Self::Untouched | Self::SampledTarget | Self::DestinationCopy => Compatibility,
            Self::EsTwoPass => Es,
        }
    }

    fn settings(self) -> glfit::intercept::Settings {
        let fetch = "framebuffer-fetch framebuffer-fetch-non-coherent";
        match self {
            Self::Untouched => hiding(""),
            Self::Translated => hiding("").with(|it| it.translate_all = true),
            Self::ExtFetch => hiding(ALWAYS),
            Self::FetchBarrier => hiding(&format!("{ALWAYS} framebuffer-fetch two-pass")),
            Self::SampledTarget | Self::EsTwoPass => hiding(&format!("{ALWAYS} {fetch}")),
            Self::DestinationCopy => {
                hiding(&format!("{ALWAYS} {fetch} sampled-target two-pass texel-access"))
            }
        }
    }
}

/// The first call that goes another way through the wrapped loader.
struct Difference {
    index: usize,
    how: String,
}

/// Plays `calls` both ways, and gives the number of pictures in which a draw showed.
fn compare(turn: &Turn, setup: Setup, calls: &[Call]) -> Result<usize, Difference> {
    let [native, wrapped] = turn.both(&setup.settings(), || Player::play(setup.profile(), calls));
    for (index, (native, wrapped)) in std::iter::zip(&native, &wrapped).enumerate() {
        let mut pixels = std::iter::zip(&native.pixels, &wrapped.pixels).enumerate();
        let how = if wrapped.may_be_refused && wrapped.error == glow::INVALID_OPERATION {
            continue;
        } else if native.error != wrapped.error {
            format!("the error is {:#x}, and natively {:#x}", wrapped.error, native.error)
        } else if native.answer != wrapped.answer {
            format!("the answer is\n    {}\nand natively\n    {}", wrapped.answer, native.answer)
        } else if let Some((at, (native, wrapped))) = pixels.find(|(_, (a, b))| !is_near(**a, **b)) {
            format!("pixel {at} is {wrapped:?}, and natively {native:?}")
        } else {
            continue;
        };
        return Err(Difference { index, how });
    }
    Ok(native.iter().filter(|Seen { pixels, .. }| pixels.iter().any(|pixel| *pixel != pixels[0])).count())
}

/// Leaves out ever shorter runs of calls, for as long as what is left still fails.
fn shrink(
    turn: &Turn,
    setup: Setup,
    mut calls: Vec<Call>,
    mut difference: Difference,
) -> (Vec<Call>, Difference) {
    log::set_max_level(log::LevelFilter::Off);
    calls.truncate(difference.index + 1);
    for run in [64, 16, 4, 1, 1] {
        let mut end = calls.len();
        while end > 0 {
            let start = end.saturating_sub(run);
            let fewer = [&calls[..start], &calls[end..]].concat();
            if let Err(still) = compare(turn, setup, &fewer) {
                (calls, difference) = (fewer, still);
            }
            end = start;
        }
    }
    log::set_max_level(log::LevelFilter::Warn);
    (calls, difference)
}

#[track_caller]
fn replay(setup: Setup, calls: &[Call]) {
    if let Err(Difference { index, how }) = compare(&Turn::take(), setup, calls) {
        panic!("at call {index}, {:?}, {how}", calls.get(index).unwrap_or(&Call::Look));
    }
}

fn play_seeds(setup: Setup) {
    let seeds = std::env::var("GLFIT_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let (turn, mut pictures) = (Turn::take(), 0);
    for seed in 0..seeds {
        // A crash leaves this as the last line.
        println!("seed {seed}");
        let calls = generate::calls(seed << 8 | setup as u64, CALLS);
        pictures += compare(&turn, setup, &calls).unwrap_or_else(|difference| {
            let (calls, Difference { index, how }) = shrink(&turn, setup, calls, difference);
            let call = calls.get(index).unwrap_or(&Call::Look);
            // Once more, for what glfit logs.
            _ = compare(&turn, setup, &calls);
            panic!("seed {seed}: at {call:?}, {how}\nreplay({setup:?}, &{calls:?});")
        });
    }
    println!("{pictures} pictures");
    assert!(pictures as u64 >= 5 * seeds, "the sequences draw too little to show anything");
}

macro_rules! tests {
    ($($name:ident: $setup:ident,)*) => {$(
        #[test]
        fn $name() {
            play_seeds(Setup::$setup)
        }
    )*};
}

tests! {
    untouched: Untouched,
    translated: Translated,
    ext_fetch: ExtFetch,
    fetch_barrier: FetchBarrier,
    sampled_target: SampledTarget,
    destination_copy: DestinationCopy,
    es_two_pass: EsTwoPass,
}
