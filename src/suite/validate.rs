//! Has `glslangValidator` judge translated shaders, since a driver may take what the specification forbids.

use super::SuiteError;
use crate::TranslatedShader;
use std::collections::{HashMap, HashSet};
use std::io;
use std::process::Command;

/// Extensions whose shaders glslang refuses although they are right.
const BEYOND_GLSLANG: &[&str] = &["GL_EXT_shader_framebuffer_fetch", "GL_ARM_shader_framebuffer_fetch"];

/// What glslang has said so far.
pub struct Validator {
    /// The errors of each shader, by its file extension and text.
    errors: HashMap<(&'static str, String), String>,
}

impl Validator {
    pub fn new() -> Result<Self, SuiteError> {
        Command::new("glslangValidator").arg("--version").output().map_err(SuiteError::Validator)?;
        Ok(Self { errors: HashMap::new() })
    }

    /// Judges `shaders` in one process, since glslang is slow to start, and forgets the earlier ones.
    pub fn judge<'a>(
        &mut self,
        shaders: impl Iterator<Item = &'a TranslatedShader>,
    ) -> Result<(), SuiteError> {
        let judgeable =
            shaders.filter(|shader| !BEYOND_GLSLANG.iter().any(|name| shader.text.contains(name)));
        let distinct: HashSet<_> = judgeable.map(key).collect();
        let distinct = Vec::from_iter(distinct);
        let mut errors = run(&distinct).map_err(SuiteError::Validator)?;

        // glslang knows much of what extensions bring only from the version in which it became core.
        // So a shader with extensions is held against the latest version before it counts as wrong.
        let is_doubtful = |i: &usize| !errors[*i].is_empty() && distinct[*i].1.contains("#extension");
        let doubtful = Vec::from_iter((0..distinct.len()).filter(is_doubtful));
        let raised =
            Vec::from_iter(doubtful.iter().map(|i| (distinct[*i].0, at_latest_version(&distinct[*i].1))));
        for (index, again) in doubtful.into_iter().zip(run(&raised).map_err(SuiteError::Validator)?) {
            if again.is_empty() {
                errors[index].clear();
            }
        }
        self.errors = distinct.into_iter().zip(errors).collect();
        Ok(())
    }

    /// What is wrong with a shader of the last batch, for a driver with `extensions`.
    pub fn complaint(&self, shader: &TranslatedShader, extensions: &[String]) -> Option<&str> {
        let errors = self.errors.get(&key(shader))?;
        (!errors.is_empty() && !is_excused(errors, extensions)).then_some(errors)
    }
}

/// glslang can't judge a shader that uses an extension which the driver lists and glslang doesn't know.
fn is_excused(errors: &str, extensions: &[String]) -> bool {
    let mut unknown = errors.lines().filter_map(|line| line.split_once("extension not supported: "));
    unknown.any(|(_, name)| extensions.iter().any(|listed| listed == name.trim()))
}

/// A translated shader under the last version that takes the same source. GLSL ES 1.00 has no other.
fn at_latest_version(text: &str) -> String {
    let (first, rest) = text.split_once('\n').unwrap_or_default();
    match first {
        "#version 100" => text.into(),
        _ if first.ends_with(" es") => format!("#version 320 es\n{rest}"),
        _ => format!("#version 460 compatibility\n{rest}"),
    }
}

fn key(shader: &TranslatedShader) -> (&'static str, String) {
    (shader.stage.extension(), shader.text.clone())
}

/// The errors of each shader; empty for a valid one.
fn run(shaders: &[(&str, String)]) -> io::Result<Vec<String>> {
    if shaders.is_empty() {
        return Ok(Vec::new());
    }
    let folder = tempfile::tempdir()?;
    let names: Vec<String> =
        shaders.iter().enumerate().map(|(i, (stage, _))| format!("{i}.{stage}")).collect();
    for (name, (_, text)) in names.iter().zip(shaders) {
        std::fs::write(folder.path().join(name), text)?;
    }
    let output = Command::new("glslangValidator").args(&names).current_dir(folder.path()).output()?;

    // Each file's messages follow a line with its name.
    let mut errors = vec![String::new(); shaders.len()];
    let mut current = 0;
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        match names.iter().position(|name| name == line.trim()) {
            Some(index) => current = index,
            None if line.starts_with("ERROR") && !line.contains("No code generated") => {
                errors[current].extend([line.trim_end(), "\n"]);
            }
            None => {}
        }
    }
    let explained = output.status.code().is_some() && errors.iter().any(|errors| !errors.is_empty());
    if output.status.success() || explained {
        Ok(errors)
    } else if let [_] = shaders {
        Ok(vec![format!("glslangValidator ended with {}", output.status)])
    } else {
        // One of them made glslang crash, which mustn't cost the others their verdict.
        let (first, second) = shaders.split_at(shaders.len() / 2);
        Ok([run(first)?, run(second)?].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stage;

    #[test]
    fn each_shader_of_a_batch_gets_its_own_verdict() {
        let texts = [
            "#version 300 es\nout highp float f; void main() { f = 1.0; }",
            "#version 300 es\nout highp float f; void main() { f = 1; }",
            "#version 330\n#extension GL_VENDOR_own : require\nvoid main() {}",
            "#version 330\nvoid main() {}",
        ];
        let shaders = texts.map(|text| (Stage::Fragment.extension(), text.to_owned()));
        let errors = run(&shaders).expect("glslangValidator is installed");
        assert_eq!(Vec::from_iter(errors.iter().map(String::is_empty)), [true, false, false, true]);
        assert!(errors[1].contains("0:2:"), "{}", errors[1]);
        assert!(is_excused(&errors[2], &["GL_VENDOR_own".into()]));
        assert!(!is_excused(&errors[2], &["GL_VENDOR_other".into()]));
        assert!(!is_excused(&errors[1], &["GL_VENDOR_own".into()]));
    }
}
