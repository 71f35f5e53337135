//! A region while it is being described, and the step that checks it and brings it into its normal form.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{EdgeRun, HoleRun, Lists, MAX_POSITIONS, Pin, Region, RegionError, Wrap, outline};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Claim, Memory, OutOfMemory};
use crate::wang::{Color, Side, TileId};

/// The parts of a [`Region`], unchecked. A reader of files may learn the size after the lists.
#[derive(Debug)]
pub(in crate::wang) struct Draft {
    pub width: u32,
    pub height: u32,
    pub wrap: Wrap,
    pub outline: [Option<Color>; 4],
    pub absent_colors: BTreeMap<Color, String>,
    holes: ClaimedVec<HoleRun>,
    edges: ClaimedVec<EdgeRun>,
    /// Unlike a run, an edge named on its own is a mistake if it lies on a hole.
    single_edges: ClaimedVec<(u32, u32)>,
    pins: ClaimedVec<Pin>,
    tile_lists: TileLists,
}

impl Draft {
    pub fn new(width: u32, height: u32, memory: &Memory) -> Self {
        Self {
            width,
            height,
            wrap: Wrap::NONE,
            outline: [None; 4],
            absent_colors: BTreeMap::new(),
            holes: ClaimedVec::new(memory),
            edges: ClaimedVec::new(memory),
            single_edges: ClaimedVec::new(memory),
            pins: ClaimedVec::new(memory),
            tile_lists: TileLists::new(memory),
        }
    }

    /// The draft that `region` was made from. Its outline is worked out anew when it is finished.
    pub fn of(region: &Region, memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self {
            wrap: region.wrap,
            outline: region.outline,
            absent_colors: region.lists.absent_colors.clone(),
            holes: ClaimedVec::copy_of(region.holes(), memory)?,
            edges: ClaimedVec::copy_of(region.stated_edges(), memory)?,
            pins: ClaimedVec::copy_of(region.pins(), memory)?,
            ..Self::new(region.width, region.height, memory)
        })
    }

    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self {
            absent_colors: self.absent_colors.clone(),
            holes: self.holes.try_clone()?,
            edges: self.edges.try_clone()?,
            single_edges: self.single_edges.try_clone()?,
            pins: self.pins.try_clone()?,
            tile_lists: TileLists::new(self.memory()),
            ..*self
        })
    }

    pub fn memory(&self) -> &Memory {
        self.holes.memory()
    }

    #[inline]
    pub fn add_holes(&mut self, run: HoleRun) -> Result<(), OutOfMemory> {
        // A run that leaves the box stays apart, so that the message names its own position.
        let is_in_box = run.x.saturating_add(run.len) < self.width;
        match self.holes.last_mut() {
            _ if run.len == 0 => {}
            Some(last) if is_in_box && last.y == run.y && last.x.checked_add(last.len) == Some(run.x) => {
                last.len += run.len;
            }
            _ => self.holes.push(run)?,
        }
        Ok(())
    }

    pub fn add_edge(&mut self, x: u32, y: u32, side: Side, color: Color) -> Result<(), OutOfMemory> {
        self.single_edges.push((x, y))?;
        self.add_edge_run(EdgeRun { x, y, len: 1, side, color })
    }

    #[inline]
    pub fn add_edge_run(&mut self, run: EdgeRun) -> Result<(), OutOfMemory> {
        run.append_to(&mut self.edges)
    }

    pub fn add_pin(
        &mut self,
        x: u32,
        y: u32,
        tiles: impl IntoIterator<Item = TileId>,
    ) -> Result<(), OutOfMemory> {
        let tiles = self.share(tiles)?;
        self.add_shared_pin(Pin { x, y, tiles })
    }

    /// The sorted list of `tiles`, which any number of pins can use.
    pub fn share(&mut self, tiles: impl IntoIterator<Item = TileId>) -> Result<Arc<[TileId]>, OutOfMemory> {
        self.tile_lists.share(tiles)
    }

    /// Adds a pin whose list comes from [`share`](Self::share).
    pub fn add_shared_pin(&mut self, pin: Pin) -> Result<(), OutOfMemory> {
        self.pins.push(pin)
    }

    /// The region, or the first thing that is wrong with it.
    pub fn finish(mut self) -> Result<Region, RegionError> {
        match u64::from(self.width) * u64::from(self.height) {
            0 => return Err(RegionError::Empty),
            1..=MAX_POSITIONS => {}
            _ => return Err(RegionError::TooLarge),
        }
        self.holes.iter().try_for_each(|run| self.check_box("hole", run.x, run.y, run.len, 1))?;
        self.merge_holes();
        let single_edges = self.single_edges.take();
        let edges = single_edges.iter().map(|&(x, y)| ("edge", x, y));
        for (what, x, y) in edges.chain(self.pins.iter().map(|pin| ("pin", pin.x, pin.y))) {
            if x >= self.width || y >= self.height || super::is_hole(&self.holes, x, y) {
                return Err(RegionError::Outside { what, x, y });
            }
        }
        drop(single_edges);
        for run in &self.edges {
            let (columns, rows) = if run.side.is_horizontal() { (run.len, 1) } else { (1, run.len) };
            self.check_box("edge", run.x, run.y, columns, rows)?;
        }
        self.merge_pins()?;

        let Self { width, height, wrap, outline, absent_colors, holes, mut edges, pins, .. } = self;
        let stated_edges = edges.len();
        outline::Shape { width, height, wrap, holes: &holes }.add_outline(&mut edges, outline)?;
        let (holes, edges, pins) = (holes.into_fitted_vec(), edges.into_fitted_vec(), pins.into_fitted_vec());
        let lists = Arc::new(Lists { holes, edges, stated_edges, pins, absent_colors });
        Ok(Region { width, height, wrap, outline, lists })
    }

    fn check_box(
        &self,
        what: &'static str,
        x: u32,
        y: u32,
        columns: u32,
        rows: u32,
    ) -> Result<(), RegionError> {
        let fits = x.saturating_add(columns) <= self.width && y.saturating_add(rows) <= self.height;
        if fits { Ok(()) } else { Err(RegionError::Outside { what, x, y }) }
    }

    /// Sorts the holes, and joins the runs that overlap or touch.
    fn merge_holes(&mut self) {
        self.holes.sort_unstable();
        self.holes.dedup_by(|next, run| {
            let joins = next.y == run.y && next.x <= run.x + run.len;
            if joins {
                run.len = run.len.max(next.x + next.len - run.x);
            }
            joins
        });
    }

    /// Leaves one pin for each cell, in the place of its first, so that no engine pays for repeats.
    fn merge_pins(&mut self) -> Result<(), OutOfMemory> {
        let Self { pins, tile_lists, width, .. } = self;
        let position = |pin: &Pin| pin.y * *width + pin.x;
        if pins.is_sorted_by(|before, after| position(before) < position(after)) {
            return Ok(());
        }
        let numbered = pins.iter().zip(0_u32..).map(|(pin, index)| (position(pin), index));
        let mut by_position = ClaimedVec::collect(numbered, pins.memory())?;
        by_position.sort_unstable();
        let mut is_repeat = ClaimedVec::filled(false, pins.len(), pins.memory())?;
        for on_one_cell in by_position.chunk_by(|one, other| one.0 == other.0) {
            let first = on_one_cell[0].1 as usize;
            for &(_, repeat) in &on_one_cell[1..] {
                let also_allowed = &pins[repeat as usize].tiles;
                let common = pins[first].tiles.iter().filter(|tile| also_allowed.binary_search(tile).is_ok());
                pins[first].tiles = tile_lists.share(common.copied())?;
                is_repeat[repeat as usize] = true;
            }
        }
        let mut is_repeat = is_repeat.iter();
        pins.retain(|_| is_repeat.next() == Some(&false));
        Ok(())
    }
}

/// The lists of tiles that pins allow. Equal lists are stored once, since most pins repeat a few of them.
#[derive(Debug)]
struct TileLists {
    known: ClaimedMap<Arc<[TileId]>, ()>,
    /// It covers the lists themselves.
    claim: Claim,
    scratch: ClaimedVec<TileId>,
}

impl TileLists {
    /// The counts of an `Arc`, and the allocator's header and rounding.
    const BYTES_AROUND_LIST: usize = 40;

    fn new(memory: &Memory) -> Self {
        Self { known: ClaimedMap::new(memory), claim: memory.empty_claim(), scratch: ClaimedVec::new(memory) }
    }

    fn share(&mut self, tiles: impl IntoIterator<Item = TileId>) -> Result<Arc<[TileId]>, OutOfMemory> {
        self.scratch.clear();
        self.scratch.extend(tiles)?;
        self.scratch.sort_unstable();
        self.scratch.dedup();
        let tiles = &*self.scratch;
        if let Some((list, ())) = self.known.get_key_value(tiles) {
            return Ok(list.clone());
        }
        let bytes = size_of_val(tiles) + Self::BYTES_AROUND_LIST;
        let list: Arc<[TileId]> = self.claim.allocate(bytes as u64, || Some(tiles.into()))?;
        self.known.insert(list.clone(), ())?;
        Ok(list)
    }
}
