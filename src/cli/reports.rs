//! Keeps a report from taking the place of an input.

use anyhow::{Result, bail};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path};

#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Junit,
    Html,
}

impl Format {
    /// The option, the usual extension, and how such a report starts once its spaces are gone.
    fn marks(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Json => ("--json", "json", "{\"results\":"),
            Self::Junit => ("--junit", "xml", "<"),
            Self::Html => ("--html", "html", "<"),
        }
    }

    /// Refuses `file` if it may be a test, a shader, a picture, a project file or a profile.
    ///
    /// Which files a test includes isn't known until it runs, so this goes by what the file is: only an
    /// empty one, an earlier report, or one with the report's extension that is no profile may go.
    pub fn check_path(self, file: &Path) -> Result<()> {
        let (option, extension, opening) = self.marks();
        let shown = file.display();
        if file == Path::new("-") {
            bail!("{option} takes the name of a file, and can't write to standard output");
        }
        if let Some(folder) = file.parent().filter(|it| it.components().any(|c| c == Component::ParentDir)) {
            // A path through a folder that doesn't exist yet can't be followed. Writing reports a failure.
            std::fs::create_dir_all(folder).ok();
        }
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let is = |wanted: &str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        if ["shader_test", "png", "toml"].into_iter().any(is) {
            bail!("{option} takes the report's own name, and would overwrite {shown}");
        }
        let mut start = Vec::new();
        if !file.is_file() || File::open(&file).and_then(|it| it.take(256).read_to_end(&mut start)).is_err() {
            return Ok(());
        }
        start.retain(|byte| !byte.is_ascii_whitespace());
        if start.is_empty() || start.starts_with(opening.as_bytes()) {
            return Ok(());
        }
        if is("json") && super::probe::is_profile(&file) {
            bail!("{option} would overwrite the profile {shown}");
        }
        if !is(extension) {
            bail!("{option} would overwrite {shown}, which isn't a report; give it another name");
        }
        Ok(())
    }
}
