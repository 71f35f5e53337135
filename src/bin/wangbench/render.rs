//! `wangbench render`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wangbench::input::{Input, read_tiling};
use wangbench::output::OutputFile;
use wangbench::picture::{Format, Ink, Picture, Show, Style, Window};
use wangbench::wang::{SideOrder, TileSet};

use crate::common::{
    Destination, Outcome, input_path, note, output_path, read_input, read_problem, read_tile_set,
};

/// Draw a tile set, a region or a tiling
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula, a .json problem or a corpus case; with --tile-set also a built-in set or a list of tiles
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// A tiling file; without one, the picture shows the region and the tile set
    #[arg(value_parser = input_path())]
    tiling: Option<PathBuf>,
    /// The file to write, ending in .svg or .png; with --text, any file in place of standard output
    #[arg(long, short, value_name = "PICTURE", required_unless_present = "text", value_parser = output_path())]
    output: Option<PathBuf>,
    /// Print the tiling as rows of characters: its symbols, or a letter for each piece
    #[arg(long, requires = "tiling", conflicts_with_all = ["tile_set", "StyleFlags"])]
    text: bool,
    /// Show only W columns and H rows, from column X and row Y
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    window: Option<Window>,
    /// Show only the tile set
    #[arg(long, conflicts_with_all = ["tiling", "window"])]
    tile_set: bool,
    /// The order of the sides in a list of tiles, such as NESW
    #[arg(long, value_name = "SIDES", requires = "tile_set")]
    order: Option<SideOrder>,
    #[command(flatten)]
    style: StyleFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For a paper")]
struct StyleFlags {
    /// Draw the cells as this [default: as the problem states them]
    #[arg(long, value_name = "WHAT", conflicts_with = "tile_set")]
    show: Option<Show>,
    /// Put its number on each tile
    #[arg(long)]
    tile_numbers: bool,
    /// Draw each tile this large
    #[arg(long, value_name = "PIXELS")]
    tile_size: Option<u32>,
    /// Paint a colour, piece or symbol in this ink: #rrggbb, #rgb or a basic name such as red (repeatable)
    #[arg(long = "ink", value_name = "COLOUR=INK", value_parser = color_and_ink, allow_hyphen_values = true)]
    inks: Vec<(String, Ink)>,
    /// Leave out the title and the notes below it
    #[arg(long)]
    no_title: bool,
    /// Leave out the numbers of columns and rows
    #[arg(long)]
    no_rulers: bool,
    /// Leave out everything below the picture
    #[arg(long)]
    no_legend: bool,
    /// Leave out the title, the rulers and the legend
    #[arg(long)]
    bare: bool,
    /// Leave the names of the colours off the tiles
    #[arg(long)]
    no_labels: bool,
}

impl From<StyleFlags> for Style {
    fn from(flags: StyleFlags) -> Self {
        Self {
            title: !(flags.no_title || flags.bare),
            rulers: !(flags.no_rulers || flags.bare),
            legend: !(flags.no_legend || flags.bare),
            labels: !flags.no_labels,
            tile_numbers: flags.tile_numbers,
            tile_size: flags.tile_size,
            show: flags.show,
            inks: flags.inks.into_iter().collect(),
        }
    }
}

/// A colour's name may hold `=`, but an ink does not.
fn color_and_ink(text: &str) -> Result<(String, Ink), String> {
    let (color, ink) = text.rsplit_once('=').ok_or("write COLOUR=INK, such as 0=#ff8800 or sea=blue")?;
    Ok((color.to_owned(), ink.parse::<Ink>().map_err(|error| error.to_string())?))
}

pub fn run(Arguments { file, tiling, output, text, window, tile_set, order, style }: Arguments) -> Outcome {
    if let Some(tiling) = tiling.as_deref().filter(|_| text) {
        return print_text(&file, tiling, window, &Destination { output });
    }
    let output = output.expect("it is required without --text");
    let format = Format::of(&output)?;
    let output = OutputFile::prepare(&output, &[&file, tiling.as_ref().unwrap_or(&file)])?;
    let style = Style::from(style);
    let (picture, tiles) = if tile_set {
        let tiles = read_tile_set(&file, order)?;
        (Picture::of_tile_set_in(&tiles, &style)?, tiles)
    } else {
        let input = read_input(&file)?;
        let tiling = tiling.as_deref().map(read_tiling).transpose()?;
        match input {
            Input::Formula(formula) => (
                Picture::of_formula_in(&formula, tiling.as_ref(), window, &style)?,
                wangbench::reduction::tile_set(),
            ),
            Input::Problem(problem) => {
                (Picture::of_problem_in(&problem, tiling.as_ref(), window, &style)?, problem.tiles)
            }
        }
    };
    warn_of_unused_inks(&style, &tiles);
    output.write(|out| picture.write(format, out))?;
    Ok(ExitCode::SUCCESS)
}

fn print_text(file: &Path, tiling_file: &Path, window: Option<Window>, destination: &Destination) -> Outcome {
    let (problem, tiling) = (read_problem(file)?, read_tiling(tiling_file)?);
    let (columns, rows) = Window::clip(window, &problem.region)?;
    let characters = problem.characters(&tiling)?;
    destination.write(&[file, tiling_file], |out| characters.write(columns, rows, out))
}

/// This is no error, since the same flags may serve the figures of several sets.
fn warn_of_unused_inks(style: &Style, tiles: &TileSet) {
    let rules = tiles.translation().map(|translation| translation.rules());
    let is_item = |name: &String| {
        rules.is_some_and(|rules| (0..rules.item_count()).any(|item| rules.item_name(item) == *name))
    };
    for name in style.inks.keys().filter(|name| tiles.color(name).is_none() && !is_item(name)) {
        match rules.map(|rules| rules.noun()) {
            Some(noun) => {
                note(format_args!("warning: --ink names {name:?}, which is no {noun} of the problem"))
            }
            None => note(format_args!("warning: --ink names the colour {name:?}, which is on no tile")),
        }
    }
}
