//! The verifier's vector pass. It looks up the colours of many cells at once, and hands each cell
//! that does not plainly match its neighbours to the exact check.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::wang::tiling::Cell;
use crate::wang::{Side, TileSet};

/// The vector instructions that [`verify`](super::verify) uses on this CPU. The first call detects them.
pub fn simd_name() -> &'static str {
    match Level::new() {
        #[cfg(target_arch = "x86_64")]
        level if level.as_avx512().is_some() => "avx512",
        #[cfg(target_arch = "x86_64")]
        level if level.as_avx2().is_some() => "avx2",
        #[cfg(target_arch = "x86_64")]
        level if level.as_sse4_2().is_some() => "sse4.2",
        #[cfg(target_arch = "aarch64")]
        level if level.as_neon().is_some() => "neon",
        _ => "portable",
    }
}

pub struct Screen<'a> {
    pub tiles: &'a TileSet,
    pub cells: &'a [u8],
    pub line_len: usize,
    /// The sides that face the next cell in a line, and the next line.
    pub sides: [Side; 2],
}

impl Screen<'_> {
    /// Screens as much of the start of `range` as it can, which must begin a line, and takes that
    /// out of it. Returns the number of empty positions there; it never suspects those.
    pub fn run(&self, level: Level, range: &mut Range<usize>, suspect: &mut dyn FnMut(usize)) -> u64 {
        if self.tiles.len() > usize::from(u8::EMPTY) || self.tiles.color_count() > 256 {
            return 0;
        }
        // For each pair of facing sides, the colour of every tile.
        let sides = self.sides.map(|side| [side, side.opposite()]);
        let mut colors = [[0_u8; 256]; 4];
        for (colors, &side) in colors.iter_mut().zip(sides.as_flattened()) {
            colors
                .iter_mut()
                .zip(self.tiles.tiles())
                .for_each(|(color, tile)| *color = tile[side as usize] as u8);
        }
        dispatch!(level, simd => self.run_with(simd, &colors, range, suspect))
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &self,
        simd: S,
        colors: &[[u8; 256]; 4],
        range: &mut Range<usize>,
        suspect: &mut dyn FnMut(usize),
    ) -> u64 {
        let (lanes, line_len, cells) = (S::u8s::LEN, self.line_len, self.cells);
        let (tile_count, empty) =
            (S::u8s::splat(simd, self.tiles.len() as u8), S::u8s::splat(simd, u8::EMPTY));
        let line_starts = (0..lanes).step_by(line_len).fold(0_u64, |bits, lane| bits | 1 << lane);
        let (mut to_line_end, drift) = (line_len - 1, lanes % line_len);
        let (end, mut empty_positions) = (range.end.min(cells.len() - line_len), 0);
        let mut start = range.start;
        while start + lanes <= end {
            let own = S::u8s::from_slice(simd, &cells[start..][..lanes]);
            let next = S::u8s::from_slice(simd, &cells[start + 1..][..lanes]);
            let across = S::u8s::from_slice(simd, &cells[start + line_len..][..lanes]);
            let [to_next, from_own, to_across, from_line] =
                self.look_up(simd, colors, [own, next, own, across]);
            let line_ends = if to_line_end < lanes { line_starts << to_line_end } else { 0 };
            let mut suspects = to_next.simd_ne(from_own).to_bitmask() & !line_ends
                | (to_across.simd_ne(from_line) | own.simd_ge(tile_count)).to_bitmask();
            if suspects != 0 {
                let empty_lanes = own.simd_eq(empty).to_bitmask();
                empty_positions += u64::from(empty_lanes.count_ones());
                suspects &= !empty_lanes;
                while suspects != 0 {
                    suspect(start + suspects.trailing_zeros() as usize);
                    suspects &= suspects - 1;
                }
            }
            to_line_end = to_line_end + if to_line_end < drift { line_len } else { 0 } - drift;
            start += lanes;
        }
        range.start = start;
        empty_positions
    }

    /// The colours of four vectors of tiles, each from its own table, a vector's worth of it at a time.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, colors: &[[u8; 256]; 4], tiles: [S::u8s; 4]) -> [S::u8s; 4] {
        let lanes = S::u8s::LEN;
        let mut found = tiles;
        for side in 0..4 {
            found[side] =
                S::u8s::from_slice(simd, &colors[side][..lanes]).swizzle_dyn_precise(tiles[side].to_bytes());
        }
        let mut first = lanes;
        while first < self.tiles.len() {
            for side in 0..4 {
                let part = S::u8s::from_slice(simd, &colors[side][first..][..lanes]);
                found[side] |=
                    part.swizzle_dyn_precise((tiles[side] - S::u8s::splat(simd, first as u8)).to_bytes());
            }
            first += lanes;
        }
        found
    }
}
