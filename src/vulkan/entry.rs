//! Chooses one entry point for each stage.

use crate::{Diagnostic, DiagnosticKind, Options, Stage};

/// An entry point.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub stage: Stage,
    pub name: &'a str,
    /// The position of its module.
    pub module: usize,
}

/// The entry points of the program, in pipeline order. `modules` has the modules' names, and `place`
/// points an error at an entry point.
pub fn choose<'a>(
    all: &[Candidate<'a>],
    modules: &[&str],
    options: &Options,
    place: impl Fn(Diagnostic, Candidate) -> Diagnostic,
) -> Result<Vec<Candidate<'a>>, Diagnostic> {
    let refuse = |message: String| {
        let list = all.iter().map(|c| format!("{} `{}` in `{}`", c.stage, c.name, modules[c.module]));
        let note = format!("the entry points are: {}", list.collect::<Vec<_>>().join(", "));
        Diagnostic::error(DiagnosticKind::Link, message).note(note)
    };
    let wanted = &options.entry_points;
    if all.is_empty() {
        let message =
            format!("there is no vertex, fragment or compute entry point in `{}`", modules.join("` or `"));
        return Err(Diagnostic::error(DiagnosticKind::Link, message));
    }
    let is = |c: &Candidate, (stage, name): &(Stage, String)| c.stage == *stage && c.name == name;
    if let Some((stage, name)) = wanted.iter().find(|w| !all.iter().any(|c| is(c, w))) {
        return Err(refuse(format!("there is no {stage} entry point `{name}`")));
    }

    // A fragment stage is of no use alone, so naming it is enough.
    let names = |stage| wanted.iter().any(|w| w.0 == stage);
    let any_vertex = names(Stage::Fragment) && !names(Stage::Vertex) && !options.separable;
    let is_chosen = |c: &Candidate| {
        wanted.is_empty() || wanted.iter().any(|w| is(c, w)) || any_vertex && c.stage == Stage::Vertex
    };
    let mut chosen: Vec<_> = all.iter().copied().filter(is_chosen).collect();
    chosen.sort_by_key(|c| c.stage);
    for pair in chosen.windows(2) {
        let (first, second) = (pair[0].name, pair[1].name);
        let message = match pair[1].stage {
            stage if stage == pair[0].stage => {
                format!("choose one {stage} entry point: `{first}` or `{second}`")
            }
            Stage::Compute => format!("choose either the compute entry point `{second}` or the others"),
            _ => continue,
        };
        return Err(place(refuse(message), pair[1]));
    }
    Ok(chosen)
}
