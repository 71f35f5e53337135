//! `wangbench render`

use std::path::PathBuf;
use std::process::ExitCode;

use wangbench::input::{Input, read_tiling};
use wangbench::output::OutputFile;
use wangbench::report::{Picture, Window};

use crate::common::{Outcome, input_path};

/// Draw a tile set, a region or a tiling
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula or a .json problem
    #[arg(value_parser = input_path())]
    file: PathBuf,
    /// A tiling file; without one, the picture shows the region and the tile set
    #[arg(value_parser = input_path())]
    tiling: Option<PathBuf>,
    /// The file to write, ending in .svg or .png
    #[arg(long, short, value_name = "PICTURE")]
    output: PathBuf,
    /// Show only W columns and H rows, from column X and row Y
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    window: Option<Window>,
    /// Show only the tile set
    #[arg(long, conflicts_with_all = ["tiling", "window"])]
    tile_set: bool,
}

pub fn run(Arguments { file, tiling, output, window, tile_set }: Arguments) -> Outcome {
    let encode: fn(&Picture) -> Vec<u8> = match output.extension().map(|name| name.to_ascii_lowercase()) {
        Some(extension) if extension == "svg" => |picture| picture.svg().into_bytes(),
        Some(extension) if extension == "png" => Picture::png,
        _ => {
            return Err(
                format!("{}: the name of a picture must end in .svg or .png", output.display()).into()
            );
        }
    };
    let output = OutputFile::prepare(&output, &[&file, tiling.as_ref().unwrap_or(&file)])?;
    let input = Input::read(&file)?;
    let tiling = tiling.as_deref().map(read_tiling).transpose()?;
    let picture = match &input {
        Input::Formula(_) if tile_set => Picture::of_tile_set(&wangbench::reduction::tile_set()),
        Input::Problem(problem) if tile_set => Picture::of_tile_set(&problem.tiles),
        Input::Formula(formula) => Picture::of_formula(formula, tiling.as_ref(), window)?,
        Input::Problem(problem) => Picture::of_problem(problem, tiling.as_ref(), window)?,
    };
    output.write(|out| out.write_all(&encode(&picture)))?;
    Ok(ExitCode::SUCCESS)
}
