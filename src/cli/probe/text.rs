//! A profile on the terminal.

use super::profile::Profile;
use super::sheets::{Row, STATUSES, Sheet};
use crate::cli::screen::{BAD, FINE, GOOD, HEADING, WARNING, columns, paint, plain, wrapped};
use glfit::Feature;
use glfit::context::Device;
use glfit::suite::Behaviour;

/// The features that differ most between devices. Each has a row; the rest are listed by name.
const HEADLINES: &[Feature] = &[
    Feature::DrawParameters,
    Feature::BaseVertex,
    Feature::BaseInstance,
    Feature::MultiDraw,
    Feature::Multiview,
    Feature::DualSource,
    Feature::FramebufferFetch,
    Feature::DepthStencilFetch,
];

fn coloured(value: &str) -> String {
    match value {
        "core" | "works" | "provided" => paint(GOOD, value),
        "extension" => paint(FINE, value),
        "polyfilled" | "emulated" | "untested" => paint(WARNING, value),
        "unavailable" | "refused" | "lower" | "wrong" | "crashed" | "hung" | "missing" => paint(BAD, value),
        _ => plain(value),
    }
}

fn cells(row: &Row) -> Vec<String> {
    vec![plain(&row.name), coloured(&row.value), row.remark.clone()]
}

pub fn heading(text: &str) -> String {
    format!("\n{}\n", paint(HEADING, text))
}

/// A sheet under its title, or `otherwise` if it has no rows.
pub fn section(sheet: &Sheet, otherwise: &str) -> String {
    let rows = wrapped(&Vec::from_iter(sheet.rows.iter().map(cells)));
    heading(sheet.title) + &if rows.is_empty() { format!("{otherwise}\n") } else { rows }
}

pub fn device(profile: &Profile) -> String {
    let rows = profile.device().rows.into_iter().map(|row| vec![paint(HEADING, row.name), row.value]);
    let in_force = Vec::from_iter(profile.workarounds().rows.into_iter().map(|row| row.name));
    let in_force = (!in_force.is_empty()).then(|| vec![paint(HEADING, "Workarounds"), in_force.join(", ")]);
    let versions = Vec::from_iter(profile.providable().map(|version| version.to_string()));
    let versions = (!versions.is_empty()).then(|| {
        vec![paint(HEADING, "Can provide"), format!("{} (--versions has the costs)", versions.join(", "))]
    });
    wrapped(&Vec::from_iter(rows.chain(in_force).chain(versions)))
}

/// Every feature's status, in one screen: the commonest status stands for the features that aren't named.
pub fn headlines(profile: &Profile) -> String {
    let titles = vec![paint(HEADING, "Feature"), paint(HEADING, "Status"), "How".to_owned()];
    let rows = HEADLINES.iter().map(|feature| cells(&profile.feature(*feature)));
    let table = wrapped(&Vec::from_iter([titles].into_iter().chain(rows)));

    let others = Feature::ALL.iter().filter(|feature| !HEADLINES.contains(feature));
    let others = Vec::from_iter(others.map(|feature| profile.feature(*feature)));
    let names =
        |status| Vec::from_iter(others.iter().filter(|row| row.value == status).map(|row| &*row.name));
    let mut groups = STATUSES.map(|status| (status, names(status)));
    groups.sort_by_key(|(_, names)| names.len());
    let [named @ .., (commonest, rest)] = groups;
    let named =
        STATUSES.iter().filter_map(|status| named.iter().find(|it| it.0 == *status && !it.1.is_empty()));
    let mut rows = Vec::from_iter(named.map(|(status, names)| vec![coloured(status), names.join(", ")]));
    rows.push(vec![coloured(commonest), format!("the other {}", rest.len())]);
    format!("\n{table}{}{}", heading("Other features (--all has a row for each)"), wrapped(&rows))
}

pub fn all_features(profile: &Profile) -> String {
    let width = Feature::ALL.iter().map(|feature| feature.name().len()).max().unwrap_or(0);
    let status_width = STATUSES.iter().map(|status| status.len()).max().unwrap_or(0);
    let groups = Feature::ALL.chunk_by(|a, b| a.group() == b.group()).map(|group| {
        let rows = group.iter().map(|feature| profile.feature(*feature)).map(|row| {
            let status = coloured(&row.value) + &" ".repeat(status_width - row.value.len());
            vec![format!("{:width$}", row.name), status, row.remark]
        });
        heading(&format!("{:?}", group[0].group())) + &wrapped(&Vec::from_iter(rows))
    });
    groups.collect()
}

/// The rungs that `is_shown`, and the count of each behaviour.
pub fn findings(profile: &Profile, is_shown: impl Fn(Behaviour) -> bool) -> String {
    let shown = profile.survey.verified.iter().filter(|finding| is_shown(finding.result));
    let rows = Vec::from_iter(shown.map(|finding| cells(&profile.finding(finding))));
    format!("{}{}{}\n", heading("Verification"), wrapped(&rows), profile.tally())
}

pub fn devices(devices: &[Device]) -> String {
    let titles = ["Device", "Renderer", "Desktop", "ES", "Node"].map(|title| paint(HEADING, title));
    let rows = devices.iter().enumerate().map(|(number, device)| {
        let contexts = [&device.desktop, &device.es];
        let driver = contexts.iter().find_map(|caps| caps.as_ref()?.driver());
        let [desktop, es] = contexts.map(|caps| caps.as_ref().map(|caps| caps.version().to_string()));
        let node = device.node.as_ref().map(|path| path.display().to_string());
        let cells = [Some(number.to_string()), driver.map(|it| it.renderer.clone()), desktop, es, node];
        cells.map(|cell| plain(cell.as_deref().unwrap_or("-"))).to_vec()
    });
    columns(&Vec::from_iter([titles.to_vec()].into_iter().chain(rows)))
}
