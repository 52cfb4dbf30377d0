//! Subroutines, and the ordinary uniforms that choose among them in a translation.

use super::Reflection;
use crate::Stage;
use serde::{Deserialize, Serialize};

/// The subroutines of one stage. All that it declares count as active.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subroutines {
    /// The stage.
    pub stage: Stage,
    /// The functions that can be chosen.
    pub functions: Vec<Subroutine>,
    /// The uniforms that choose.
    pub uniforms: Vec<SubroutineUniform>,
}

/// A function that a subroutine uniform can name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subroutine {
    /// The author's name.
    pub name: String,
    /// As `glGetSubroutineIndex` gives it.
    pub index: u32,
}

/// A subroutine uniform, or an innermost array of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SubroutineUniform {
    /// The author's name, with no last index.
    pub name: String,
    /// Its length, if it is an array.
    pub array_len: Option<u32>,
    /// As `glGetSubroutineUniformLocation` gives it.
    pub location: u32,
    /// The indices of the functions that it can name. It starts with the first.
    pub compatible: Vec<u32>,
    /// The `int` in [`Reflection::uniforms`] that holds the index of its function. It is an array if this is.
    pub selector: String,
}

impl SubroutineUniform {
    /// The name of the `int` for one element.
    pub(crate) fn selector_of(&self, element: u32) -> String {
        self.array_len.map_or_else(|| self.selector.clone(), |_| format!("{}[{element}]", self.selector))
    }
}

impl Subroutines {
    /// The index of the function called `name`.
    pub fn index(&self, name: &str) -> Option<u32> {
        self.functions.iter().find(|it| it.name == name).map(|it| it.index)
    }

    /// The uniform that `name` is, or is an element of, and that element's index.
    pub fn uniform(&self, name: &str) -> Option<(&SubroutineUniform, u32)> {
        self.uniforms.iter().find_map(|uniform| {
            let index = match name.strip_prefix(&uniform.name)? {
                "" => return Some((uniform, 0)),
                rest => rest.strip_prefix('[')?.strip_suffix(']')?.parse().ok()?,
            };
            (index < uniform.array_len?).then_some((uniform, index))
        })
    }
}

impl Reflection {
    /// The subroutines of `stage`, if it has any.
    pub fn subroutines_of(&self, stage: Stage) -> Option<&Subroutines> {
        self.subroutines.iter().find(|it| it.stage == stage)
    }
}
