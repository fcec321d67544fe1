//! The elements of a NumPy array, read where they lie.
//!
//! This is the crate's only `unsafe`. The `numpy` crate's safe views take neither unaligned data
//! nor a foreign byte order, so they would need a whole copy of such an array. Only bytes of the
//! array's own elements are ever read or borrowed: what lies between them may be another array's.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use archipel_io::{Axes, Elements};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;

/// Two or three axes of an array of elements of one size, in any layout.
pub struct View<'a> {
    /// The first element. Every index within `shape` leads from it to one of the array's.
    first: *const u8,
    shape: [usize; 3],
    strides: [isize; 3],
    size: usize,
    /// The borrow keeps the memory alive, and makes NumPy refuse to resize it.
    array: PhantomData<&'a [u8]>,
}

// SAFETY: a view only reads. As with any NumPy function, nobody may write to the array meanwhile.
unsafe impl Send for View<'_> {}
unsafe impl Sync for View<'_> {}

impl<'a> View<'a> {
    /// The `axes` of `array`, which were chosen for its shape.
    pub fn of(array: &'a Bound<'_, PyUntypedArray>, axes: &Axes) -> Self {
        let (lens, steps) = (array.shape(), array.strides());
        let (mut shape, mut strides) = ([1; 3], [0; 3]);
        for (at, &axis) in (3 - axes.kept.len()..).zip(&axes.kept) {
            (shape[at], strides[at]) = (lens[axis], steps[axis]);
        }
        assert!(axes.fixed.iter().all(|&(axis, index)| index < lens[axis]));
        assert!(shape.contains(&0) || !lens.contains(&0));
        let offset: isize =
            axes.fixed.iter().map(|&(axis, index)| index as isize * steps[axis]).sum();
        // SAFETY: the pointer is that of a live array.
        let data = unsafe { (*numpy::npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data };
        let first = data.cast::<u8>().wrapping_offset(offset);
        Self { first, shape, strides, size: array.dtype().itemsize(), array: PhantomData }
    }

    /// The element at `index`. Panics unless it and the next `count - 1` along `axis` exist.
    #[inline(always)]
    fn element(&self, index: [usize; 3], axis: usize, count: usize) -> *const u8 {
        assert!(
            (0..3).all(|at| index[at] < self.shape[at]) && count <= self.shape[axis] - index[axis]
        );
        self.first.wrapping_offset((0..3).map(|at| index[at] as isize * self.strides[at]).sum())
    }
}

impl Elements for View<'_> {
    fn shape(&self) -> [usize; 3] {
        self.shape
    }

    fn strides(&self) -> [isize; 3] {
        self.strides
    }

    fn rows(&self, plane: usize, row: usize, count: usize) -> Option<&[u8]> {
        let len = self.shape[2] * self.size;
        let is_unbroken = (self.shape[2] == 1 || self.strides[2] == self.size as isize)
            && (count == 1 || self.strides[1] == len as isize);
        let first = self.element([plane, row, 0], 1, count);
        // SAFETY: these rows exist, and their elements fill the bytes with no gap.
        is_unbroken.then(|| unsafe { std::slice::from_raw_parts(first, count * len) })
    }

    #[inline(always)]
    fn copy<const N: usize>(&self, first: [usize; 3], axis: usize, line: &mut [[u8; N]]) {
        assert_eq!(N, self.size);
        let (first, stride) = (self.element(first, axis, line.len()), self.strides[axis]);
        let size = N as isize;
        // SAFETY: the line's elements exist, have `N` bytes, and are `stride` bytes apart.
        unsafe {
            // Backwards, every other column, a channel of a picture: a known step lets the loop vectorise.
            match (stride / size, stride % size) {
                (1, 0) => {
                    line.copy_from_slice(std::slice::from_raw_parts(first.cast(), line.len()))
                }
                (-1, 0) => copy_every(first, -size, line),
                (2, 0) => copy_every(first, 2 * size, line),
                (3, 0) => copy_every(first, 3 * size, line),
                (4, 0) => copy_every(first, 4 * size, line),
                _ => copy_every(first, stride, line),
            }
        }
    }
}

/// # Safety
///
/// As many elements as `line` holds must be readable, `stride` bytes apart from `first` on.
#[inline(always)]
unsafe fn copy_every<const N: usize>(first: *const u8, stride: isize, line: &mut [[u8; N]]) {
    for (at, element) in line.iter_mut().enumerate() {
        // SAFETY: the caller's promise. Bytes need no alignment.
        *element = unsafe { first.offset(at as isize * stride).cast::<[u8; N]>().read() };
    }
}
