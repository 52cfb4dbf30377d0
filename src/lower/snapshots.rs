//! Shows what each pass does to one small program, as a difference between before and after.
//!
//! The pass `GROUP::NAME::run` has its input in `tests/passes/GROUP/NAME.glsl`, and its snapshot beside that. The
//! first line has a target, and then the words that [`setting`] reads. A line such as `// frag` starts each stage.
//! `INSTA_UPDATE=always cargo test --lib snapshots` writes the snapshots again.

use super::{Lowering, PASSES, run};
use crate::caps::{Driver, GlslVersion, Workaround};
use crate::glsl::{self, Job, Program};
use crate::plan::{Conventions, DepthRate, Merge};
use crate::{Caps, Diagnostics, Options, Plan, Reflection, SmallFloats, Source, Stage};
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/passes");

fn setting(line: &str) -> (Caps, Options, Conventions) {
    let mut words = line.split_whitespace().skip(1);
    let mut caps = Caps::named(words.next().unwrap().parse().unwrap());
    let mut options = Options::default().with(|it| it.default_version = Some(GlslVersion::desktop(450)));
    let mut conventions = Conventions::Gl;
    for word in words {
        match word {
            "webgpu" => conventions = Conventions::WebGpu,
            "flat-lines" => options.variant.overrides_flat = true,
            "float-depth" => options.variant.writes_depth = Some(DepthRate::Pixel),
            "xor" => options.variant.supplied.merge = Some(Merge::LogicOp(glow::XOR, [[5, 6, 5, 0]; 8])),
            "bgra-points" => {
                let supplied = &mut options.variant.supplied;
                (supplied.bgra_attributes, supplied.sets_point_size, supplied.flips_point_coord) =
                    (0b10, true, true);
            }
            "outlines" => {
                (options.variant.supplied.outlines, options.variant.pass) =
                    (Some(6), crate::plan::Pass::Rasterise { is_listed: false })
            }
            "cut-lines" => {
                options.variant.supplied.clipping = Some(crate::plan::Clipping { corners: 2, planes: 1 });
                options.variant.pass = crate::plan::Pass::Rasterise { is_listed: false }
            }
            "unpaired" => (options.separable, options.pairing) = (true, crate::options::Pairing::Later),
            "first-pass" => {
                let order = [Some(0), Some(3), None, None, None, None];
                options.variant.pass = crate::plan::Pass::Kernel { way: 0, target: 0, order }
            }
            "depth-modes" => options.variant.fixed.has_depth_modes = true,
            "separable" => options.separable = true,
            "bias-and-border" => {
                (options.variant.sampling.biased, options.variant.sampling.filtered) = (1, 2)
            }
            "swizzles" => options.variant.sampling.swizzles = true,
            "stand-in-textures" => options.has_stand_in_textures = true,
            "half" => options.small_floats = SmallFloats::Half,
            "mesa" => {
                let mut profile = serde_json::to_value(&caps).unwrap();
                profile["driver"] = json!(Driver { version: "3.0 Mesa 26.0.0".into(), ..Driver::default() });
                caps = serde_json::from_value(profile).unwrap();
            }
            _ if word.starts_with("GL_") => caps = caps.with_extension(word),
            _ => _ = options.workarounds.insert(Workaround::from_name(word).unwrap(), true),
        }
    }
    (caps, options, conventions)
}

fn sources(text: &str) -> Vec<Source<'_>> {
    let source = |section| {
        let (name, code) = str::split_once(section, '\n').unwrap();
        Source::glsl(Stage::ALL.into_iter().find(|stage| stage.extension() == name).unwrap(), code)
    };
    text.split("\n// ").skip(1).map(source).collect()
}

/// The stages as they stand, and a line for each thing that the plan and the reflection hold.
fn describe(program: &mut Program, cx: &Lowering) -> String {
    let mut text = String::new();
    for index in 0..program.shaders.len() {
        // The printer goes by two lists that only the last passes fill.
        let shader = &mut program.shaders[index];
        let lists = (shader.order.clone(), shader.struct_order.clone());
        if shader.order.is_empty() {
            shader.order =
                shader.call_order(shader.function_ids().filter(|id| shader[*id].body.is_some())).unwrap();
            shader.struct_order = shader.structs(&program.types);
        }
        let shader = &program.shaders[index];
        writeln!(text, "// {}\n{}", shader.stage.extension(), glsl::print(shader, program, cx.caps).text)
            .unwrap();
        (program.shaders[index].order, program.shaders[index].struct_order) = lists;
    }
    let plans = [json!(cx.plan), json!(Plan::default())];
    let reflections = [json!(cx.reflection), json!(Reflection::default())];
    for (owner, [fields, defaults]) in [("plan", plans), ("reflection", reflections)] {
        for (field, value) in fields.as_object().unwrap() {
            let items = match value {
                _ if *value == defaults[field] => Vec::new(),
                Value::Array(items) => items.iter().map(Value::to_string).collect(),
                Value::Object(items) => items.iter().map(|(key, value)| format!("{key}: {value}")).collect(),
                _ => vec![value.to_string()],
            };
            items.iter().for_each(|item| writeln!(text, "{owner}.{field} {item}").unwrap());
        }
    }
    text
}

/// The program of `input` before and after the pass at `position`.
fn before_and_after(position: usize, input: &str) -> [String; 2] {
    let ((caps, options, conventions), sources) = (setting(input.lines().next().unwrap()), sources(input));
    let mut job = Job::new(&caps, &options);
    let states = glsl::compile(&sources, &mut job).map(|mut program| {
        let mut cx = Lowering::new(&caps, &options, conventions, &mut job.report);
        [0..position, position..position + 1].map(|passes| {
            run(&PASSES[passes], &mut program, &mut cx);
            describe(&mut program, &cx)
        })
    });
    assert!(job.report.errors() == 0, "{input}\n{}", Diagnostics(job.report.finish(&job.files)));
    states.unwrap()
}

#[test]
fn each_pass_has_a_snapshot_of_what_it_changes() {
    let passes = Vec::from_iter(PASSES.iter().map(|pass| pass.0.replace(' ', "")).enumerate());
    // That pass also makes the programs of the rungs that draw a compute shader.
    let compute = passes.iter().position(|pass| pass.1.contains("emulate_compute")).unwrap();
    let rungs = ["gather", "gather_image", "scatter", "blended_atomics"];
    for (position, path) in
        passes.into_iter().chain(rungs.map(|it| (compute, format!("stages::kernel_{it}"))))
    {
        let (group, name) = path.trim_end_matches("::run").split_once("::").unwrap();
        let (folder, name) = (Path::new(FOLDER).join(group), name.replace("::", "_"));
        let file = folder.join(&name).with_extension("glsl");
        let input = std::fs::read_to_string(&file);
        let input =
            input.unwrap_or_else(|error| panic!("`{path}` needs an input in {}: {error}", file.display()));
        let [before, after] = before_and_after(position, &input.replace('\r', ""));
        assert!(before != after, "`{path}` leaves {} as it is:\n{before}", file.display());
        let difference = similar::TextDiff::from_lines(&before, &after).unified_diff().to_string();
        insta::with_settings!(
            { snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(name, difference) }
        );
    }
}
