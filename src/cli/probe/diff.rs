//! Where two profiles differ.

use super::profile::Profile;
use super::sheets::Sheet;
use crate::cli::screen::{HEADING, columns, count, paint, plain};
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
pub struct Comparison<'a> {
    profiles: [&'a str; 2],
    differences: Vec<Difference>,
}

#[derive(Serialize)]
struct Difference {
    section: &'static str,
    name: String,
    /// What each profile says, unless it has no such row.
    values: [Option<String>; 2],
}

impl<'a> Comparison<'a> {
    pub fn new(names: [&'a str; 2], profiles: [&Profile; 2]) -> Self {
        let always =
            [Profile::device, Profile::rungs, Profile::all_workarounds, Profile::limits, Profile::extensions];
        let always = always.map(|sheet| profiles.map(sheet));
        // Only a probed profile has these, so an empty one says nothing.
        let surveyed =
            [Profile::precisions, Profile::formats, Profile::findings].map(|sheet| profiles.map(sheet));
        let surveyed = surveyed.iter().filter(|both| both.iter().all(|sheet| !sheet.rows.is_empty()));
        Self { profiles: names, differences: always.iter().chain(surveyed).flat_map(differences).collect() }
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for section in self.differences.chunk_by(|a, b| a.section == b.section) {
            let [first, second] = self.profiles;
            let mut rows = vec![[section[0].section, first, second].map(|it| paint(HEADING, it)).to_vec()];
            for Difference { name, values: [a, b], .. } in section {
                rows.push(
                    [Some(name), a.as_ref(), b.as_ref()].map(|it| plain(it.map_or("-", |it| it))).to_vec(),
                );
            }
            text += &(columns(&rows) + "\n");
        }
        text + &count(self.differences.len(), "difference") + "\n"
    }
}

fn differences(sheets: &[Sheet; 2]) -> Vec<Difference> {
    let values = sheets.each_ref().map(|sheet| {
        let rows = sheet.rows.iter();
        HashMap::<_, _>::from_iter(
            rows.map(|row| (&row.name, if row.value.is_empty() { "yes" } else { &row.value })),
        )
    });
    let added = sheets[1].rows.iter().filter(|row| !values[0].contains_key(&row.name));
    let rows = sheets[0].rows.iter().chain(added).map(|row| Difference {
        section: sheets[0].title,
        name: row.name.clone(),
        values: values.each_ref().map(|values| values.get(&row.name).map(|value| value.to_string())),
    });
    rows.filter(|row| row.values[0] != row.values[1]).collect()
}
