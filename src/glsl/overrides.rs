//! Finds the caller's values for overrides and specialisation constants.

use super::Scalar;
use crate::{Diagnostic, DiagnosticKind};
use std::collections::BTreeMap;
use std::fmt;

/// The keys by which the caller may know one.
#[derive(Clone)]
pub struct Override {
    pub name: Option<String>,
    pub id: Option<u32>,
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, self.id) {
            (Some(name), Some(id)) => write!(f, "`{name}` (ID {id})"),
            (Some(name), None) => write!(f, "`{name}`"),
            (None, Some(id)) => write!(f, "ID {id}"),
            (None, None) => f.write_str("without a name"),
        }
    }
}

impl Override {
    pub fn answers_to(&self, key: &str) -> bool {
        self.name.as_deref() == Some(key) || self.id.is_some_and(|id| key.parse() == Ok(id))
    }

    /// The caller's value, if there is one; or why a `scalar` can't take it.
    pub fn value(&self, scalar: Scalar, values: &BTreeMap<String, f64>) -> Result<Option<f64>, String> {
        let mut given = values.iter().filter(|(key, _)| self.answers_to(key)).map(|(_, v)| *v);
        let Some(value) = given.next() else { return Ok(None) };
        if given.any(|other| other != value) {
            return Err(format!("the override {self} has one value by name and another by ID"));
        }
        if !holds(scalar, value) {
            return Err(format!("the override {self} can't hold the value {value:?}"));
        }
        Ok(Some(value))
    }
}

/// Refuses a value for an override that isn't `declared`.
pub fn check(declared: &[Override], values: &BTreeMap<String, f64>) -> Result<(), Diagnostic> {
    let Some(unknown) = values.keys().find(|key| !declared.iter().any(|it| it.answers_to(key))) else {
        return Ok(());
    };
    let note = match declared {
        [] => "the program has no overrides".to_owned(),
        _ => {
            format!("the program has {}", Vec::from_iter(declared.iter().map(Override::to_string)).join(", "))
        }
    };
    Err(Diagnostic::error(DiagnosticKind::Link, format!("there is no override `{unknown}`")).note(note))
}

/// WebGPU's rule: a fraction is dropped, and a value out of range is an error.
fn holds(scalar: Scalar, value: f64) -> bool {
    let count = f64::from(scalar.bits()).exp2();
    match scalar {
        Scalar::Bool => true,
        Scalar::F16 => value.abs() < 65520.0,
        Scalar::F32 => (value as f32).is_finite(),
        Scalar::F64 => value.is_finite(),
        _ if scalar.is_unsigned() => (0.0..count).contains(&value.trunc()),
        _ => (-count / 2.0..count / 2.0).contains(&value.trunc()),
    }
}
