//! The probe, its tables, and the ways to hold a context to less than it has.

#[cfg(feature = "cli")]
mod live;
mod mock;
#[cfg(feature = "json")]
mod profiles;
mod restrict;
mod strings;
mod tables;

use glfit::Caps;

fn named(name: &str) -> Caps {
    Caps::named(name.parse().unwrap())
}

fn with_extensions(name: &str, extensions: &[&str]) -> Caps {
    extensions.iter().fold(named(name), |caps, extension| caps.with_extension(extension))
}
