//! Takes the settings from the environment, when the program first turns to GL.

use glfit::intercept::{Settings, configure};
use log::{Level, LevelFilter, Log, Metadata, Record};
use std::env;
use std::io::Write;
use std::sync::OnceLock;

struct StandardError;

impl Log for StandardError {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        let kind = match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "",
        };
        // One write keeps the line whole among the program's own.
        _ = std::io::stderr().write_all(format!("glfit: {kind}{}\n", record.args()).as_bytes());
    }

    fn flush(&self) {}
}

pub fn settings() -> &'static Settings {
    static SETTINGS: OnceLock<Settings> = OnceLock::new();
    SETTINGS.get_or_init(|| {
        _ = log::set_logger(&StandardError);
        let level = env::var("GLFIT_LOG").ok().and_then(|level| level.parse().ok());
        log::set_max_level(level.unwrap_or(LevelFilter::Warn));
        let text = env::var(Settings::VARIABLE).unwrap_or_else(|_| r#"{"provide": []}"#.into());
        let settings: Settings = serde_json::from_str(&text).unwrap_or_else(|error| {
            log::error!("{} is ignored: {error}", Settings::VARIABLE);
            Settings::default()
        });
        configure(settings.clone().with(|settings| settings.wraps_window_system = true));
        settings
    })
}
