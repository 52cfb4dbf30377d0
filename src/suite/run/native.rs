//! What the runner does through a native loader.

use super::{Done, Runner};
use crate::context::Headless;
use crate::reflection::{Scalar, ValueType};
use crate::{Caps, Shim};
use std::ffi::CString;

pub fn shim(context: &Headless, caps: Caps) -> Done<Shim> {
    // SAFETY: the context stays current until the test ends, and `caps` has no more than it does.
    Ok(unsafe { Shim::with_caps(|name| context.proc_address(name), caps) })
}

impl Runner<'_> {
    /// A function that glow lacks.
    ///
    /// # Safety
    ///
    /// The context must have the function, and `F` must be a pointer to a function of its signature.
    pub(super) unsafe fn function<F: Copy>(&self, name: &str) -> F {
        let c_name = CString::new(name).expect("no GL name has a null");
        let address = self.door.wrapper(&c_name).unwrap_or_else(|| self.context.proc_address(&c_name));
        assert!(!address.is_null(), "the driver lacks {name}");
        // SAFETY: the caller's promise.
        unsafe { std::mem::transmute_copy(&address) }
    }

    /// Sets a uniform whose components have 64 bits.
    ///
    /// # Safety
    ///
    /// The context must have the type.
    pub(super) unsafe fn upload_wide(&self, location: &glow::UniformLocation, ty: ValueType, words: &[u64]) {
        let (location, ValueType { scalar, columns, rows }) = (location.0 as i32, ty);
        let suffix = match scalar {
            Scalar::I64 => "i64vARB",
            Scalar::U64 => "ui64vARB",
            _ => "dv",
        };
        let (count, words) = ((words.len() / usize::from(columns * rows)) as i32, words.as_ptr());
        type Vector = unsafe extern "system" fn(i32, i32, *const u64);
        type Matrix = unsafe extern "system" fn(i32, i32, u8, *const u64);
        // SAFETY: the caller's promise, and `words` holds `count` elements.
        unsafe {
            if columns == 1 {
                self.function::<Vector>(&format!("glUniform{rows}{suffix}"))(location, count, words);
            } else {
                let shape = if columns == rows { rows.to_string() } else { format!("{columns}x{rows}") };
                self.function::<Matrix>(&format!("glUniformMatrix{shape}{suffix}"))(
                    location, count, 0, words,
                );
            }
        }
    }
}
