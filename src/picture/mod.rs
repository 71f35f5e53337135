//! Pictures of tile sets, regions and tilings.

mod board;
pub(crate) mod drawing;
mod faces;
mod legend;
mod overview;
mod palette;
mod scene;
mod seam;
mod style;
pub(crate) mod text;
mod tile;
mod view;
mod wiring;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use faces::Faces;
use palette::Palette;
use scene::Scene;
pub use style::{Ink, Show, Style};
pub use view::Window;
use view::{LARGEST_BOARD, TILE_SIZES, View};
use wiring::Wiring;

use crate::formula::Formula;
use crate::limits::{Memory, OutOfMemory};
use crate::reduction::{self, Reduction};
use crate::wang::{DecodeError, Fault, Problem, RegionError, TileSet, Tiling, verify};
use drawing::{Drawing, Font};
use text::counted;

/// Why there is no picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// Text that is not a [`Window`].
    #[error("a window is X,Y,W,H: four whole numbers, with a width and height of at least 1")]
    MalformedWindow,
    /// Text that is not an [`Ink`].
    #[error("{0:?} is not an ink: write #rrggbb, #rgb or a basic name such as red")]
    MalformedInk(String),
    /// The name of a file gives no [`Format`].
    #[error("{}: the name of a picture must end in .svg or .png", .0.display())]
    UnknownFormat(PathBuf),
    /// No position of the window is in the region's box.
    #[error("the window {window} lies outside the region, which is {width}×{height}")]
    WindowOutside {
        /// The window asked for.
        window: Window,
        /// The region's columns.
        width: u32,
        /// The region's rows.
        height: u32,
    },
    /// [`Style::tile_size`] is out of range.
    #[error("a tile takes {least} to {most} pixels, not {0}", least = TILE_SIZES.start(), most = TILE_SIZES.end())]
    TileSize(u32),
    /// Tiles as large as the style needs do not fit.
    #[error(
        "at {tile_size} pixels a tile, the picture would be over {LARGEST_BOARD} pixels across; \
         give a smaller --tile-size, or show part of a region with --window"
    )]
    TooLarge {
        /// The side of a tile, in pixels.
        tile_size: u32,
    },
    /// The tiling has another size than the region.
    #[error("the tiling belongs to another problem: {0}")]
    ForeignTiling(Fault),
    /// Pieces are asked for, but the problem has none.
    #[error(transparent)]
    NoPieces(#[from] DecodeError),
    /// The picture does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
    /// The formula's region cannot be built.
    #[error(transparent)]
    Region(#[from] RegionError),
}

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Shapes and text.
    Svg,
    /// Pixels.
    Png,
}

impl Format {
    /// The format that the name of a file asks for.
    pub fn of(path: &Path) -> Result<Self, PictureError> {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("svg") => Ok(Self::Svg),
            Some(extension) if extension.eq_ignore_ascii_case("png") => Ok(Self::Png),
            _ => Err(PictureError::UnknownFormat(path.into())),
        }
    }
}

/// A finished picture. Its size is bounded, however large the region.
///
/// ```
/// use wangbench::picture::Picture;
/// let tiles = wangbench::wang::TileSet::new([["a", "b", "a", "b"]])?;
/// assert!(Picture::of_tile_set(&tiles).svg().contains("1 tile, 2 colours"));
/// # Ok::<(), wangbench::wang::TileSetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    title: String,
    drawing: Drawing,
}

impl Picture {
    /// The numbered tiles and a legend of their colours. It panics if they do not fit the memory.
    pub fn of_tile_set(tiles: &TileSet) -> Self {
        Self::of_tile_set_in(tiles, &Style::default()).expect("every set fits at its usual size")
    }

    /// As [`of_tile_set`](Self::of_tile_set), in a style.
    pub fn of_tile_set_in(tiles: &TileSet, style: &Style) -> Result<Self, PictureError> {
        let size = view::chosen_tile_size(style)?.unwrap_or(legend::sheet_tile_size(tiles.len()));
        view::check_room((tiles.len() as f32).sqrt(), size)?;
        check_memory(tiles.len() + tiles.color_count() / 4, 0)?;
        let (palette, width) = (Palette::new(tiles, None, style), legend::least_width(tiles.len(), size));
        let title = format!("{}, {}", counted(tiles.len(), "tile"), counted(tiles.color_count(), "colour"));
        let mut drawing = if style.title { Drawing::label(&title, Font::TITLE) } else { Drawing::default() };
        drawing.append(legend::tile_sheet(&palette, size, width), 14.0);
        if style.legend {
            drawing.append(legend::colors(&palette, [], width), 16.0);
        }
        Ok(Self { title, drawing })
    }

    /// A tiling or, without one, the region and the tile set. An invalid tiling is drawn too, with
    /// its first fault named.
    pub fn of_problem(
        problem: &Problem,
        tiling: Option<&Tiling>,
        window: Option<Window>,
    ) -> Result<Self, PictureError> {
        Self::of_problem_in(problem, tiling, window, &Style::default())
    }

    /// As [`of_problem`](Self::of_problem), in a style.
    pub fn of_problem_in(
        problem: &Problem,
        tiling: Option<&Tiling>,
        window: Option<Window>,
        style: &Style,
    ) -> Result<Self, PictureError> {
        let view = View::new(&problem.region, window, style, 0.0)?;
        let fault = first_fault(problem, tiling)?;
        let faces = Faces::of(problem, style)?;
        Ok(Scene { problem, tiling, fault, view, wiring: None, faces, style }.picture()?)
    }

    /// As [`of_problem`](Self::of_problem) for a formula's region, with its variables, signals,
    /// crossings and clauses.
    pub fn of_formula(
        formula: &Formula,
        tiling: Option<&Tiling>,
        window: Option<Window>,
    ) -> Result<Self, PictureError> {
        Self::of_formula_in(formula, tiling, window, &Style::default())
    }

    /// As [`of_formula`](Self::of_formula), in a style.
    pub fn of_formula_in(
        formula: &Formula,
        tiling: Option<&Tiling>,
        window: Option<Window>,
        style: &Style,
    ) -> Result<Self, PictureError> {
        let reduction = &Reduction::new(formula)?;
        let problem = &reduction.problem;
        let view = View::new(&problem.region, window, style, wiring::LABELLED_ROW + 2.0)?;
        let fault = first_fault(problem, tiling)?;
        let assignment = tiling.filter(|_| fault.is_none()).and_then(reduction::read_assignment);
        let avoids_text = style.labels || style.tile_numbers;
        let wiring = Some(Wiring { formula, reduction, assignment, avoids_text });
        let faces = Faces::of(problem, style)?;
        Ok(Scene { problem, tiling, fault, view, wiring, faces, style }.picture()?)
    }

    /// Writes a file in `format`. If that does not fit the memory, the error is of the kind `OutOfMemory`.
    pub fn write(&self, format: Format, writer: impl Write) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, writer);
        match format {
            Format::Svg => {
                self.drawing.write_svg("t", &self.title, &mut out).and_then(|()| out.write_all(b"\n"))?
            }
            Format::Png => self.drawing.write_png(&mut out)?,
        }
        out.flush()
    }

    /// Writes an SVG element for a web page. Its ids are random, so that no picture shows the tiles of another.
    pub fn write_inline_svg(&self, mut writer: impl Write) -> io::Result<()> {
        self.drawing.write_svg(&random_prefix(), &self.title, &mut writer)
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        self.drawing.svg("t", &self.title).into_string() + "\n"
    }

    /// The element that [`write_inline_svg`](Self::write_inline_svg) writes.
    pub fn inline_svg(&self) -> String {
        self.drawing.svg(&random_prefix(), &self.title).into_string()
    }

    /// The bytes of a PNG file. It panics if they do not fit the memory, unlike [`write`](Self::write).
    pub fn png(&self) -> Vec<u8> {
        self.encode(Format::Png)
    }

    /// The bytes of a file in `format`. It panics if they do not fit the memory, unlike [`write`](Self::write).
    pub fn encode(&self, format: Format) -> Vec<u8> {
        let mut file = Vec::new();
        self.write(format, &mut file).expect("the picture fits the memory");
        file
    }
}

fn random_prefix() -> String {
    format!("t{:08x}-", RandomState::new().hash_one(()) as u32)
}

/// Refuses a drawing of so many different tiles, and so many cells, marks or corners of wires, unless it fits.
///
/// A drawing is a tree of many small vectors, which the plots share and which cannot fail one by one. Its size is
/// bounded by the limits on tiles and pixels, so it is checked beforehand against measured sizes.
fn check_memory(tiles: usize, places: u64) -> Result<(), OutOfMemory> {
    const BYTES_PER_TILE: u64 = 6 << 10;
    const BYTES_PER_PLACE: u64 = 100;
    Memory::default().check(tiles as u64 * BYTES_PER_TILE + places * BYTES_PER_PLACE)
}

fn first_fault(problem: &Problem, tiling: Option<&Tiling>) -> Result<Option<Fault>, PictureError> {
    match tiling.and_then(|tiling| verify(&problem.tiles, &problem.region, tiling).err()) {
        Some(fault @ Fault::WrongSize { .. }) => Err(PictureError::ForeignTiling(fault)),
        fault => Ok(fault),
    }
}
