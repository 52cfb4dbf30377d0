//! Program binaries. A translated program's has a header before the driver's own: a signature, and then
//! what the runtime must know, as MessagePack. So no driver takes it without glfit, or if it is cut short.
//! Any other program's binary is the driver's alone.

use super::interface::translated;
use super::link;
use crate::cache::Key;
use crate::intercept::context::records::{Failure, Linked};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::raw;
use crate::{Program, Translation};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

const SIGNATURE: &[u8] = b"\0glfit program\0";

#[derive(Serialize, Deserialize)]
struct Record {
    /// The plan holds only for the capabilities, and the glfit, that it was made with.
    target: Key,
    translation: Translation,
}

/// What goes before the driver's binary.
pub fn header(cx: &Context, program: u32) -> Option<Vec<u8>> {
    let translation = translated(cx, program)?.translation()?.translation().clone();
    let record = rmp_serde::to_vec_named(&Record { target: Key::of_target(&cx.shim), translation }).ok()?;
    Some([SIGNATURE, &record].concat())
}

/// `GL_PROGRAM_BINARY_LENGTH`, where the driver's answer would be wrong.
pub fn length(cx: &Context, program: u32) -> Option<i32> {
    let header = header(cx, program)?.len() as i32;
    let own = raw::program_parameter(program, glow::PROGRAM_BINARY_LENGTH) as i32;
    Some(if own == 0 { 0 } else { header + own })
}

/// `glGetProgramBinary` for a program with a header. `get` fills a buffer with the driver's binary
/// and gives its length. The result is the whole length.
pub fn save(cx: &Context, header: &[u8], buffer: &mut [u8], get: impl FnOnce(&mut [u8]) -> i32) -> i32 {
    let Some((ours, own)) = buffer.split_at_mut_checked(header.len()) else {
        cx.raise(Invalid::Operation);
        return 0;
    };
    ours.copy_from_slice(header);
    Some(get(own)).filter(|len| *len != 0).map_or(0, |len| header.len() as i32 + len)
}

/// `glProgramBinary`. `load` gives the driver its binary, for a program.
pub fn load(cx: &Context, program: u32, binary: &[u8], load: impl Fn(u32, &[u8])) {
    let mut rest = binary.strip_prefix(SIGNATURE).unwrap_or_default();
    let record = rmp_serde::from_read::<_, Record>(&mut rest).ok();
    let record = record.filter(|record| record.target == Key::of_target(&cx.shim));
    // The driver refuses a header as it does any stale binary, and the app falls back on its sources.
    let binary = if record.is_some() { rest } else { binary };
    let Some(name) = NonZeroU32::new(program).filter(|_| raw::glIsProgram(program) != 0) else {
        return load(program, binary);
    };
    let is_linked = |program| raw::program_parameter(program, glow::LINK_STATUS) != 0;
    // As after `glLinkProgram`, a translation stays whole until its successor is known to be good.
    if translated(cx, program).is_some() {
        let trial = raw::glCreateProgram();
        load(trial, binary);
        if !is_linked(trial) {
            return link::record_failure(cx, program, Failure { log: None, stand_in: Some(trial) });
        }
        raw::glDeleteProgram(trial);
    }
    load(program, binary);
    let outcome = match record {
        _ if !is_linked(program) => Err(None),
        None => Ok(Linked::as_written(cx, program, &[], None)),
        Some(record) => {
            Ok(Linked::translated(Program::adopt(cx.driver(), glow::NativeProgram(name), record.translation)))
        }
    };
    link::record_outcome(cx, program, outcome);
}
