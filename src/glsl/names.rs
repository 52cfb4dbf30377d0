//! Interned identifiers.

use super::Builtin;
use super::keywords::Word;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::ops::Index;

/// An identifier, or the text of a number. Equal texts have equal names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

struct Entry {
    start: u32,
    end: u32,
    word: Option<Word>,
    builtin: Option<Builtin>,
}

/// The names of one program.
pub struct Names {
    text: String,
    entries: Vec<Entry>,
    table: HashTable<Name>,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            text: String::with_capacity(2048),
            entries: Vec::with_capacity(192),
            table: HashTable::with_capacity(192),
        }
    }
}

impl Names {
    /// The name for `text`, if anything has used it yet.
    pub fn find(&self, text: &str) -> Option<Name> {
        self.table
            .find(FxBuildHasher.hash_one(text), |name| self.bytes(*name).iter().eq(text.as_bytes()))
            .copied()
    }

    fn bytes(&self, name: Name) -> &[u8] {
        let entry = &self.entries[name.0 as usize];
        &self.text.as_bytes()[entry.start as usize..entry.end as usize]
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| {
            let name = Name(self.entries.len() as u32);
            let start = self.text.len() as u32;
            self.text.push_str(text);
            self.entries.push(Entry {
                start,
                end: self.text.len() as u32,
                word: Word::classify(text),
                builtin: Builtin::from_name(text),
            });
            let Self { text: all, entries, table } = self;
            table.insert_unique(FxBuildHasher.hash_one(text), name, |other| {
                let entry = &entries[other.0 as usize];
                FxBuildHasher.hash_one(&all[entry.start as usize..entry.end as usize])
            });
            name
        })
    }

    /// A name that nothing uses yet: `stem` itself, or `stem` with a number.
    pub fn fresh(&mut self, stem: &str) -> Name {
        if self.find(stem).is_none() {
            return self.intern(stem);
        }
        // Counting from the number of names finds a free one at once, however many share the stem.
        let stem = stem.trim_end_matches('_');
        let mut candidates = (self.entries.len()..).map(|number| format!("{stem}_{number}"));
        let free = candidates.find(|text| self.find(text).is_none()).expect("the numbers don't run out");
        self.intern(&free)
    }

    /// The built-in function of this name, in any dialect.
    pub fn builtin(&self, name: Name) -> Option<Builtin> {
        self.entries[name.0 as usize].builtin
    }

    /// What some dialect makes of the name, if it is more than an identifier there.
    pub fn word(&self, name: Name) -> Option<Word> {
        self.entries[name.0 as usize].word
    }
}

impl Index<Name> for Names {
    type Output = str;
    fn index(&self, name: Name) -> &str {
        let entry = &self.entries[name.0 as usize];
        &self.text[entry.start as usize..entry.end as usize]
    }
}

/// A value for each name, at the cost of an array index.
#[derive(Default)]
pub struct NameMap<T>(Vec<T>);

impl<T: Copy + Default> NameMap<T> {
    pub fn get(&self, name: Name) -> T {
        self.0.get(name.0 as usize).copied().unwrap_or_default()
    }

    /// Returns the value that the name had.
    pub fn set(&mut self, name: Name, value: T) -> T {
        let index = name.0 as usize;
        if index >= self.0.len() {
            self.0.resize((index + 1).next_multiple_of(128), T::default());
        }
        std::mem::replace(&mut self.0[index], value)
    }
}
