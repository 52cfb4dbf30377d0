//! A request for a context.

use crate::caps::{ContextName, Hidden, NameError};
use serde::{Deserialize, Serialize};

/// Which context to open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContextRequest {
    /// The version to hold it to; the driver's best if there is none.
    pub name: Option<ContextName>,
    /// What to hide.
    pub without: Vec<Hidden>,
}

impl ContextRequest {
    /// The context called `name`, or else the driver's best, without some of what it has.
    pub fn new(name: Option<ContextName>, without: Vec<Hidden>) -> Self {
        Self { name, without }
    }

    /// The context with a name such as `gl3.3-bare`.
    pub fn named(name: &str) -> Result<Self, NameError> {
        Ok(Self::new(Some(name.parse()?), Vec::new()))
    }
}
