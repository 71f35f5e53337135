//! Cuts a window out of a tiling, as a region whose tilings are the ways to tile it anew.

use crate::limits::{Meter, OutOfMemory, Reason};
use crate::transfer::{Direction, Model, Scan};
use crate::wang::{Region, Side, Tiling, Wrap};

const TICKS_PER_CELL: usize = 150;

/// A rectangle of positions, which may cross a seam.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) left: u32,
    pub(crate) top: u32,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Window {
    /// The position in `region` of one in the window.
    pub(crate) fn position(self, (x, y): (u32, u32), region: &Region) -> (u32, u32) {
        ((self.left + x) % region.width(), (self.top + y) % region.height())
    }
}

pub(crate) struct Cutter<'a> {
    model: &'a Model<'a>,
    /// The region, row by row.
    rows: Scan<'a>,
}

impl<'a> Cutter<'a> {
    pub(crate) fn new(model: &'a Model<'a>, meter: &mut Meter<'_>) -> Result<Self, OutOfMemory> {
        let direction = Direction::new(&model.region, Side::South);
        Ok(Self { model, rows: Scan::new(model.tiles, direction, None, &model.memory, meter)? })
    }

    /// Like [`Scan::prepare`].
    pub(crate) fn prepare(&mut self, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        self.rows.prepare(&self.model.region, meter)
    }

    /// The model of a window, with the colours that a valid `tiling` has along the cuts. A window that goes all
    /// the way round a wrapped axis wraps too.
    pub(crate) fn cut(
        &mut self,
        tiling: &Tiling,
        window: Window,
        meter: &mut Meter<'_>,
    ) -> Result<Model<'a>, Reason> {
        let (Model { tiles, region, memory, .. }, Window { width, height, .. }) = (self.model, window);
        let wrap = Wrap {
            x: region.wrap().x && width == region.width(),
            y: region.wrap().y && height == region.height(),
        };
        let mut block = Region::builder(width, height).wrap(wrap);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            meter.spend(TICKS_PER_CELL)?;
            let (column, row) = window.position((x, y), region);
            let Some(allowed) = self.rows.tiles_at(row, column, meter)? else {
                block = block.hole(x, y);
                continue;
            };
            if allowed.len() < tiles.len() {
                block = block.pin(x, y, allowed.iter().copied());
            }
            let tile = tiling.get(column, row).expect("the tiling is valid");
            let is_on_cut =
                [y == 0 && !wrap.y, x == width - 1 && !wrap.x, y == height - 1 && !wrap.y, x == 0 && !wrap.x];
            for side in Side::ALL {
                if is_on_cut[side as usize] && region.neighbor(column, row, side).is_some() {
                    block = block.edge(x, y, side, tiles.color_at(tile, side));
                }
            }
        }
        Ok(Model::new(tiles, &block.build().expect("every condition lies on a cell"), memory)?)
    }
}
