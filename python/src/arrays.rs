//! Tilings as NumPy arrays `[y, x]` of `int16`, with -1 where there is no tile, and their pieces and symbols.
//!
//! Nothing here calls a function of NumPy that gives up the interpreter's lock. Python 3.11 ends a daemon thread at
//! exit by unwinding it from wherever it takes the lock back, and unwinding through Rust's frames aborts the process.

use std::slice::ChunksExactMut;

use pyo3::buffer::{Element, ElementType, PyBuffer, PyUntypedBuffer};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use wangbench::solver::{Memory, OutOfMemory};
use wangbench::wang::{DecodeError, MAX_TILES, NO_TILE, Problem, Region, TileId, Tiling};

use crate::errors::{bad_input, refused};

const _: () = assert!(NO_TILE.cast_signed() == -1 && MAX_TILES <= i16::MAX as usize);

/// Taking the interpreter's lock back can take longer than copying fewer cells than this.
const LEAST_CELLS_TO_DETACH: usize = 1 << 20;

/// Runs `work` on so many cells, without the interpreter's lock if that pays.
fn detached<T: Send>(py: Python<'_>, cells: usize, work: impl FnOnce() -> T + Send) -> T {
    if cells >= LEAST_CELLS_TO_DETACH { py.detach(work) } else { work() }
}

/// A new array of the tiling's shape and NumPy's type `dtype`, whose cells `fill` writes in reading order.
fn new_array<'py, Cell: Element + Send, Refusal: std::error::Error + Send + 'static>(
    py: Python<'py>,
    tiling: &Tiling,
    dtype: &Bound<'py, PyAny>,
    fill: impl FnOnce(&mut [Cell]) -> Result<(), Refusal> + Send,
) -> PyResult<Bound<'py, PyAny>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    // NumPy would get the pages of an array that is past a control group's limit, until they are written to.
    let bytes = u64::from(tiling.width()) * u64::from(tiling.height()) * size_of::<Cell>() as u64;
    Memory::default().claim(bytes).map_err(refused)?;
    let array = EMPTY.import(py, "numpy", "empty")?.call1(((tiling.height(), tiling.width()), dtype))?;
    let buffer = PyBuffer::<Cell>::get(&array)?;
    let mut memory = buffer.as_slice_ptr().expect("a new array is contiguous");
    // SAFETY: nobody else has the new array yet, and `buffer` keeps its memory in place.
    let cells = unsafe { memory.as_mut() };
    detached(py, cells.len(), || fill(cells)).map_err(refused)?;
    Ok(array)
}

fn rows_of<'a, Cell>(cells: &'a mut [Cell], tiling: &Tiling) -> ChunksExactMut<'a, Cell> {
    cells.chunks_exact_mut(tiling.width() as usize)
}

/// Copies the tiling, once, into memory that NumPy owns.
pub fn to_array<'py>(py: Python<'py>, tiling: &Tiling) -> PyResult<Bound<'py, PyAny>> {
    new_array(py, tiling, intern!(py, "int16"), |cells: &mut [i16]| {
        let mut rows = rows_of(cells, tiling);
        tiling.try_for_each_row_in(&Memory::default(), |row| {
            rows.next().expect("the array has every row").copy_from_slice(bytemuck::cast_slice(row));
            Ok::<(), OutOfMemory>(())
        })
    })
}

/// The number of the placed piece at each cell, and -1 at holes.
pub fn piece_numbers<'py>(
    py: Python<'py>,
    problem: &Problem,
    tiling: &Tiling,
) -> PyResult<Bound<'py, PyAny>> {
    new_array(py, tiling, intern!(py, "int32"), |cells: &mut [i32]| {
        cells.fill(-1);
        let mut number = 0;
        problem.for_each_piece(tiling, |piece| {
            piece
                .iter()
                .for_each(|&(x, y)| cells[y as usize * tiling.width() as usize + x as usize] = number);
            number += 1;
        })
    })
}

/// The symbol at each cell, and a space at holes.
pub fn symbols<'py>(py: Python<'py>, problem: &Problem, tiling: &Tiling) -> PyResult<Bound<'py, PyAny>> {
    let code_points = new_array(py, tiling, intern!(py, "uint32"), |cells: &mut [u32]| {
        let characters = problem.characters(tiling)?;
        for (y, row) in (0..).zip(rows_of(cells, tiling)) {
            (0..).zip(row).for_each(|(x, cell)| *cell = characters.get(x, y).into());
        }
        Ok::<(), DecodeError>(())
    })?;
    code_points.call_method1(intern!(py, "view"), (intern!(py, "U1"),))
}

/// Reads an array, or a list of rows. An array is read where it lies, whatever its type of integer and its order.
pub fn to_tiling(rows: &Bound<'_, PyAny>) -> PyResult<Tiling> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = rows.py();
    let wrong_kind = || bad_input("tiling: expected an array [y, x] of integers, with -1 at holes");
    let buffer = PyUntypedBuffer::get(&AS_ARRAY.import(py, "numpy", "asarray")?.call1((rows,))?);
    let buffer = buffer.ok().filter(|buffer| buffer.dimensions() == 2).ok_or_else(wrong_kind)?;
    let [height, width] = [0, 1].map(|axis| u32::try_from(buffer.shape()[axis]).unwrap_or(u32::MAX));
    Region::rectangle(width, height).map_err(|cause| bad_input(format_args!("tiling: {cause}")))?;
    let read = match ElementType::from_format(buffer.format()) {
        ElementType::SignedInteger { bytes: 1 } => read_cells::<i8>,
        ElementType::SignedInteger { bytes: 2 } => read_cells::<i16>,
        ElementType::SignedInteger { bytes: 4 } => read_cells::<i32>,
        ElementType::SignedInteger { bytes: 8 } => read_cells::<i64>,
        ElementType::UnsignedInteger { bytes: 1 } => read_cells::<u8>,
        ElementType::UnsignedInteger { bytes: 2 } => read_cells::<u16>,
        ElementType::UnsignedInteger { bytes: 4 } => read_cells::<u32>,
        ElementType::UnsignedInteger { bytes: 8 } => read_cells::<u64>,
        _ => return Err(wrong_kind()),
    };
    let tiling = detached(py, buffer.item_count(), || read(&buffer, width, height)).map_err(refused)?;
    tiling.ok_or_else(|| {
        bad_input(format_args!("tiling: expected tile numbers below {MAX_TILES}, and -1 at holes"))
    })
}

/// The tiling in a buffer of `height` × `width` numbers of type `Cell`, or `None` if one of them is no tile's.
fn read_cells<Cell: bytemuck::Pod + TryInto<i16>>(
    buffer: &PyUntypedBuffer,
    width: u32,
    height: u32,
) -> Result<Option<Tiling>, OutOfMemory> {
    assert_eq!(buffer.item_size(), size_of::<Cell>());
    let foreign_order: &[u8] = if cfg!(target_endian = "little") { b">!" } else { b"<" };
    let is_swapped = buffer.format().to_bytes().first().is_some_and(|order| foreign_order.contains(order));
    let (start, y_stride, x_stride) =
        (buffer.buf_ptr().cast::<u8>(), buffer.strides()[0], buffer.strides()[1]);
    let cell = |x: u32, y: u32| {
        let offset = y as isize * y_stride + x as isize * x_stride;
        // SAFETY: the position is within the buffer's shape, NumPy's buffers have no suboffsets, and any bytes are a `Cell`.
        let mut number = unsafe { start.offset(offset).cast::<Cell>().read_unaligned() };
        if is_swapped {
            bytemuck::bytes_of_mut(&mut number).reverse();
        }
        number.try_into().unwrap_or(i16::MAX)
    };
    let (mut lowest, mut highest) = (0, 0);
    for y in 0..height {
        (0..width)
            .map(|x| cell(x, y))
            .for_each(|number| (lowest, highest) = (lowest.min(number), highest.max(number)));
    }
    if lowest < -1 || highest as usize >= MAX_TILES {
        return Ok(None);
    }
    let mut tiling = Tiling::try_empty(width, height, highest as usize + 1, &Memory::default())?;
    for y in 0..height {
        (0..width).for_each(|x| tiling.set(x, y, TileId::try_from(cell(x, y)).ok()));
    }
    Ok(Some(tiling))
}
