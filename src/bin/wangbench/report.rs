//! `wangbench report` and `wangbench diff`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wangbench::output::OutputFile;
use wangbench::report::{self, Campaign, Clock, Document, Options, Report};

use crate::common::{Outcome, input_path, note, print};

/// Make tables and plots from the records of a run, or of its shards
#[derive(clap::Args)]
pub struct Arguments {
    /// Records files that `compare` wrote
    #[arg(value_name = "RUN", required = true, value_parser = input_path())]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    format: Format,
    /// Print CSV instead: a row for each case, engine and scope
    #[arg(long, conflicts_with_all = ["markdown", "latex"])]
    csv: bool,
    /// Also write one self-contained page with the tables, plots and environment
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write each plot as an SVG and a PDF file in this folder
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,
    /// Leave the titles out of those files
    #[arg(long, requires = "plots")]
    no_titles: bool,
    /// Divide every engine's time by this one's; if repeated, by the fastest of them on each case
    /// [default: native-optimized, else the first region engine]
    #[arg(long = "baseline", value_name = "ENGINE")]
    baselines: Vec<String>,
    #[command(flatten)]
    options: Options,
}

/// Say what became faster or slower between two runs
#[derive(clap::Args)]
pub struct DiffArguments {
    /// The records from before the change
    #[arg(value_parser = input_path())]
    old: PathBuf,
    /// The records from after it
    #[arg(value_parser = input_path())]
    new: PathBuf,
    #[command(flatten)]
    format: Format,
    /// Which time to compare
    #[arg(long, value_enum, default_value_t)]
    clock: Clock,
}

#[derive(clap::Args)]
struct Format {
    /// Print Markdown instead of plain text
    #[arg(long)]
    markdown: bool,
    /// Print LaTeX instead of plain text
    #[arg(long, conflicts_with = "markdown")]
    latex: bool,
}

impl Format {
    fn print(&self, document: &Document) -> Outcome {
        print_text(&match self {
            Self { markdown: true, .. } => document.markdown(),
            Self { latex: true, .. } => document.latex(),
            _ => document.text(),
        })
    }
}

fn print_text(text: &str) -> Outcome {
    print(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

pub fn run(arguments: Arguments) -> Outcome {
    let inputs: Vec<&Path> = arguments.runs.iter().map(PathBuf::as_path).collect();
    let save =
        |path: &Path, bytes: &[u8]| OutputFile::prepare(path, &inputs)?.write(|out| out.write_all(bytes));
    if let Some(path) = arguments.html.as_ref().filter(|path| holds_records(path)) {
        return Err(format!(
            "{} is a records file; --html needs the name of the page to write",
            path.display()
        )
        .into());
    }
    let campaign = Campaign::read(&inputs)?;
    let mut baselines = arguments.baselines.into_iter();
    let options =
        Options { baseline: baselines.next(), further_baselines: baselines.collect(), ..arguments.options };
    let report = Report::new(&campaign, &options)?;
    if let Some(path) = &arguments.html {
        save(path, report.html().as_bytes())?;
    }
    if let Some(folder) = &arguments.plots {
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("{}: cannot make the folder: {error}", folder.display()))?;
        for plot in report.plots() {
            let (svg, pdf) = if arguments.no_titles {
                (plot.svg_without_title(), plot.pdf_without_title())
            } else {
                (plot.svg(), plot.pdf())
            };
            save(&folder.join(format!("{}.svg", plot.name())), svg.as_bytes())?;
            save(&folder.join(format!("{}.pdf", plot.name())), &pdf)?;
        }
    }
    if arguments.csv {
        campaign.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
        return print_text(&report.csv());
    }
    arguments.format.print(&report.tables())
}

/// `report --html *.jsonl` must not write the page over the first shard.
fn holds_records(path: &Path) -> bool {
    let mut start = [0];
    let read = |start: &mut [u8]| {
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(start)).is_ok()
    };
    path.extension().is_some_and(|extension| extension == "jsonl") || read(&mut start) && start == *b"{"
}

pub fn diff(DiffArguments { old, new, format, clock }: DiffArguments) -> Outcome {
    format.print(&report::diff(&Campaign::read(&[old])?, &Campaign::read(&[new])?, clock))
}
