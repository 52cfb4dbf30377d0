//! Textures, samplers and pixel transfers.

use super::Layer;
use super::get::Answer;

/// What one context has of textures.
#[derive(Default)]
pub struct Records {}

/// What a share group has of them.
#[derive(Default)]
pub struct SharedRecords {}

/// Gives a new context the defaults of the provided version.
pub fn start(_cx: &Layer) {}

/// `glGet*`, where the driver's answer would be wrong.
pub fn get(_cx: &Layer, _name: u32) -> Option<Answer> {
    None
}
