//! Where the exported functions lead.

use crate::{in_place_of, linker, lookup, objects, stand_in, system, window_systems};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};

/// What the program would have been linked to for one name, or glfit's function if that is the system's.
/// It is found at the first call.
pub struct Target {
    /// With its null.
    name: &'static str,
    address: AtomicPtr<c_void>,
}

impl Target {
    pub const fn new(name: &'static str) -> Self {
        Self { name, address: AtomicPtr::new(ptr::null_mut()) }
    }

    #[inline(always)]
    pub fn get(&self) -> Option<NonNull<c_void>> {
        NonNull::new(self.address.load(Ordering::Acquire)).or_else(|| self.find())
    }

    #[cold]
    fn find(&self) -> Option<NonNull<c_void>> {
        let name = CStr::from_bytes_with_nul(self.name.as_bytes()).ok()?;
        let next = linker::next(name);
        let address = if next.is_null() {
            // The caller is a plug-in, which was opened `RTLD_LOCAL` together with its GL library.
            let mut local = objects::functions_after(Self::find as _, name).into_iter();
            if let Some(own) = local.find(|address| !system::is_exported(name, *address)) {
                return NonNull::new(for_caller(name, own) as _);
            }
            stand_in(name)
        } else {
            window_systems::relayed(name, in_place_of(name, kept_loaded(next)))
        };
        self.address.store(address, Ordering::Release);
        NonNull::new(address)
    }
}

/// Each plug-in may have another GL library, so where one has its `own`, it depends on who calls.
fn for_caller(name: &'static CStr, own: *mut c_void) -> usize {
    static KNOWN: Mutex<BTreeMap<(&CStr, usize), usize>> = Mutex::new(BTreeMap::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut frames = [ptr::null_mut(); 12];
    // SAFETY: the length is the array's.
    unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as _) };
    let caller = frames.into_iter().find(|frame| !objects::is_ours(*frame)).unwrap_or_default();
    if let Some(address) = known().get(&(name, caller.addr())) {
        return *address;
    }
    let linked = NonNull::new(lookup::in_group_of(kept_loaded(caller), name)).map_or(own, NonNull::as_ptr);
    let address = in_place_of(name, kept_loaded(linked)) as usize;
    known().insert((name, caller.addr()), address);
    address
}

/// Keeps the object that has `address` from being unloaded, as the address will be remembered.
fn kept_loaded(address: *mut c_void) -> *mut c_void {
    objects::path_of(address).inspect(|path| _ = linker::open_loaded(path));
    address
}
