//! An allocator that ends the command with a message, and no files left, where Rust would abort.
//!
//! Jobs check for memory before they take much, so this is the last resort. It has to be `unsafe`,
//! as every allocator is, and is there for a clean exit rather than for speed.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

/// While the command runs, the files that it has yet to finish.
static UNFINISHED: Mutex<Option<Vec<PathBuf>>> = Mutex::new(None);

/// Another thread's trial allocation may hold the memory for a moment.
const RETRIES: u32 = 20;

/// From now on a failed allocation ends the process, after removing these files.
pub(crate) fn exit_on_failure(unfinished: Vec<PathBuf>) {
    if let Ok(mut files) = UNFINISHED.lock() {
        *files = Some(unfinished);
    }
}

/// Wraps an allocator.
pub struct Guarded<A>(pub A);

#[inline]
fn granted(allocate: impl Fn() -> *mut u8, bytes: usize) -> *mut u8 {
    let memory = allocate();
    if memory.is_null() { refused(&allocate, bytes) } else { memory }
}

#[cold]
fn refused(allocate: &dyn Fn() -> *mut u8, bytes: usize) -> *mut u8 {
    if archipel::is_probing_memory() {
        return std::ptr::null_mut();
    }
    for _ in 0..RETRIES {
        std::thread::sleep(Duration::from_millis(1));
        if let Some(memory) = std::ptr::NonNull::new(allocate()) {
            return memory.as_ptr();
        }
    }
    if let Ok(files) = UNFINISHED.lock()
        && let Some(files) = &*files
    {
        files.iter().for_each(|file| drop(std::fs::remove_file(file)));
        let megabytes = bytes.div_ceil(1_000_000);
        let _ = writeln!(
            io::stderr(),
            "error: the job needs {megabytes} MB more memory than is available"
        );
        signal_hook::low_level::exit(crate::UNUSABLE_INPUT.into());
    }
    std::ptr::null_mut()
}

// SAFETY: every call goes to the inner allocator with the caller's own arguments. One that fails
// changes nothing, so it may be repeated, and nothing here unwinds.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Guarded<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(|| unsafe { self.0.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(|| unsafe { self.0.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(|| unsafe { self.0.realloc(memory, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(memory, layout) }
    }
}
