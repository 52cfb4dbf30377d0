//! Program binaries. A translated program's has a header before the driver's own: a signature, and then
//! what the runtime must know, as MessagePack. So no driver takes it without glfit, or if it is cut short.
//! Any other program's binary is the driver's alone.

use super::context::{Context, Invalid};
use super::linked::Linked;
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

impl Context {
    /// What goes before the driver's binary.
    pub fn binary_header(&self, program: u32) -> Option<Vec<u8>> {
        let translation = self.with_translated(program, |program, _| program.translation().clone())?;
        let record = rmp_serde::to_vec(&Record { target: Key::of_target(&self.shim), translation }).ok()?;
        Some([SIGNATURE, &record].concat())
    }

    /// `glGetProgramBinary` for a program with a header. `get` fills a buffer with the driver's binary
    /// and gives its length. The result is the whole length.
    pub fn save_binary(&self, header: &[u8], buffer: &mut [u8], get: impl FnOnce(&mut [u8]) -> i32) -> i32 {
        let Some((ours, own)) = buffer.split_at_mut_checked(header.len()) else {
            self.raise(Invalid::Operation);
            return 0;
        };
        ours.copy_from_slice(header);
        Some(get(own)).filter(|len| *len != 0).map_or(0, |len| header.len() as i32 + len)
    }

    /// `glProgramBinary`. `load` gives the driver its binary.
    pub fn load_binary(&self, program: u32, binary: &[u8], load: impl FnOnce(&[u8])) {
        let mut rest = binary.strip_prefix(SIGNATURE).unwrap_or_default();
        let record = rmp_serde::from_read::<_, Record>(&mut rest).ok();
        let record = record.filter(|record| record.target == Key::of_target(&self.shim));
        // The driver refuses a header as it does any stale binary, and the app falls back on its sources.
        load(if record.is_some() { rest } else { binary });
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
