//! The author's lines, from `OpLine` and `DebugLine`.
//!
//! Each line that the module names becomes a file of one line, with its text if the module has that. What has no
//! line stands at line 0 of a file that is called as the module is.

use super::words::string;
use super::{Id, Module};
use crate::Diagnostic;
use crate::glsl::{Files, Span};
use rustc_hash::FxHashMap;
use spirv::Op;

/// The most lines that are told apart.
const MOST_LINES: usize = 1 << 15;
/// The most bytes that are kept of a line, and of a file's name.
const MOST_BYTES: usize = 200;

pub struct Lines<'r, 'a> {
    files: &'r mut Files<'a>,
    /// The place of what has no line.
    pub whole: Span,
    /// The text of each file, by the ID of its name.
    texts: FxHashMap<Id, Vec<String>>,
    /// The file's name for each `DebugSource`, and the string with the file's text for each name.
    pub debug_sources: FxHashMap<Id, Id>,
    pub debug_texts: FxHashMap<Id, Id>,
    spans: FxHashMap<(Id, u32), Span>,
}

fn add(files: &mut Files, name: String, text: String, line: u32) -> Span {
    let (length, indent) = (text.trim_end().len() as u32, (text.len() - text.trim_start().len()) as u32);
    let file = files.add(name.into(), text.into(), line);
    Span { start: files.0[file].base + indent.min(length), end: files.0[file].base + length }
}

/// Whether `line` stands for a module as a whole.
pub fn whole_module(line: u32) -> bool {
    line == 0
}

/// Has a diagnostic without a line say which module it is about.
pub fn name_module(mut diagnostic: Diagnostic) -> Diagnostic {
    match diagnostic.location.take_if(|at| whole_module(at.line)) {
        Some(at) => diagnostic.note(format!("in `{}`", at.file)),
        None => diagnostic,
    }
}

impl<'r, 'a> Lines<'r, 'a> {
    pub fn new(module: &Module, files: &'r mut Files<'a>) -> Self {
        let whole = add(files, module.name.to_owned(), String::new(), 0);
        Self {
            files,
            whole,
            texts: FxHashMap::default(),
            debug_sources: FxHashMap::default(),
            debug_texts: FxHashMap::default(),
            spans: FxHashMap::default(),
        }
    }

    /// The place of `line` in the file whose name is the string `file`.
    pub fn span(&mut self, module: &Module, file: Id, line: u32) -> Span {
        if let Some(known) = self.spans.get(&(file, line)) {
            return *known;
        }
        let name = module.string(file, MOST_BYTES).filter(|name| !name.is_empty());
        let Some(name) = name.filter(|_| line > 0 && self.spans.len() < MOST_LINES) else {
            return self.whole;
        };
        let lines = self.texts.entry(file).or_insert_with(|| {
            let text = self
                .debug_texts
                .get(&file)
                .and_then(|text| module.string(*text, usize::MAX))
                .unwrap_or_else(|| module.source(file));
            // In SPIR-V 1.0, glslang puts its options before the text. Any other `#line` would mislead.
            let own = text.strip_prefix("// OpModuleProcessed").and_then(|rest| rest.split_once("#line 1\n"));
            let own = Some(own.map_or(&*text, |parts| parts.1)).filter(|own| !own.contains("#line"));
            own.unwrap_or_default().lines().map(|line| line.chars().take(MOST_BYTES).collect()).collect()
        });
        let span = add(self.files, name, lines.get(line as usize - 1).cloned().unwrap_or_default(), line);
        self.spans.insert((file, line), span);
        span
    }
}

impl Module<'_> {
    fn string(&self, id: Id, most: usize) -> Option<String> {
        Some(string(&self.words.at(*self.index.strings.get(&id)?).operands[1..], most).0)
    }

    /// What `OpSource` has of the text of `file`.
    fn source(&self, file: Id) -> String {
        let Some(&at) = self.index.sources.get(&file) else { return String::new() };
        let rest =
            self.words.from(at).skip(1).take_while(|it| it.op == Op::SourceContinued).map(|it| it.operands);
        [&self.words.at(at).operands[3..]]
            .into_iter()
            .chain(rest)
            .map(|words| string(words, usize::MAX).0)
            .collect()
    }
}
