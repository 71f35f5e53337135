//! Translates a proof by clauses into DRAT (Wetzler, Heule and Hunt), for the clauses of [`Cnf`].
//!
//! Unit propagation on those clauses is arc consistency, so each clause of the proof is a DRAT step
//! once each of its literals has a variable. That is defined by extension: it is true exactly when
//! the cell holds a tile with one of the literal's colours.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufWriter, Write};

use crate::check::proof::blocks::Recoding;
use crate::check::proof::board::Board;
use crate::check::proof::budget::Budget;
use crate::check::proof::observer::{Cause, Colors, Observer};
use crate::check::proof::window::{Cell, Edge, Window};
use crate::check::proof::{Limits, Refusal, TooLarge, check_observed};
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};
use crate::oracle::cnf::{Cnf, Literal, TooManyVariables};
use crate::wang::{Region, Side, Tile, TileId, TileSet};

/// Why there is no DRAT proof. Part of one may have been written.
#[derive(Debug, thiserror::Error)]
pub enum DratError {
    /// The checker does not accept the proof.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The proof holds, but by another rule than that for clauses on cells.
    #[error("only a proof by clauses on single cells can be written as DRAT")]
    OtherRule,
    /// The region is too large for DIMACS.
    #[error(transparent)]
    TooManyVariables(#[from] TooManyVariables),
    /// The translation needs too much memory, or more variables than DIMACS can number.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The output failed.
    #[error("cannot write the proof: {0}")]
    Unwritable(#[from] io::Error),
}

impl From<OutOfMemory> for DratError {
    fn from(shortage: OutOfMemory) -> Self {
        Self::TooLarge(shortage.into())
    }
}

/// Checks a proof by clauses, and writes it as a DRAT proof for the CNF that
/// [`Cnf::write_dimacs`] writes. `output` needs no buffer.
pub fn write_drat(
    tiles: &TileSet,
    region: &Region,
    mut proof: impl BufRead,
    mut output: impl Write,
    memory_bytes: u64,
) -> Result<(), DratError> {
    let limits = Limits::new(Memory::new(Some(memory_bytes)));
    let (cnf, budget) = (Cnf::new(tiles, region)?, Budget::new(&limits));
    let mut translator = Translator {
        tiles,
        region,
        memory: budget.memory,
        window: Window::whole(region),
        cnf,
        output: BufWriter::with_capacity(1 << 16, &mut output),
        defined: Interner::new(budget.memory),
        separated: ClaimedMap::new(budget.memory),
        clauses: ClaimedVec::new(budget.memory),
        is_assuming: false,
        is_refuted: false,
        written: Ok(()),
    };
    check_observed(tiles, region, &mut proof, &budget, Some(&mut translator))?;
    translator.written?;
    if translator.is_refuted { Ok(translator.output.flush()?) } else { Err(DratError::OtherRule) }
}

struct Translator<'a> {
    tiles: &'a TileSet,
    region: &'a Region,
    memory: &'a Memory,
    window: Window,
    cnf: Cnf<'a>,
    output: BufWriter<&'a mut dyn Write>,
    /// The literals so far, each as its edge in two halves and its colours. Their variables follow those of the CNF.
    defined: Interner<u16>,
    /// The cells that have been through [`Self::separate_twins`].
    separated: ClaimedMap<(u32, u32), ()>,
    /// The clauses, by index. One that is not to be deleted is empty.
    clauses: ClaimedVec<ClaimedVec<Literal>>,
    is_assuming: bool,
    is_refuted: bool,
    written: Result<(), DratError>,
}

impl Translator<'_> {
    /// Does a part of the translation, unless one has failed.
    fn attempt(&mut self, part: impl FnOnce(&mut Self) -> Result<(), DratError>) {
        if self.written.is_ok() {
            self.written = part(self);
        }
    }

    fn write(&mut self, clause: &[Literal]) -> io::Result<()> {
        for &literal in clause {
            self.output.write_all(itoa::Buffer::new().format(literal).as_bytes())?;
            self.output.write_all(b" ")?;
        }
        self.output.write_all(b"0\n")
    }

    fn tile_variables(&self, (x, y): (u32, u32)) -> Vec<(Literal, Tile)> {
        let variable = |tile| self.cnf.tile_variable(x, y, tile as TileId) as Literal;
        self.tiles.tiles().iter().enumerate().map(|(tile, &colors)| (variable(tile), colors)).collect()
    }

    fn cell_at(&self, cell: Cell) -> Option<(u32, u32)> {
        self.window.position(cell).filter(|&(x, y)| self.region.contains(x, y))
    }

    /// The checker starts without the tiles that do not match themselves on a wrapped axis of length 1.
    fn exclude_mismatched(&mut self) -> io::Result<()> {
        let Window { x, y } = self.window;
        let fits = |tile: &Tile| self.window.lets_match_itself(tile);
        if self.tiles.tiles().iter().all(fits) {
            return Ok(());
        }
        for cell in (0..y.len).flat_map(|row| (0..x.len).map(move |column| Window { x, y }.cell(column, row)))
        {
            let Some(position) = self.cell_at(cell) else { continue };
            for (variable, tile) in self.tile_variables(position) {
                if !self.window.lets_match_itself(&tile) {
                    self.write(&[-variable])?;
                }
            }
        }
        Ok(())
    }

    /// The CNF lets a cell hold two tiles that differ only on sides without a neighbour. The clause
    /// that forbids it is blocked, since each clause that asks for the one is content with the other.
    fn separate_twins(&mut self, (x, y): (u32, u32)) -> io::Result<()> {
        let is_shared = Side::ALL.map(|side| self.region.neighbor(x, y, side).is_some());
        let mut twins: BTreeMap<_, Vec<(Literal, Tile)>> = BTreeMap::new();
        for (variable, tile) in self.tile_variables((x, y)) {
            let shared_colors = [0, 1, 2, 3].map(|side| is_shared[side].then_some(tile[side]));
            let earlier = twins.entry(shared_colors).or_default();
            for &(twin, _) in earlier.iter().filter(|(_, twin)| *twin != tile) {
                self.write(&[-variable, -twin])?;
            }
            earlier.push((variable, tile));
        }
        Ok(())
    }

    fn define(
        &mut self,
        new: Literal,
        position: (u32, u32),
        side: Side,
        colors: Colors,
    ) -> Result<(), DratError> {
        if self.separated.insert(position, ())?.is_none() {
            self.separate_twins(position)?;
        }
        let (inside, outside): (Vec<_>, Vec<_>) = self
            .tile_variables(position)
            .into_iter()
            .partition(|(_, tile)| colors.contains(tile[side as usize]));
        let mut some_tile = vec![-new];
        for (tile, _) in inside {
            self.write(&[new, -tile])?;
            some_tile.push(tile);
        }
        self.write(&some_tile)?;
        // These follow, but without them a true literal would not narrow its edge.
        Ok(outside.into_iter().try_for_each(|(tile, _)| self.write(&[-new, -tile]))?)
    }

    fn translate(&mut self, literals: &mut dyn Iterator<Item = (Edge, Colors)>) -> Result<(), DratError> {
        let mut clause = ClaimedVec::new(self.memory);
        for (edge, colors) in literals {
            let mut ends = self.window.ends(edge).into_iter();
            match ends.find_map(|(cell, side)| Some((self.cell_at(cell)?, side))) {
                Some((position, side)) => {
                    let known = self.defined.len();
                    let number = self
                        .defined
                        .intern(&[&[edge as u16, (edge >> u16::BITS) as u16], colors.0].concat())?;
                    let variable = u64::from(self.cnf.variables()) + 1 + u64::from(number);
                    let variable = Literal::try_from(variable).map_err(|_| TooLarge::Count)?;
                    if number as usize == known {
                        self.define(variable, position, side, colors)?;
                    }
                    clause.push(variable)?;
                }
                // An edge of no cell may as well have colour 0, which satisfies or shortens the clause.
                None if colors.contains(0) => return Ok(self.clauses.push(ClaimedVec::new(self.memory))?),
                None => {}
            }
        }
        self.write(&clause)?;
        Ok(self.clauses.push(clause)?)
    }
}

impl Observer for Translator<'_> {
    fn start(&mut self, board: &Board) {
        self.window = board.window;
        self.attempt(|translator| Ok(translator.exclude_mismatched()?));
    }

    fn recoded(&mut self, _: &Recoding) {
        self.attempt(|_| Err(DratError::OtherRule));
    }

    fn narrowed(&mut self, _: Edge, _: Colors, cause: Cause) {
        self.is_assuming |= cause == Cause::Assumption;
        // In DRAT, deleting a clause takes back what it has implied.
        if let (Cause::Clause(index), false) = (cause, self.is_assuming)
            && let Some(clause) = self.clauses.get_mut(index as usize)
        {
            drop(clause.take());
        }
    }

    fn derived(&mut self, literals: &mut dyn Iterator<Item = (Edge, Colors)>) {
        self.is_assuming = false;
        self.attempt(|translator| translator.translate(literals));
    }

    fn deleted(&mut self, index: u32) {
        self.attempt(|translator| {
            let clause = translator.clauses[index as usize].take();
            if clause.len() > 1 {
                translator.output.write_all(b"d ")?;
                translator.write(&clause)?;
            }
            Ok(())
        });
    }

    fn refuted(&mut self) {
        self.is_refuted = true;
        self.attempt(|translator| Ok(translator.write(&[])?));
    }
}
