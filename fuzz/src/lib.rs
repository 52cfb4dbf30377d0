//! What the targets share: the choice of settings, and what must hold of every result.
//!
//! An input is a plain shader, so that any shader is a seed and any finding can be read. Its length
//! chooses the target and the options.

use glfit::caps::{Extension, Workaround};
use glfit::{Caps, Diagnostic, DiagnosticKind, Diagnostics, Options, SmallFloats, Source, Stage};
use std::sync::LazyLock;

/// One that ends in `+` has every extension. Their number is a prime, so each meets every option.
const TARGETS: [&str; 13] = [
    "gles2.0", "gl4.6", "gles3.0", "gl2.1", "gl3.3", "webgl1", "gles3.1", "gl3.0", "webgl2", "gles3.2",
    "gles2.0+", "gles3.1+", "gl3.3+",
];

fn target(name: &str) -> Caps {
    let bare = Caps::named(name.trim_end_matches('+').parse().unwrap());
    let extensions = Extension::ALL.iter().filter(|_| name.ends_with('+'));
    extensions.fold(bare, |caps, extension| caps.with_extension(extension.name()))
}

/// The name of the target for `input`, its capabilities, and the options.
pub fn settings(input: &[u8]) -> (&'static str, &'static Caps, Options) {
    static CAPS: LazyLock<[Caps; TARGETS.len()]> = LazyLock::new(|| TARGETS.map(target));
    let (target, choice) = (input.len() % TARGETS.len(), input.len() % 7);
    let mut options = Options::default();
    match choice {
        0 => options.separable = true,
        1 => options.workarounds = Workaround::ALL.iter().map(|workaround| (*workaround, true)).collect(),
        2 => options.small_floats = SmallFloats::Least,
        3 => options.views = Some(2),
        _ => {}
    }
    (TARGETS[target], &CAPS[target], options)
}

/// The shaders in `text`. A line such as `//vert` starts one; what comes before the first is a fragment shader.
pub fn shaders(text: &str) -> Vec<Source<'static>> {
    let mut shaders = vec![(Stage::Fragment, String::new())];
    for line in text.split_inclusive('\n') {
        match line.strip_prefix("//").and_then(|name| Stage::from_name(name.trim_end())) {
            Some(stage) => shaders.push((stage, String::new())),
            None => shaders.last_mut().unwrap().1.push_str(line),
        }
    }
    let written = shaders.into_iter().filter(|(_, text)| !text.is_empty());
    written.map(|(stage, text)| Source::glsl(stage, text)).collect()
}

/// Diagnostics must print, and none may blame glfit.
pub fn judge(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().take(2) {
        assert!(!diagnostic.to_string().is_empty());
    }
    if let Some(fault) = diagnostics.iter().find(|it| it.kind == DiagnosticKind::Internal) {
        panic!("{fault}");
    }
}

/// Checks one shader alone, and gives the first error.
pub fn check(source: &Source, options: &Options) -> Option<Diagnostic> {
    let result = glfit::check(source, options);
    judge(result.as_ref().unwrap_or_else(|Diagnostics(errors)| errors));
    result.err()?.errors().next().cloned()
}

/// Translates a program. Whatever comes out must be GLSL by the letter of the specification.
pub fn translate(sources: &[Source], name: &str, caps: &Caps, options: &Options) {
    let translation = match glfit::translate(sources, caps, options) {
        Ok(translation) => translation,
        Err(refusal) => return judge(&refusal.0),
    };
    judge(&translation.warnings);
    if let Err(refusal) = translation.check_limits(caps, sources) {
        judge(&refusal.0);
    }
    let strict = Options::default().with(|it| it.strict = true);
    for shader in &translation.shaders {
        let error = check(&Source::glsl(shader.stage, &*shader.text), &strict);
        if let Some(error) = error.filter(|error| error.kind != DiagnosticKind::Limit) {
            panic!("the output for {name} is refused: {error}\n{}", shader.text);
        }
    }
}
