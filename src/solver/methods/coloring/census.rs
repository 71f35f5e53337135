//! Cuts a region into boxes of cells that are alike, in time that goes with its boundary.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::limits::Ticks;
use crate::wang::{Color, HoleRun, Region, Side, Tile, TileId};

/// All that a cell's tiles and their gains depend on, but its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kind<'a> {
    /// Whether each side has a neighbour.
    pub shared: [bool; 4],
    pub colors: [Option<Color>; 4],
    /// The only tiles that may be used.
    pub pin: Option<&'a [TileId]>,
}

impl Kind<'_> {
    /// Whether a side may have any colour without a neighbour to match it.
    pub fn is_open(&self) -> bool {
        self.shared.iter().zip(self.colors).any(|(&shared, color)| !shared && color.is_none())
    }

    /// How many tiles [`tile`](Self::tile) chooses from.
    pub fn candidates(&self, tiles: &[Tile]) -> usize {
        self.pin.map_or(tiles.len(), <[_]>::len)
    }

    /// The candidate with this index, if the cell allows it.
    pub fn tile(&self, tiles: &[Tile], index: usize) -> Option<Tile> {
        let tile = *tiles.get(self.pin.map_or(index, |pin| pin[index].into()))?;
        self.colors.iter().zip(tile).all(|(wanted, color)| wanted.is_none_or(|c| c == color)).then_some(tile)
    }
}

/// A box of cells of one kind. The last column and the last row of a region share no box with others.
#[derive(Clone, Debug)]
pub struct Block {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// An index into [`Census::kinds`].
    pub kind: u32,
}

impl Block {
    pub fn cells(&self) -> u64 {
        self.columns.len() as u64 * self.rows.len() as u64
    }
}

/// A run of coloured edges or a pin. They are numbered together, the edges first.
#[derive(Clone, Debug)]
struct Mark {
    number: usize,
    columns: Range<u32>,
    rows: Range<u32>,
}

/// The sweep from the top, a band of equal rows at a time.
#[derive(Debug)]
pub struct Census<'a> {
    region: &'a Region,
    /// In row-major order. Those of one band have the same rows.
    pub blocks: Vec<Block>,
    pub kinds: Vec<Kind<'a>>,
    kind_numbers: FxHashMap<Kind<'a>, u32>,
    queued_marks: usize,
    /// The first row and the number of each mark below the sweep.
    waiting: BinaryHeap<Reverse<(u32, usize)>>,
    active: Vec<Mark>,
    /// The first row that is not done.
    y: u32,
}

impl<'a> Census<'a> {
    pub fn new(region: &'a Region) -> Self {
        Self {
            region,
            blocks: Vec::new(),
            kinds: Vec::new(),
            kind_numbers: FxHashMap::default(),
            queued_marks: 0,
            waiting: BinaryHeap::new(),
            active: Vec::new(),
            y: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.y == self.region.height()
    }

    /// At least the memory in use, with what dividing the blocks into pieces will take.
    pub fn bytes(&self) -> u64 {
        (80 * self.blocks.len() + 200 * self.kinds.len() + 80 * self.queued_marks) as u64
    }

    pub fn number(&mut self, kind: Kind<'a>) -> u32 {
        *self.kind_numbers.entry(kind).or_insert_with(|| {
            self.kinds.push(kind);
            self.kinds.len() as u32 - 1
        })
    }

    /// Does a little, and returns the work.
    pub fn step(&mut self) -> Ticks {
        if self.queued_marks < self.region.edges().len() + self.region.pins().len() {
            self.waiting.push(Reverse((self.mark(self.queued_marks).rows.start, self.queued_marks)));
            self.queued_marks += 1;
            return 15;
        }
        while let Some(&Reverse((_, number))) = self.waiting.peek().filter(|mark| mark.0.0 == self.y) {
            self.waiting.pop();
            self.active.push(self.mark(number));
        }
        let rows = self.y..self.band_end();
        let ticks = self.add_band(&rows);
        self.active.retain(|mark| mark.rows.end > rows.end);
        self.y = rows.end;
        ticks
    }

    fn mark(&self, number: usize) -> Mark {
        let edges = self.region.edges();
        let (x, y, width, height) = match edges.get(number) {
            Some(run) if run.side.is_horizontal() => (run.x, run.y, run.len, 1),
            Some(run) => (run.x, run.y, 1, run.len),
            None => {
                let pin = &self.region.pins()[number - edges.len()];
                (pin.x, pin.y, 1, 1)
            }
        };
        Mark { number, columns: x..x + width, rows: y..y + height }
    }

    fn holes_from(&self, y: u32) -> &'a [HoleRun] {
        let holes = self.region.holes();
        &holes[holes.partition_point(|run| run.y < y)..]
    }

    /// The first row that may differ from the current one.
    fn band_end(&self) -> u32 {
        let last_row = self.region.height() - 1;
        let Some(above) = self.y.checked_sub(1) else { return 1 };
        let beside_holes = self.holes_from(above).first().map(|run| run.y.saturating_sub(1));
        let next_mark = self.waiting.peek().map(|mark| mark.0.0);
        let changes = self.active.iter().map(|mark| mark.rows.end).chain(next_mark).chain(beside_holes);
        changes.fold(last_row, u32::min).max(self.y + 1)
    }

    /// The columns where a cell of the current row may differ from the one before, and the width.
    fn cuts(&self) -> Vec<u32> {
        let width = self.region.width();
        let mut cuts = vec![0, 1, width - 1, width];
        let across = |side| self.region.position_across(0, self.y, side).map(|(_, y)| y);
        for y in [across(Side::North), Some(self.y), across(Side::South)].into_iter().flatten() {
            for run in self.holes_from(y).iter().take_while(|run| run.y == y) {
                cuts.extend([run.x, run.x + run.len]);
                if y == self.y {
                    cuts.extend([run.x.saturating_sub(1), width.min(run.x + run.len + 1)]);
                }
            }
        }
        cuts.extend(self.active.iter().flat_map(|mark| [mark.columns.start, mark.columns.end]));
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    }

    fn add_band(&mut self, rows: &Range<u32>) -> Ticks {
        let (region, cuts) = (self.region, self.cuts());
        let mut kinds = vec![Kind::default(); cuts.len() - 1];
        let mut ticks = 150 + 100 * kinds.len() + 60 * self.active.len();
        for mark in &self.active {
            let index = |x| cuts.partition_point(|&cut| cut < x);
            for kind in &mut kinds[index(mark.columns.start)..index(mark.columns.end)] {
                ticks += 3;
                let Some(run) = region.edges().get(mark.number) else {
                    kind.pin.get_or_insert(&region.pins()[mark.number - region.edges().len()].tiles);
                    continue;
                };
                if *kind.colors[run.side as usize].get_or_insert(run.color) != run.color {
                    kind.pin = Some(&[]);
                }
            }
        }
        for (ends, mut kind) in cuts.windows(2).zip(kinds) {
            if region.contains(ends[0], rows.start) {
                kind.shared = Side::ALL.map(|side| region.neighbor(ends[0], rows.start, side).is_some());
                ticks += kind.pin.map_or(0, <[_]>::len) / 4;
                let kind = self.number(kind);
                self.blocks.push(Block { columns: ends[0]..ends[1], rows: rows.clone(), kind });
            }
        }
        ticks as Ticks
    }
}
