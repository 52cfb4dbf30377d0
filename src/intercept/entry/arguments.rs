//! The app's pointers, as Rust values. A null pointer is an empty one.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

/// # Safety
///
/// `pointer` must be null or a C string that outlives the result.
pub unsafe fn text<'a>(pointer: *const c_char) -> Cow<'a, str> {
    // SAFETY: the caller's promise.
    if pointer.is_null() { "".into() } else { unsafe { CStr::from_ptr(pointer) }.to_string_lossy() }
}

/// # Safety
///
/// `pointers` must be null or have `count` elements, each as [`text`] requires.
pub unsafe fn texts(pointers: *const *const c_char, count: i32) -> Vec<String> {
    // SAFETY: the caller's promise.
    unsafe { slice(pointers, count).iter().map(|pointer| text(*pointer).into_owned()).collect() }
}

/// # Safety
///
/// `pointer` must be null or have `len` elements that outlive the result.
pub unsafe fn slice<'a, T>(pointer: *const T, len: impl TryInto<usize>) -> &'a [T] {
    let len = len.try_into().ok().filter(|_| !pointer.is_null());
    // SAFETY: the caller's promise.
    len.map_or(&[], |len| unsafe { std::slice::from_raw_parts(pointer, len) })
}

/// # Safety
///
/// As [`slice()`], and nothing else may use the elements meanwhile.
pub unsafe fn slice_mut<'a, T>(pointer: *mut T, len: impl TryInto<usize>) -> &'a mut [T] {
    let len = len.try_into().ok().filter(|_| !pointer.is_null());
    // SAFETY: the caller's promise.
    len.map_or(&mut [], |len| unsafe { std::slice::from_raw_parts_mut(pointer, len) })
}

/// Stores a query's `answer` or, if there is none, leaves the query to `forward`.
///
/// # Safety
///
/// `to` must be null or valid for a write.
pub unsafe fn answer<T>(to: *mut T, answer: Option<T>, forward: impl FnOnce()) {
    match answer {
        // SAFETY: the caller's promise.
        Some(value) if !to.is_null() => unsafe { to.write(value) },
        _ => forward(),
    }
}

/// Where a query writes a string and its length.
pub struct TextOut {
    room: i32,
    len: *mut i32,
    buffer: *mut c_char,
}

impl TextOut {
    /// # Safety
    ///
    /// `buffer` must be null or have `room` bytes, and `len` be null or valid for a write.
    pub unsafe fn new(room: i32, len: *mut i32, buffer: *mut c_char) -> Self {
        Self { room, len, buffer }
    }

    /// Writes as much of `text` as fits before a null. Without a text, or with a size that is an error,
    /// it leaves the query to `forward`.
    pub fn answer(self, text: Option<impl AsRef<str>>, forward: impl FnOnce()) {
        let Some(text) = text.filter(|_| self.room >= 0) else { return forward() };
        // SAFETY: the promise to `new`.
        let buffer = unsafe { slice_mut(self.buffer.cast::<u8>(), self.room) };
        let len = text.as_ref().len().min(buffer.len().saturating_sub(1));
        if !buffer.is_empty() {
            buffer[..len].copy_from_slice(&text.as_ref().as_bytes()[..len]);
            buffer[len] = 0;
        }
        // SAFETY: the promise to `new`.
        unsafe { answer(self.len, Some(len as i32), || ()) };
    }
}

/// What GL reports as the length of `text`: with its null, or 0 if it is empty.
pub fn length_of(text: &str) -> i32 {
    if text.is_empty() { 0 } else { text.len() as i32 + 1 }
}
