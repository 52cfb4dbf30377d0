//! Keeps `docs/features.md` the same as the tables in `src/caps/`.

use crate::target;
use glfit::caps::{ApiFeature, GlslVersion, NEVER, Remedy};
use glfit::{Caps, Feature, Polyfill, Rung};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/features.md");
const COMMAND: &str = "GLFIT_BLESS=1 cargo test --test features matrix";
const TARGETS: [&str; 6] = ["gl2.1", "gl3.3", "gl4.1", "gles2.0", "gles3.0", "gles3.1"];

fn row(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", Vec::from_iter(cells).join(" | "))
}

fn heading(title: &str, columns: &[&str]) -> String {
    format!("\n## {title}\n\n| {} |\n|{}\n", columns.join(" | "), "---|".repeat(columns.len()))
}

fn code(names: impl IntoIterator<Item = &'static str>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")
}

fn feature_row(feature: Feature, targets: &[Caps]) -> String {
    let availability = feature.availability();
    let versions =
        [GlslVersion::desktop(availability.desktop.max(110)), GlslVersion::es(availability.es.max(100))];
    let core = versions
        .iter()
        .filter(|it| it.number != NEVER)
        .map(|it| it.context().to_string().replace("OpenGL", "GL"));
    let native = core.chain(availability.extensions.iter().map(|it| format!("`{}`", &it.name()[3..])));
    let rungs = targets.iter().map(|caps| match caps.rung(feature) {
        Some(Rung::Polyfill(polyfill)) => code([polyfill.name()]),
        Some(_) => "core".to_owned(),
        None => "–".to_owned(),
    });
    let about = format!("{}: {}", code([feature.name()]), feature.summary());
    row([about, Vec::from_iter(native).join(", ")].into_iter().chain(rungs))
}

fn page() -> String {
    let mut page = format!(
        "# Feature matrix\n\n\
         Generated from the tables in `src/caps/`, by `{COMMAND}`.\n\n\
         The last columns show what each version gets with no extensions: its own feature, a [polyfill](#polyfills), or\n\
         [nothing](#what-opengl-es-30-has-no-rung-for) (–).\n\
         An extension that a context has comes before any polyfill. A shader that needs a feature with no\n\
         rung is refused, with its line and what would provide it. `glfit probe` shows the rungs of a real context.\n"
    );
    let (targets, columns) = (TARGETS.map(target), [&["Feature", "Native with"][..], &TARGETS].concat());
    for group in Feature::ALL.chunk_by(|a, b| a.group() == b.group()) {
        page += &heading(&format!("{:?}", group[0].group()), &columns);
        page.extend(group.iter().map(|feature| feature_row(*feature, &targets)));
    }
    page += &heading("Polyfills", &["Polyfill, best first", "Supplies", "Needs", "How"]);
    page.extend(Polyfill::ALL.iter().map(|polyfill| {
        let [supplies, needs] =
            [polyfill.supplies(), polyfill.needs()].map(|it| code(it.iter().map(|it| it.name())));
        row([code([polyfill.name()]), supplies, needs, polyfill.how().to_owned()])
    }));
    page += "\n## What OpenGL ES 3.0 has no rung for\n";
    for (title, reasons) in crate::unavailable::ALL {
        page += &format!("\n| {title} | Why |\n|---|---|\n");
        page.extend(
            reasons.iter().map(|(all, why)| row([code(all.iter().map(|it| it.name())), why.to_string()])),
        );
    }
    page += &heading("The API of a provided version", &["Part", "Lacking in", "glfit"]);
    page.extend(ApiFeature::ALL.iter().map(|feature| {
        let is_early = feature.is_in(&target("gl3.3"));
        let devices: &[&str] = if is_early { &["gl3.1", "gles3.0", "gles3.2"] } else { &["gl3.3", "gl4.1"] };
        let lacking = devices.iter().copied().filter(|name| !feature.is_in(&target(name)));
        let remedy = match feature.remedy() {
            Remedy::Emulated(how) => how.to_owned(),
            Remedy::Refused(rule) => format!("**Refused.** {rule}"),
            Remedy::Needed => "The driver must have it.".into(),
        };
        row([format!("`{feature}`: {}", feature.summary()), code(lacking), remedy])
    }));
    page + "\nThese are the parts of the [provided versions](provide.md) that each lesser one lacks if it has no extensions.\n"
}

#[test]
fn the_page_is_current() {
    if std::env::var_os("GLFIT_BLESS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    let saved = std::fs::read_to_string(PAGE).unwrap();
    assert!(saved.lines().eq(page().lines()), "docs/features.md is out of date; run `{COMMAND}`");
}
