//! Compute shaders over a million words: polyfilled, against the driver's own stage.

use super::draw::marked;
use crate::measure::{Clock, Goal, Unit, alternate, peak_rise, report, report_in};
use crate::scene::Scene;
use anyhow::{Result, ensure};
use glfit::reflection::BlockKind;
use glfit::{Feature, Program, Rung, Source, Stage};

const WORDS: u32 = 1 << 20;

/// What every kernel starts with. Each word of `given` is a random one below 256, and the others start at zero.
const BUFFERS: &str = "#version 430
    layout(std430, binding = 0) readonly buffer Given { uint given[]; };
    layout(std430, binding = 1) buffer Results { uint results[]; };
    layout(std430, binding = 2) buffer Totals { uint totals[]; };\n";

const HISTOGRAM: &str = "layout(local_size_x = 256) in;
    shared uint bins[256];
    void main() {
        uint own = gl_LocalInvocationID.x;
        bins[own] = 0u;
        barrier();
        atomicAdd(bins[given[gl_GlobalInvocationID.x]], 1u);
        barrier();
        if (bins[own] > 0u) atomicAdd(totals[own], bins[own]);
    }";

const REDUCTION: &str = "layout(local_size_x = 256) in;
    shared uint sums[256];
    void main() {
        uint own = gl_LocalInvocationID.x;
        sums[own] = given[gl_GlobalInvocationID.x];
        barrier();
        for (uint width = 128u; width > 0u; width >>= 1) {
            if (own < width) sums[own] += sums[own + width];
            barrier();
        }
        if (own == 0u) atomicAdd(totals[0], sums[0]);
    }";

/// A prefix sum takes three dispatches: within each work group, over their totals, and to add those.
const SCAN: &str = "layout(local_size_x = 256) in;
    shared uint sums[256];
    uint scan(uint sum) {
        uint own = gl_LocalInvocationID.x;
        for (uint step = 1u; step < 256u; step <<= 1) {
            sums[own] = sum;
            barrier();
            if (own >= step) sum += sums[own - step];
            barrier();
        }
        return sum;
    }";
const SCAN_GROUPS: &str = "void main() {
        uint sum = scan(given[gl_GlobalInvocationID.x]);
        results[gl_GlobalInvocationID.x] = sum;
        if (gl_LocalInvocationID.x == 255u) totals[gl_WorkGroupID.x] = sum;
    }";
const SCAN_TOTALS: &str = "shared uint carried;
    void main() {
        uint before = 0u;
        for (uint first = 0u; first < uint(totals.length()); first += 256u) {
            uint at = first + gl_LocalInvocationID.x, total = totals[at], sum = before + scan(total);
            totals[at] = sum - total;
            if (gl_LocalInvocationID.x == 255u) carried = sum;
            barrier();
            before = carried;
        }
    }";
const SCAN_ADD: &str = "void main() { results[gl_GlobalInvocationID.x] += totals[gl_WorkGroupID.x]; }";

/// Rows of 128 floats, times 128 rows of 1,024. The sums are whole numbers below 2^24, and so exact.
const PRODUCT: &str = "layout(local_size_x = 16, local_size_y = 16) in;
    shared float left[16][16], right[16][16];
    void main() {
        uvec2 own = gl_LocalInvocationID.xy, at = gl_GlobalInvocationID.xy;
        float sum = 0.0;
        for (uint first = 0u; first < 128u; first += 16u) {
            left[own.y][own.x] = float(given[at.y * 128u + first + own.x]);
            right[own.y][own.x] = float(given[(first + own.y + 512u) * 1024u + at.x]);
            barrier();
            for (uint k = 0u; k < 16u; k++) sum += left[own.y][k] * right[k][own.x];
            barrier();
        }
        results[at.y * 1024u + at.x] = floatBitsToUint(sum);
    }";

const GATHER: &str = "layout(local_size_x = 256) in;
    void main() {
        uint at = gl_GlobalInvocationID.x;
        results[at] = given[at] * 3u + given[at ^ 1u];
    }";

/// The text of a kernel after [`BUFFERS`], and its work groups for so many words.
type Dispatch = (&'static [&'static str], fn(u32) -> [u32; 3]);

const EACH_256: fn(u32) -> [u32; 3] = |words| [words / 256, 1, 1];

/// Each row's name, what is hidden, its dispatches and its goal.
const ROWS: &[(&str, &[&str], &[Dispatch], Goal)] = &[
    ("histogram", CPU_ONLY, &[(&[HISTOGRAM], EACH_256)], Goal::AtMost(4.0)),
    ("shared-memory reduction", CPU_ONLY, &[(&[REDUCTION], EACH_256)], Goal::AtMost(4.0)),
    (
        "prefix sum",
        CPU_ONLY,
        &[
            (&[SCAN, SCAN_GROUPS], EACH_256),
            (&[SCAN, SCAN_TOTALS], |_| [1; 3]),
            (&[SCAN, SCAN_ADD], EACH_256),
        ],
        Goal::AtMost(4.0),
    ),
    (
        "tiled matrix product",
        CPU_ONLY,
        &[(&[PRODUCT], |words| [64, words / 1024 / 16, 1])],
        Goal::AtMost(4.0),
    ),
    ("gather", CPU_ONLY, &[(&[GATHER], EACH_256)], Goal::AtMost(2.0)),
    ("gather", &["compute", "storage-buffers"], &[(&[GATHER], EACH_256)], Goal::AtMost(2.0)),
];

/// What is hidden so that the processor runs every kernel.
const CPU_ONLY: &[&str] =
    &["compute", "storage-buffers", "gather-kernel", "scatter-kernel", "blended-atomics"];

struct Side {
    scene: Scene,
    dispatches: Vec<(Program, [u32; 3])>,
    /// Each with its bytes.
    buffers: [(glow::Buffer, usize); 3],
}

impl Side {
    fn open(without: &[&str], dispatches: &[Dispatch], words: u32) -> Result<Self> {
        let (scene, mut random) = (Scene::open(without)?, fastrand::Rng::with_seed(1));
        let given = Vec::from_iter((0..words).map(|_| random.u32(..256)));
        let buffers = [given, vec![0; words as usize], vec![0; words as usize / 256]];
        let buffers = buffers.map(|words| (scene.buffer(bytemuck::cast_slice(&words)), 4 * words.len()));
        for (binding, (buffer, _)) in (0..).zip(buffers) {
            scene.shim.bind_block_buffer(BlockKind::Storage, binding, Some(buffer))?;
        }
        let link = |(texts, groups): &Dispatch| -> Result<_> {
            let program =
                scene.shim.program(&[Source::glsl(Stage::Compute, [BUFFERS, &texts.concat()].concat())])?;
            ensure!(
                program.plan().polyfills(Feature::Compute) != without.is_empty(),
                "the wrong rung was taken"
            );
            Ok((program, groups(words)))
        };
        Ok(Self { dispatches: dispatches.iter().map(link).collect::<Result<_>>()?, scene, buffers })
    }

    fn time(&self) -> f64 {
        self.scene.time(Clock::Process, || {
            for (program, groups) in &self.dispatches {
                // SAFETY: the kernels stay within their buffers.
                unsafe { self.scene.shim.dispatch(program, *groups) }.unwrap();
                self.scene.shim.memory_barrier(glow::ALL_BARRIER_BITS);
            }
        })
    }

    /// The buffers that are written, after one run.
    fn results(&self) -> Vec<u8> {
        self.time();
        self.buffers[1..].iter().flat_map(|(buffer, _)| self.scene.contents(*buffer)).collect()
    }
}

pub fn kernels() -> Result<()> {
    for &(name, without, dispatches, goal) in ROWS {
        let (ours, native) = (Side::open(without, dispatches, WORDS)?, Side::open(&[], dispatches, WORDS)?);
        let results = ours.results();
        ensure!(
            results == native.results() && results.iter().any(|byte| *byte != 0),
            "the {name}'s results differ"
        );
        let Some(Rung::Polyfill(rung)) = ours.dispatches[0].0.plan().rungs.get(&Feature::Compute) else {
            continue;
        };
        let measure = marked(&ours.scene, &format!("Compute by `{rung}`, {name} of 1,048,576 words"));
        report(&measure, "native", &alternate(7, || ours.time(), || native.time()), goal);

        let large = Side::open(without, dispatches, 10 * WORDS)?;
        let memory = [peak_rise(|| large.time())?, large.buffers.iter().map(|it| it.1 as f64).sum()];
        let rounds = alternate(3, || large.time() / 10.0, || ours.time());
        report("… a tenth of its time for ten times as many", "the time above", &rounds, Goal::AtMost(1.5));
        report_in(Unit::Bytes, "… and its extra memory", "the buffers", &[memory], Goal::AtMost(1.25));
    }
    Ok(())
}
