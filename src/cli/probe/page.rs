//! A profile as one web page, which needs no other file and runs no script.

use super::profile::Profile;
use super::sheets::rung_name;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use glfit::Feature;
use glfit::suite::Finding;
use minijinja::{Environment, context};

/// The least width of a picture that is worth showing when it is right; smaller ones are rows of flags.
const GALLERY_WIDTH: u32 = 16;

fn data_url(png: &Option<Vec<u8>>) -> Option<String> {
    png.as_ref().map(|bytes| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes)))
}

fn is_scene(finding: &&Finding) -> bool {
    let picture = finding.picture.as_ref().and_then(|png| image::load_from_memory(png).ok());
    picture.is_some_and(|picture| {
        let picture = picture.into_rgba8();
        picture.width() >= GALLERY_WIDTH && picture.pixels().any(|pixel| pixel != picture.get_pixel(0, 0))
    })
}

pub fn render(profile: &Profile) -> Result<String> {
    let findings = &profile.survey.verified;
    let groups = Feature::ALL.chunk_by(|a, b| a.group() == b.group()).map(|group| {
        let features = group.iter().map(|feature| {
            let rungs = findings.iter().enumerate().filter(|(_, it)| it.feature == *feature).map(|(index, it)| {
                let (is_fault, why) = (it.result.is_fault(), profile.finding(it).remark);
                context! { index, name => rung_name(it.rung), result => it.result, is_fault, why }
            });
            context! { row => profile.feature(*feature), summary => feature.summary(), rungs => Vec::from_iter(rungs) }
        });
        context! { title => format!("{:?}", group[0].group()), features => Vec::from_iter(features) }
    });
    let faults =
        findings.iter().enumerate().filter(|(_, it)| it.result.is_fault()).map(|(index, finding)| {
            let (picture, reference) = (data_url(&finding.picture), data_url(&finding.reference));
            context! { index, row => profile.finding(finding), finding, picture, reference }
        });
    let scenes = findings.iter().filter(is_scene).map(|it| {
        context! { feature => it.feature, rung => rung_name(it.rung), result => it.result, picture => data_url(&it.picture) }
    });
    let caps = &profile.caps;
    let page = context! {
        title => caps.driver().map_or_else(|| caps.version().to_string(), |driver| driver.renderer.clone()),
        version => env!("CARGO_PKG_VERSION"),
        device => profile.device(),
        tally => (!findings.is_empty()).then(|| profile.tally()),
        faults => Vec::from_iter(faults),
        scenes => Vec::from_iter(scenes),
        groups => Vec::from_iter(groups),
        sheets => [profile.versions(), profile.workarounds(), profile.precisions(), profile.formats(), profile.limits(), profile.extensions()],
        json => profile.to_json()?,
    };
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    // The template's name turns escaping on.
    Ok(environment.render_named_str("page.html", include_str!("page.html"), page)? + "\n")
}
