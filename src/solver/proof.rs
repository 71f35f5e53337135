//! Writing proofs that a region has no tiling, in the format that `docs/proofs.md` describes.

use std::io::Write;

use crate::collections::reserve_in;
use crate::limits::{Claim, OutOfMemory};
use crate::wang::{Color, Side};

/// The text of a proof, written a step at a time: an optional [`window`](Self::window), then
/// clauses, perhaps on [`blocks`](Self::blocks), or [`weights`](Self::weights), or [`lines`](Self::lines), and then [`end`](Self::end).
///
/// Nothing is checked here. Positions are those of the whole region, even with a window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    text: Vec<u8>,
    clauses: u64,
    in_clause: bool,
}

impl Default for Proof {
    fn default() -> Self {
        Self::new()
    }
}

impl Proof {
    /// A proof with no step yet.
    pub fn new() -> Self {
        Self { text: b"wang-proof 1\n".to_vec(), clauses: 0, in_clause: false }
    }

    /// The text so far.
    pub fn as_bytes(&self) -> &[u8] {
        &self.text
    }

    /// Makes room for `bytes` more of text, which `claim` then covers.
    pub(super) fn reserve(&mut self, bytes: usize, claim: &mut Claim) -> Result<(), OutOfMemory> {
        reserve_in(&mut self.text, bytes, claim)
    }

    /// Only the cells of this box count. It may cross the seam of a wrapped axis.
    pub fn window(&mut self, x: u32, y: u32, width: u32, height: u32) {
        self.step(format_args!("window {x} {y} {width} {height}"));
    }

    /// Only the cells that shared edges join to this one count. It follows the window, if there is one.
    pub fn piece(&mut self, x: u32, y: u32) {
        self.step(format_args!("piece {x} {y}"));
    }

    /// The clauses that follow are about blocks of `size` × `size` cells: their positions count blocks,
    /// and their colours are the numbers of [words](Self::word). A block holds only patterns that can go
    /// on for `reach` steps.
    pub fn blocks(&mut self, size: u32, reach: u32) {
        self.oblong_blocks([size; 2], reach);
    }

    /// Like [`blocks`](Self::blocks), with a width and a height.
    pub fn oblong_blocks(&mut self, [width, height]: [u32; 2], reach: u32) {
        if width == height {
            self.step(format_args!("blocks {width} {reach}"));
        } else {
            self.step(format_args!("blocks {width}x{height} {reach}"));
        }
    }

    /// Gives the next number, from 0, to a word of colours along this side of a block or the opposite
    /// one. It has `None` where the edge is not shared.
    pub fn word(&mut self, side: Side, word: &[Option<Color>]) {
        let colors = word.iter().map(|color| color.map_or(" -".into(), |color| format!(" {color}")));
        self.step(format_args!("word {}{}", letter(side), colors.collect::<String>()));
    }

    /// Adds to the current clause: this side of the cell has one of `colors`.
    #[inline]
    pub fn one_of(&mut self, x: u32, y: u32, side: Side, colors: impl IntoIterator<Item = Color>) {
        self.literal(x, y, side, b"=", colors);
    }

    /// Adds to the current clause: this side of the cell has none of `colors`.
    #[inline]
    pub fn none_of(&mut self, x: u32, y: u32, side: Side, colors: impl IntoIterator<Item = Color>) {
        self.literal(x, y, side, b"!=", colors);
    }

    /// Ends the current clause, and returns its number. The first clause is number 1.
    pub fn end_clause(&mut self) -> u64 {
        self.start_clause();
        self.text.push(b'\n');
        self.in_clause = false;
        self.clauses += 1;
        self.clauses
    }

    /// Lets the checker forget a clause. What it has narrowed for good stays narrowed.
    pub fn delete(&mut self, clause: u64) {
        self.step(format_args!("delete {clause}"));
    }

    /// Starts a counting argument. A `modulus` of 0 asks for an inequality.
    pub fn weights(&mut self, modulus: u64, period_x: u32, period_y: u32) {
        self.step(format_args!("weights {modulus} {period_x} {period_y}"));
    }

    /// Gives a weight to a colour on the north or west edge at one place of the period.
    pub fn weight(&mut self, x: u32, y: u32, side: Side, color: Color, weight: i64) {
        assert!(matches!(side, Side::North | Side::West), "weights lie on north and west edges");
        self.step(format_args!("weight {x} {y} {} {color} {weight}", letter(side)));
    }

    /// Says that a sweep `towards` a side runs out of states, and never holds more than `most_states`.
    pub fn lines(&mut self, towards: Side, most_states: u64) {
        self.step(format_args!("lines {} {most_states}", letter(towards)));
    }

    /// Like [`lines`](Self::lines), for a sweep that drops the states which the next `ahead` lines cannot follow.
    pub fn lines_looking_ahead(&mut self, towards: Side, most_states: u64, ahead: usize) {
        self.step(format_args!("lines {} {most_states} {ahead}", letter(towards)));
    }

    /// Claims the contradiction. After clauses, or no step at all, this is the empty clause.
    #[must_use]
    pub fn end(mut self) -> Self {
        self.step(format_args!("end"));
        self
    }

    fn step(&mut self, step: std::fmt::Arguments) {
        assert!(!self.in_clause, "a clause is still open");
        writeln!(self.text, "{step}").expect("writing to memory cannot fail");
    }

    #[inline]
    fn start_clause(&mut self) {
        if !std::mem::replace(&mut self.in_clause, true) {
            self.text.extend_from_slice(b"clause");
        }
    }

    #[inline]
    fn literal(&mut self, x: u32, y: u32, side: Side, sign: &[u8], colors: impl IntoIterator<Item = Color>) {
        self.start_clause();
        self.text.push(b' ');
        for coordinate in [x, y] {
            self.number(coordinate);
            self.text.push(b',');
        }
        self.text.push(letter(side) as u8);
        self.text.extend_from_slice(sign);
        for (index, color) in colors.into_iter().enumerate() {
            if index > 0 {
                self.text.push(b',');
            }
            self.number(color.into());
        }
    }

    /// Most numbers are short, and a call to copy them would cost more than all the rest.
    #[inline]
    fn number(&mut self, number: u32) {
        match number {
            0..10 => self.text.push(b'0' + number as u8),
            10..100 => self.text.extend_from_slice(&[b'0' + number as u8 / 10, b'0' + number as u8 % 10]),
            _ => self.text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        }
    }
}

fn letter(side: Side) -> char {
    ['n', 'e', 's', 'w'][side as usize]
}
