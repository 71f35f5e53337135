//! The plots of a report. No plot turns a sample that did not complete into a value. A discredited engine is
//! only in the plot of samples.

mod axis;
mod cactus;
mod samples;
mod scatter;
mod size;

use axis::LogAxis;
use maud::Markup;

use super::comparison::{Report, Row};
use super::group::{Clock, Group};
use crate::picture::drawing::{Anchor, Drawing, Font, Point, Rgb};
use crate::picture::text::shortened;
use crate::records::{ProblemKind, Scope, Status, gathered};

/// The size of the area inside the axes.
const WIDTH: f32 = 640.0;
const HEIGHT: f32 = 320.0;
/// The most characters of a case's or engine's name that a plot shows.
const NAME_LENGTH: usize = 44;

/// The colour of limits, and of what they stopped.
const ALERT: Rgb = Rgb(0xb02a00);
/// The colour of the grid.
const RULE: Rgb = Rgb(0xdfe2e6);
/// The colour of lines that help to read off a factor.
const GUIDE: Rgb = Rgb(0xb4bac2);
/// The ground of marks that have no value.
const BAND: Rgb = Rgb(0xf1f2f4);

/// One figure of a report.
#[derive(Clone, Debug)]
pub struct Plot {
    name: String,
    /// What the ids in its SVG start with, so that plots can share a page.
    id_prefix: String,
    title: String,
    scope: Scope,
    pub(super) caption: &'static str,
    body: Drawing,
}

impl Plot {
    /// A name for the plot's file, such as `cactus-wang-solve-verified`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text of an SVG file. It has a white ground, and so reads the same on a dark page.
    pub fn svg(&self) -> String {
        self.element().into_string() + "\n"
    }

    /// As [`svg`](Self::svg), for a paper whose caption takes the title's place.
    pub fn svg_without_title(&self) -> String {
        self.body.svg(&self.id_prefix, &self.description()).into_string() + "\n"
    }

    /// The bytes of a PDF file, with its fonts embedded.
    pub fn pdf(&self) -> Vec<u8> {
        self.titled().pdf(&self.description())
    }

    /// As [`pdf`](Self::pdf), for a paper whose caption takes the title's place.
    pub fn pdf_without_title(&self) -> Vec<u8> {
        self.body.pdf(&self.description())
    }

    pub(super) fn element(&self) -> Markup {
        self.titled().svg(&self.id_prefix, &self.description())
    }

    fn titled(&self) -> Drawing {
        let mut drawing = Drawing::label(&self.title, Font::TITLE);
        drawing.append(Drawing::label(&format!("Scope {}", self.scope), Font::SMALL), 3.0);
        drawing.append(self.body.clone(), 10.0);
        drawing
    }

    fn description(&self) -> String {
        format!("{}, scope {}", self.title, self.scope)
    }
}

/// What the plots of one scope are drawn from.
struct Data<'a> {
    clock: Clock,
    /// In the order of their cases.
    groups: Vec<&'a Group>,
    /// Every engine of the campaign, so that each keeps its mark in all plots.
    engines: &'a [&'a str],
}

impl<'a> Data<'a> {
    /// Each engine's mark and groups.
    fn series(&self) -> impl Iterator<Item = (Mark, Vec<&'a Group>)> {
        let engines = gathered(self.groups.iter().copied(), |group| group.engine());
        engines.into_iter().map(|groups| (self.mark(groups[0]), groups))
    }

    fn mark(&self, group: &Group) -> Mark {
        Mark(self.engines.iter().position(|&engine| engine == group.engine()).unwrap_or_default())
    }

    /// The shortest time limit, if it stopped any sample.
    fn timeout_ns(&self) -> Option<u64> {
        let samples = self.groups.iter().flat_map(|group| &group.samples);
        let limits = samples
            .filter(|sample| sample.status == Status::Timeout)
            .map(|sample| sample.timeout_seconds * 1e9);
        limits.map(|limit| limit as u64).min()
    }

    fn only(&self, keeps: impl Fn(&Group) -> bool) -> Self {
        Self { groups: self.groups.iter().copied().filter(|group| keeps(group)).collect(), ..*self }
    }
}

/// An engine's colour and shape. The shape tells engines apart in black and white.
#[derive(Clone, Copy)]
struct Mark(usize);

impl Mark {
    fn color(self) -> Rgb {
        let colors = [Rgb::BLUE, Rgb::VERMILION, Rgb::GREEN, Rgb::PURPLE, Rgb::ORANGE, Rgb::SKY, Rgb::INK];
        colors[self.0 % colors.len()]
    }

    fn shape(self, radius: f32) -> Drawing {
        let outlines: [&[Point]; 6] = [
            &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            &[],
            &[(0.0, -1.2), (1.2, 0.9), (-1.2, 0.9)],
            &[(0.0, -1.25), (1.25, 0.0), (0.0, 1.25), (-1.25, 0.0)],
            &[(0.0, 1.2), (1.2, -0.9), (-1.2, -0.9)],
            &[(1.2, 0.0), (-0.9, 1.2), (-0.9, -1.2)],
        ];
        let mut shape = Drawing::default();
        match outlines[self.0 % outlines.len()] {
            [] => shape.disc((0.0, 0.0), radius, self.color()),
            corners => shape.polygon(
                &Vec::from_iter(corners.iter().map(|(x, y)| (x * radius, y * radius))),
                self.color(),
            ),
        }
        shape
    }
}

fn engine_label(group: &Group) -> String {
    let problem = if group.problem() == ProblemKind::Cm13Direct { " (formula only)" } else { "" };
    let standing = if group.is_discredited { " (gave a wrong answer)" } else { "" };
    shortened(group.engine(), NAME_LENGTH) + problem + standing
}

/// Frames a plot whose origin is at its bottom left, names its x axis and adds its legend.
fn finish_axes(plot: &mut Drawing, x_label: &str, legend: Vec<Drawing>) {
    plot.frame((0.0, -HEIGHT), (WIDTH, 0.0), 1.0, Rgb::FAINT_INK);
    plot.text((WIDTH / 2.0, 34.0), x_label, Font::BODY.anchored(Anchor::Middle));
    plot.place(Drawing::flow(legend, WIDTH, (18.0, 5.0)), (0.0, 60.0));
}

/// A dashed upright line at the time limit, labelled above.
fn add_timeout_line(plot: &mut Drawing, axis: &LogAxis, limit_ns: u64, top: f32, bottom: f32) {
    let x = axis.offset(limit_ns as f64);
    let dashes =
        (top as i32..bottom as i32).step_by(8).map(|y| vec![(x, y as f32), (x, bottom.min(y as f32 + 4.0))]);
    plot.lines(dashes.collect(), 1.0, ALERT);
    plot.text(
        (x, top - 9.0),
        &format!("timeout {} s", limit_ns as f64 / 1e9),
        Font { color: ALERT, ..Font::SMALL.anchored(Anchor::Middle) },
    );
}

/// The points, less those that would be drawn on the same pixel as an earlier one.
fn thinned(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut seen = rustc_hash::FxHashSet::default();
    points.into_iter().filter(|(x, y)| seen.insert((x.round() as i32, y.round() as i32))).collect()
}

impl Report<'_> {
    /// For each scope: the cactus plot, each engine against the baseline, time and peak RSS against size,
    /// and every sample.
    pub fn plots(&self) -> Vec<Plot> {
        let (engines, clock) = (self.campaign.engines(), self.options.clock);
        let (time, baseline) = (clock.axis_label(), self.baseline_name());
        let mut plots: Vec<Plot> = Vec::new();
        for (scope, rows) in self.headline_scopes() {
            let mut add = |kind: &str, title: String, caption, body: Option<Drawing>| {
                let (name, id_prefix) = (format!("{kind}-{scope}"), format!("p{}-", plots.len()));
                plots.extend(body.map(|body| Plot { name, id_prefix, title, scope, caption, body }));
            };
            let all = Data { clock, groups: rows.iter().map(|row| row.group).collect(), engines: &engines };
            let ranked = all.only(|group| !group.is_discredited);
            add("cactus", format!("Cases solved against {time}"), cactus::CAPTION, cactus::draw(&ranked));
            let compared = rows.iter().filter(|row| !row.rivals.is_empty());
            for rows in gathered(compared, |row: &&Row| row.group.engine()) {
                let engine = rows[0].group.engine();
                let title = format!(
                    "{} against {}",
                    shortened(engine, NAME_LENGTH),
                    shortened(&baseline, 2 * NAME_LENGTH)
                );
                let kind = format!("scatter-{}", file_name_part(engine, &engines));
                add(&kind, title, scatter::CAPTION, scatter::draw(&rows, &baseline, clock));
            }
            add(
                "time",
                format!("Median {time} against region size"),
                size::TIME_CAPTION,
                size::draw_time(&ranked),
            );
            add(
                "memory",
                "Peak RSS against region size".into(),
                size::MEMORY_CAPTION,
                size::draw_memory(&ranked),
            );
            let listed = all.only(|group| self.lists(group));
            add("samples", format!("Every sample's {time}"), samples::CAPTION, samples::draw(&listed));
        }
        plots
    }
}

/// The engine's name if every file system takes it and tells it from the others, and else its number.
fn file_name_part(engine: &str, engines: &[&str]) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
    let is_unique = engines.iter().filter(|other| other.eq_ignore_ascii_case(engine)).count() == 1;
    if engine.len() <= NAME_LENGTH && engine.chars().all(is_plain) && is_unique {
        return engine.to_owned();
    }
    format!("engine+{}", 1 + engines.iter().take_while(|&&other| other != engine).count())
}
