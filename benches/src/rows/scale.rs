//! How time and memory grow with a shader's size.

use super::translate::target;
use crate::child;
use crate::measure::{Clock, Goal, Unit, alternate, report, report_in};
use anyhow::Result;
use clap::ValueEnum;
use glfit::{Options, Source, translate};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

/// The way in which a shader is large.
#[derive(Clone, Copy, ValueEnum)]
pub enum Shape {
    Functions,
    Statements,
}

/// A fragment shader of `times` times about 2.5 kB.
fn shader(shape: Shape, times: usize) -> String {
    let (mut functions, mut main) = (String::new(), String::new());
    for n in 0..8 * times {
        let step = format!(
            "    vec3 toward{n} = normalize(lights[{}].xyz - place);
    float facing{n} = max(dot(normal, toward{n}), 0.0);
    if (facing{n} > 0.{n}) {{
        sum += texture2D(picture, place.xy * {n}.5).rgb * pow(facing{n}, shine);
    }}
    for (int i = 0; i < 3; i++) sum[i] = min(sum[i], lights[i].w);\n",
            n % 4
        );
        match shape {
            Shape::Statements => main += &step,
            Shape::Functions => {
                functions += &format!("vec3 light{n}(vec3 sum) {{\n{step}    return sum;\n}}\n");
                main += &format!("    sum = light{n}(sum);\n");
            }
        }
    }
    format!(
        "#version 100\nprecision highp float;\nvarying vec3 place, normal;\nuniform vec4 lights[4];
uniform sampler2D picture;\nuniform float shine;\n{functions}void main() {{
    vec3 sum = vec3(0.0);\n{main}    gl_FragColor = vec4(sum, 1.0);\n}}\n"
    )
}

pub fn scale() -> Result<()> {
    let (caps, options) = (target("gl3.3"), Options::default());
    for (shape, name) in [(Shape::Functions, "functions"), (Shape::Statements, "statements")] {
        let usual = shader(shape, 1);
        for times in [10, 100] {
            let large = shader(shape, times);
            let per_kilobyte = |text: &str, repeats: usize| {
                let once = |_| drop(translate(&[Source::fragment(text)], &caps, &options).unwrap());
                Clock::Process.time(|| (0..repeats).for_each(once)) * 1000.0 / (text.len() * repeats) as f64
            };
            let rounds = alternate(15, || per_kilobyte(&large, 1), || per_kilobyte(&usual, times));
            let measure = format!("{} kB of {name}", large.len() / 1000);
            let against = format!("{:.1} kB of them", usual.len() as f64 / 1000.0);
            report(&format!("{measure}, time for each kB"), &against, &rounds, Goal::AtMost(1.25));
            let [peak] = child::numbers(child::command("memory").args([name, &times.to_string()]));
            let (bound, against) = (50.0 * large.len() as f64 + 2e6, "50 times the source + 2 MB");
            report_in(
                Unit::Bytes,
                &format!("{measure}, peak heap"),
                against,
                &[[peak, bound]],
                Goal::AtMost(1.0),
            );
        }
    }
    Ok(())
}

/// The most bytes that the process's first translation holds at once.
pub fn peak_memory(shape: Shape, times: usize) -> Result<f64> {
    let text = shader(shape, times);
    IS_COUNTING.store(true, Relaxed);
    translate(&[Source::fragment(&*text)], &target("gl3.3"), &Options::default())?;
    Ok(PEAK.load(Relaxed) as f64)
}

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(change: isize) {
    if IS_COUNTING.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}
