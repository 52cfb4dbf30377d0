//! The `[require]` section.

use super::values::Comparison;
use super::words::{Parsed, Words};
use crate::caps::GlslVersion;
use crate::{Feature, Polyfill};

/// Something without which a test is skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    /// The feature, on any rung.
    Feature(Feature),
    /// The driver's own form of the feature.
    Native(Feature),
    /// Whatever this polyfill needs.
    Polyfill(Polyfill),
    /// That the driver lacks this extension.
    NoExtension(String),
    /// The value of a `glGetIntegerv` query, by its name.
    Limit(String, Comparison, i64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirements {
    /// The dialect of the shaders that have no `#version`.
    pub dialect: Option<GlslVersion>,
    /// Whether the test is written for OpenGL ES.
    pub es: bool,
    /// The window's width and height.
    pub size: [u32; 2],
    pub needs: Vec<Need>,
    /// The features, rungs and extensions to hide.
    pub without: Vec<String>,
    /// Whether the wrapped loader must translate even a program that the driver takes as written.
    pub translated: bool,
}

impl Default for Requirements {
    fn default() -> Self {
        Self {
            dialect: None,
            es: false,
            size: [250, 250],
            needs: Vec::new(),
            without: Vec::new(),
            translated: false,
        }
    }
}

impl Requirements {
    /// Reads a line that has words.
    ///
    /// The API's version and extensions aren't needs: translation finds out whether the context can
    /// run the shaders. Other lines are passed over, as piglit does, since its tests have prose here.
    pub fn read(&mut self, w: &mut Words) -> Parsed<()> {
        let first = w.word("a requirement")?;
        match first {
            "GLSL" => {
                let es = w.eat("ES");
                w.one_of(Comparison::NAMES)?;
                let version = |word: &str| {
                    let number = (word.parse::<f32>().ok()? * 100.0).round() as u16;
                    let es = es || matches!(number, 100 | 300 | 310 | 320);
                    Some(GlslVersion { number, es }).filter(|version| version.exists())
                };
                self.dialect = Some(w.take("a version of GLSL, such as 1.30", version)?);
            }
            "GL" => self.es = w.eat("ES"),
            "SIZE" => {
                let side = |word: &str| word.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
                self.size = w.array(|w| w.take(&format!("a size from 1 to {MAX_SIDE}"), side))?;
            }
            "FEATURE" | "NATIVE" | "POLYFILL" => loop {
                self.needs.push(match first {
                    "FEATURE" => Need::Feature(w.take("a feature's name", Feature::from_name)?),
                    "NATIVE" => Need::Native(w.take("a feature's name", Feature::from_name)?),
                    _ => Need::Polyfill(w.take("a polyfill's name", Polyfill::from_name)?),
                });
                if w.is_empty() {
                    break;
                }
            },
            "WITHOUT" => self.without.extend(std::iter::from_fn(|| w.optional()).map(String::from)),
            "TRANSLATED" => self.translated = true,
            "INT" => {
                let name = w.word("a limit's name")?;
                self.limit(name, w)?;
            }
            _ if first.starts_with("GL_MAX_") => self.limit(first, w)?,
            _ if first.starts_with("!GL_") => self.needs.push(Need::NoExtension(first[1..].into())),
            _ => {}
        }
        Ok(())
    }

    fn limit(&mut self, name: &str, w: &mut Words) -> Parsed<()> {
        self.needs.push(Need::Limit(name.into(), w.one_of(Comparison::NAMES)?, w.int("a whole number")?));
        Ok(())
    }
}

/// The longest side of a window.
const MAX_SIDE: u32 = 8192;
