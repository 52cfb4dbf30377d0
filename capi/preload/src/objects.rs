//! The program and the shared objects in the process, as the dynamic linker has mapped them.
//!
//! `dlsym` can't be asked what it would tell another caller, nor which objects define a name, so that is
//! read from their dynamic sections (System V ABI, chapter 5, "Dynamic Section" and "Hash Table").

use std::ffi::{CStr, CString, c_char, c_int, c_void};

#[cfg(target_pointer_width = "32")]
use libc::{Elf32_Phdr as Segment, Elf32_Sym as Symbol};
#[cfg(target_pointer_width = "64")]
use libc::{Elf64_Phdr as Segment, Elf64_Sym as Symbol};

const DT_NEEDED: usize = 1;
const DT_HASH: usize = 4;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_SONAME: usize = 14;
const DT_GNU_HASH: usize = 0x6fff_fef5;
const STT_FUNC: u8 = 2;

/// An object that the dynamic linker keeps mapped for as long as this lives.
pub struct Object<'a> {
    path: &'a CStr,
    base: usize,
    segments: &'a [Segment],
}

/// Visits each object, in the order in which they were loaded. It allocates nothing, because an
/// allocator may call `dlsym` as it starts.
pub fn for_each<F: FnMut(&Object)>(mut visit: F) {
    unsafe extern "C" fn each<F: FnMut(&Object)>(
        info: *mut libc::dl_phdr_info,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: `dl_iterate_phdr` gives a valid record, and the closure that it was given.
        unsafe {
            let info = &*info;
            let segments = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
            let path = CStr::from_ptr(info.dlpi_name);
            (*visit.cast::<F>())(&Object { path, base: info.dlpi_addr as usize, segments });
        }
        0
    }
    // SAFETY: the callback is for this closure's type, and the closure outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(each::<F>), (&raw mut visit).cast()) };
}

impl Object<'_> {
    pub fn contains(&self, address: *const c_void) -> bool {
        let offset = address.addr().wrapping_sub(self.base);
        let mut mapped = self.segments.iter().filter(|it| it.p_type == libc::PT_LOAD);
        mapped.any(|it| offset.wrapping_sub(it.p_vaddr as usize) < it.p_memsz as usize)
    }

    /// The values that the dynamic section has for `tag`.
    fn entries(&self, tag: usize) -> impl Iterator<Item = usize> {
        let section = self.segments.iter().find(|it| it.p_type == libc::PT_DYNAMIC);
        let first = section.map(|it| self.base.wrapping_add(it.p_vaddr as usize) as *const [usize; 2]);
        // SAFETY: the section is pairs of a tag and a value, up to the tag 0.
        let pairs = first.into_iter().flat_map(|first| (0..).map(move |index| unsafe { *first.add(index) }));
        pairs.take_while(|pair| pair[0] != 0).filter(move |pair| pair[0] == tag).map(|pair| pair[1])
    }

    /// The dynamic linker relocates these addresses only where the section is writable.
    fn table<T>(&self, tag: usize) -> Option<*const T> {
        let value = self.entries(tag).next()?;
        Some(if self.contains(value as _) { value } else { self.base.wrapping_add(value) } as *const T)
    }

    /// # Safety
    ///
    /// `offset` must be one that this object has into its string table.
    unsafe fn string(&self, offset: usize) -> &CStr {
        // SAFETY: the caller's promise.
        self.table::<c_char>(DT_STRTAB).map_or(c"", |strings| unsafe { CStr::from_ptr(strings.add(offset)) })
    }

    fn names(&self, tag: usize) -> impl Iterator<Item = CString> {
        // SAFETY: the tags that are passed have offsets into the string table.
        self.entries(tag).map(|offset| unsafe { self.string(offset) }.into())
    }

    /// The indices of the symbols among which `name` would be.
    fn candidates(&self, name: &CStr) -> Option<std::ops::Range<usize>> {
        // SAFETY: each table is read within the sizes that its header gives.
        unsafe {
            let Some(header) = self.table::<u32>(DT_GNU_HASH) else {
                return Some(0..*self.table::<u32>(DT_HASH)?.add(1) as usize);
            };
            let [bucket_count, first_hashed, filter_words] = [0, 1, 2].map(|at| *header.add(at) as usize);
            let buckets = header.add(4).cast::<usize>().add(filter_words).cast::<u32>();
            let step = |hash: u32, byte: &u8| hash.wrapping_mul(33).wrapping_add((*byte).into());
            let hash = name.to_bytes().iter().fold(5381, step) as usize;
            let first = Some(*buckets.add(hash.checked_rem(bucket_count)?) as usize).filter(|it| *it != 0)?;
            let last = (first..).find(|index| *buckets.add(bucket_count + index - first_hashed) & 1 != 0)?;
            Some(first..last + 1)
        }
    }

    /// The function that this object itself exports as `name`.
    pub fn function(&self, name: &CStr) -> Option<*mut c_void> {
        let symbols = self.table::<Symbol>(DT_SYMTAB)?;
        // SAFETY: the hash table has only indices of symbols, and a symbol has the offset of its name.
        let symbol = unsafe {
            self.candidates(name)?.map(|index| &*symbols.add(index)).find(|it| {
                it.st_shndx != 0 && it.st_info & 15 == STT_FUNC && self.string(it.st_name as usize) == name
            })?
        };
        Some(self.base.wrapping_add(symbol.st_value as usize) as *mut c_void)
    }
}

/// The functions called `name`, in the objects that were loaded after the one with `address`.
pub fn functions_after(address: *const c_void, name: &CStr) -> Vec<*mut c_void> {
    let (mut is_after, mut functions) = (false, Vec::new());
    for_each(|object| {
        functions.extend(is_after.then(|| object.function(name)).flatten());
        is_after |= object.contains(address);
    });
    functions
}

/// The path of the object that has `address`. The program's is empty.
pub fn path_of(address: *const c_void) -> Option<CString> {
    let mut path = None;
    for_each(|object| {
        if object.contains(address) {
            path = Some(object.path.into());
        }
    });
    path
}

/// The path of the object whose loading brought in the one that has `address`: a plug-in, say, or the program.
pub fn root_of(address: *const c_void) -> Option<CString> {
    struct Loaded {
        path: CString,
        soname: Option<CString>,
        needed: Vec<CString>,
    }
    let (mut earlier, mut is_found) = (Vec::new(), false);
    for_each(|object| {
        if !is_found {
            let (soname, needed) = (object.names(DT_SONAME).next(), object.names(DT_NEEDED).collect());
            earlier.push(Loaded { path: object.path.into(), soname, needed });
            is_found = object.contains(address);
        }
    });
    let is_called = |object: &Loaded, name: &CString| {
        let file = object.path.to_bytes().rsplit(|byte| *byte == b'/').next();
        object.soname.as_ref() == Some(name) || object.path == *name || file == Some(name.to_bytes())
    };
    // An object is loaded after the first that needs it.
    let root = earlier.into_iter().rev().reduce(|root, object| {
        if object.needed.iter().any(|name| is_called(&root, name)) { object } else { root }
    });
    root.filter(|_| is_found).map(|root| root.path)
}

/// Whether `address` is in this library.
pub fn is_ours(address: *const c_void) -> bool {
    let mut is_ours = false;
    for_each(|object| is_ours |= object.contains(address) && object.contains(path_of as *const c_void));
    is_ours
}
