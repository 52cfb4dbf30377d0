//! The limits table.

use super::{Availability, GlslVersion};
use crate::enum_set::named_rows;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A number that a context reports through `glGetIntegerv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// `GL_MAX_DRAW_BUFFERS`
    MaxDrawBuffers,
}
named_rows!(Limit, "limit": MaxDrawBuffers "GL_MAX_DRAW_BUFFERS");

/// A shading-language constant such as `gl_MaxDrawBuffers`.
#[derive(Clone, Copy, Debug)]
pub struct LimitConstant {
    /// Its value: one limit for an `int`, three for an `ivec3`.
    pub limits: &'static [Limit],
    /// The sources that may use it.
    pub availability: Availability,
}

impl LimitConstant {
    /// The constant that a shader calls `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        (name == "gl_MaxDrawBuffers")
            .then_some(Self { limits: &[Limit::MaxDrawBuffers], availability: Availability::ALWAYS })
    }
}

/// A context's limits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits(BTreeMap<Limit, i64>);

impl Limits {
    /// The least that the specification lets `version` have.
    pub fn minimum(version: GlslVersion) -> Self {
        let buffers = if version.es { 4 } else { 8 };
        Self([(Limit::MaxDrawBuffers, if version.at_least(130, 300) { buffers } else { 1 })].into())
    }

    /// The limit's value, or 0 where the context has no such thing.
    pub fn get(&self, limit: Limit) -> i64 {
        self.0.get(&limit).copied().unwrap_or(0)
    }
}
