//! The bytes of an entry: a record in MessagePack, the format of the driver's binary, and the binary.
//! MessagePack keeps the infinities and the last bits of uniforms' initialisers, which JSON doesn't.

use glow::ProgramBinary;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) fn encode(record: &impl Serialize, binary: Option<&ProgramBinary>) -> Vec<u8> {
    let head = (record, binary.map(|binary| binary.format));
    // Fields go by name, since a record leaves out some that are empty.
    let mut bytes = rmp_serde::to_vec_named(&head).expect("a record is plain data");
    bytes.extend_from_slice(binary.map_or(&[], |binary| &binary.buffer));
    bytes
}

pub(super) fn decode<R: DeserializeOwned>(mut bytes: &[u8]) -> Option<(R, Option<ProgramBinary>)> {
    let (record, format): (R, Option<u32>) = rmp_serde::from_read(&mut bytes).ok()?;
    Some((record, format.map(|format| ProgramBinary { buffer: bytes.to_vec(), format })))
}
