//! Program binaries. A translated program's is the driver's, followed by what the runtime must know of
//! it: the record as MessagePack, its length, and a signature. Any other program's is the driver's alone.

use super::context::{Context, Invalid};
use super::link::Linked;
use super::raw;
use crate::Translation;
use crate::cache::Key;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

const SIGNATURE: &[u8] = b"\0glfit program\0";

#[derive(Serialize, Deserialize)]
struct Record {
    /// The plan holds only for the capabilities, and the glfit, that it was made with.
    target: Key,
    translation: Translation,
}

/// The driver's binary and the record, if there is one.
fn split(binary: &[u8]) -> Option<(&[u8], &[u8])> {
    let (rest, len) = binary.strip_suffix(SIGNATURE)?.split_last_chunk()?;
    rest.split_at_checked(rest.len().checked_sub(u32::from_le_bytes(*len) as usize)?)
}

impl Context {
    /// What follows the driver's binary.
    pub fn binary_trailer(&self, program: u32) -> Option<Vec<u8>> {
        let translation = self.with_translated(program, |program, _| program.translation().clone())?;
        let record = Record { target: Key::of_target(&self.shim), translation };
        let mut trailer = rmp_serde::to_vec(&record).ok()?;
        trailer.extend((trailer.len() as u32).to_le_bytes());
        trailer.extend(SIGNATURE);
        Some(trailer)
    }

    /// `glGetProgramBinary` for a program with a trailer. `get` fills a buffer with the driver's binary
    /// and gives its length. The result is the whole length.
    pub fn save_binary(
        &self,
        program: u32,
        trailer: &[u8],
        buffer: &mut [u8],
        get: impl FnOnce(&mut [u8]) -> i32,
    ) -> i32 {
        let own = raw::program_parameter(program, glow::PROGRAM_BINARY_LENGTH) as usize;
        if buffer.len() < own + trailer.len() {
            self.raise(Invalid::Operation);
            return 0;
        }
        match get(&mut buffer[..own]) as usize {
            0 => 0,
            len => {
                buffer[len..][..trailer.len()].copy_from_slice(trailer);
                (len + trailer.len()) as i32
            }
        }
    }

    /// `glProgramBinary`. `load` gives the driver the first so many bytes.
    pub fn load_binary(&self, program: u32, binary: &[u8], load: impl FnOnce(usize)) {
        let parts = split(binary);
        let record = parts.and_then(|(_, record)| rmp_serde::from_slice::<Record>(record).ok());
        let record = record.filter(|record| record.target == Key::of_target(&self.shim));
        load(match (parts, &record) {
            (None, _) => binary.len(),
            (Some((own, _)), Some(_)) => own.len(),
            // The driver refuses this as it does any stale binary, and the app falls back on its sources.
            (Some(_), None) => 1,
        });
        let Some(name) = NonZeroU32::new(program).filter(|_| raw::glIsProgram(program) != 0) else { return };
        let outcome = match record {
            _ if raw::program_parameter(program, glow::LINK_STATUS) == 0 => Err(None),
            None => Ok(Linked::unread(program, self.caps().profile())),
            Some(record) => {
                Ok(Linked::translated(self.shim.adopt(Some(glow::NativeProgram(name)), record.translation)))
            }
        };
        self.record(program, outcome);
    }
}
