//! Textures, samplers and pixel transfers.

mod errors;
mod images;
mod sampling;
mod tables;
mod transfers;

use crate::loader::is_wrapped;
use crate::objects::*;
use crate::rig;
use glow::*;

/// What an app has found out in one case.
struct Finding {
    case: String,
    error: u32,
    values: Vec<f64>,
    /// How far a value may be from another driver's, which follows from the precision that this one reports.
    slack: f64,
}

#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    /// Notes `values`, with any error that has been raised since the last time.
    fn near<T: Into<f64>>(&mut self, case: String, values: impl IntoIterator<Item = T>, slack: f64) {
        self.0.push(Finding {
            case,
            error: error(),
            values: values.into_iter().map(Into::into).collect(),
            slack,
        });
    }

    fn exactly<T: Into<f64>>(&mut self, case: String, values: impl IntoIterator<Item = T>) {
        self.near(case, values, 0.0);
    }

    /// Notes any error, and returns whether there was none.
    fn succeeded(&mut self, case: String) -> bool {
        self.exactly::<u8>(case, []);
        self.0.last().is_some_and(|it| it.error == NO_ERROR)
    }
}

const ES_DEVICES: [&str; 2] = ["gles3.0", "gles3.0-bare"];

/// Checks that `app` finds on each device what it does natively, in at least one case that raises no error.
#[track_caller]
fn compare_on(devices: &[&str], app: impl Fn(&mut Findings)) {
    let (mut faults, mut first) = (Vec::new(), None);
    for device in devices {
        let [native, provided] = rig::on(device, || {
            let mut findings = Findings::default();
            if first.is_none() || is_wrapped() {
                app(&mut findings);
            }
            findings.0
        });
        let native = first.get_or_insert(native);
        assert!(native.iter().any(|it| it.error == NO_ERROR));
        let provided = std::collections::HashMap::<_, _>::from_iter(provided.iter().map(|it| (&it.case, it)));
        for (native, provided) in native.iter().filter_map(|it| Some((it, *provided.get(&it.case)?))) {
            let (case, slack) = (&native.case, native.slack.max(provided.slack));
            let is_near = |a: f64, b: f64| a == b || (a - b).abs() <= slack * a.abs().max(1.0);
            let mut pairs = native.values.iter().zip(&provided.values).enumerate();
            if native.error != provided.error || native.values.len() != provided.values.len() {
                faults.push(format!("{device}: {case}: error {:#x} for {:#x}", provided.error, native.error));
            } else if let Some((at, (native, provided))) = pairs.find(|(_, (a, b))| !is_near(**a, **b)) {
                faults.push(format!("{device}: {case}: value {at} is {provided} for {native}"));
            }
        }
        assert!(!faults.is_empty() || native.iter().all(|it| provided.contains_key(&it.case)));
    }
    assert!(faults.is_empty(), "{} cases differ:\n{}", faults.len(), faults.join("\n"));
}

#[track_caller]
fn compare(app: impl Fn(&mut Findings)) {
    compare_on(&ES_DEVICES, app);
}

/// A new texture, which is left bound.
fn texture(target: u32) -> u32 {
    let texture = generate("glGenTextures");
    gl!(glBindTexture(target, texture));
    texture
}

fn level_integer(target: u32, level: i32, name: u32) -> i32 {
    let mut value = -1;
    gl!(glGetTexLevelParameteriv(target, level, name, &mut value));
    value
}

fn dimensions(target: u32) -> usize {
    match target {
        TEXTURE_1D | PROXY_TEXTURE_1D => 1,
        TEXTURE_3D | TEXTURE_2D_ARRAY | PROXY_TEXTURE_3D | PROXY_TEXTURE_2D_ARRAY => 3,
        _ => 2,
    }
}

/// `size`, with 1 for each side that `target` lacks.
fn size_for(target: u32, size: [i32; 3]) -> [i32; 3] {
    let size = if faces(target).len() == 6 { [size[0]; 3] } else { size };
    std::array::from_fn(|at| if at < dimensions(target) { size[at] } else { 1 })
}

fn faces(target: u32) -> std::ops::Range<u32> {
    if target == TEXTURE_CUBE_MAP {
        TEXTURE_CUBE_MAP_POSITIVE_X..TEXTURE_CUBE_MAP_POSITIVE_X + 6
    } else {
        target..target + 1
    }
}

fn tex_image<T>(
    target: u32,
    level: i32,
    internal: u32,
    [w, h, d]: [i32; 3],
    [format, ty]: [u32; 2],
    data: *const T,
) {
    match dimensions(target) {
        1 => gl!(glTexImage1D(target, level, internal, w, 0, format, ty, data)),
        2 => gl!(glTexImage2D(target, level, internal, w, h, 0, format, ty, data)),
        _ => gl!(glTexImage3D(target, level, internal, w, h, d, 0, format, ty, data)),
    }
}

fn random_bytes(seed: u64, len: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| random.u8(..)).collect()
}

/// Floats from 0 to 1.
fn random_floats(seed: u64, len: usize) -> Vec<f32> {
    random_bytes(seed, len).into_iter().map(|it| f32::from(it) / 255.0).collect()
}

/// The format and the type that read all of an image exactly, and the distance between its values.
fn reading(target: u32, level: i32) -> ([u32; 2], f64) {
    let ask = |name| level_integer(target, level, name);
    let sizes =
        [TEXTURE_RED_SIZE, TEXTURE_GREEN_SIZE, TEXTURE_BLUE_SIZE, TEXTURE_ALPHA_SIZE, TEXTURE_DEPTH_SIZE]
            .map(ask);
    let bits = sizes.into_iter().filter(|it| *it > 0).min().unwrap_or(8).min(22);
    let step = |bits: i32| 1.001 / f64::from((1 << bits) - 1);
    match ask(TEXTURE_RED_TYPE) as u32 {
        _ if sizes[4] > 0 => ([DEPTH_COMPONENT, FLOAT], step(bits)),
        ty @ (INT | UNSIGNED_INT) => ([RGBA_INTEGER, ty], 0.0),
        FLOAT => (
            [RGBA, FLOAT],
            step(if bits == 9 {
                7
            } else if bits < 22 {
                bits - 6
            } else {
                bits
            }),
        ),
        SIGNED_NORMALIZED => ([RGBA, FLOAT], step(bits - 1)),
        _ => ([RGBA, FLOAT], step(bits)),
    }
}

impl Findings {
    /// Notes an image's texels, which may be `steps` apart from the driver's.
    fn texels(&mut self, case: String, target: u32, level: i32, steps: f64) {
        let ([format, ty], step) = reading(target, level);
        let len: i32 = [TEXTURE_WIDTH, TEXTURE_HEIGHT, TEXTURE_DEPTH]
            .map(|it| level_integer(target, level, it))
            .iter()
            .product();
        let mut words = vec![0u32; 4 * len as usize];
        gl!(glGetTexImage(target, level, format, ty, words.as_mut_ptr()));
        let number = |word: u32| match ty {
            FLOAT => f64::from(f32::from_bits(word)),
            INT => f64::from(word as i32),
            _ => f64::from(word),
        };
        self.near(case, words.into_iter().map(number), step * steps);
    }
}
