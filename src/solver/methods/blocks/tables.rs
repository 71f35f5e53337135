//! The table of each kind of block: the words on the sides of the patterns that it may hold.

use super::patterns::{LONGEST_SIDE, Outline, Patterns};
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, Reason, Ticks};
use crate::solver::cdcl::Quad;
use crate::solver::model::{ANY, Task, TileLists, Window, holes};
use crate::solver::turn::Turn;
use crate::wang::{Color, Region, Side};

const TICKS_PER_MEMBER: Ticks = 10;
const TICKS_PER_WORD: Ticks = 30;

/// All that a block's table depends on. Most blocks of a region are of a few kinds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    outline: Outline,
    /// For each side, a bit for each edge along it that is shared with a neighbouring cell.
    shared: Quad<u8>,
    /// For each side, the steps for which a pattern has to be continued. They end at the border, even where the region
    /// wraps. They are 0 on all sides if a hole is within reach, or if the block is a single line.
    room: Quad<u32>,
}

impl Kind {
    pub fn of(region: &Region, block: Window, reach: u32) -> Self {
        let Window { x, y, width, height } = block;
        let beyond = [y, region.width() - x - width, region.height() - y - height, x];
        let room @ [north, east, south, west] = beyond.map(|lines| lines.min(reach));
        let is_solid = |y: u32| holes(region, x - west..x + width + east, y).next().is_none();
        // A block of a single line has nothing in common with the one a step further.
        let can_continue = width > 1 && height > 1 && (y - north..y + height + south).all(is_solid);

        let holes_of =
            |row: u32| holes(region, x..x + width, y + row).flatten().map(move |hole| row * width + hole - x);
        let holes = (0..height).flat_map(holes_of).fold(0, |bits, position| bits | 1 << position);
        let outline = Outline { width: width as usize, height: height as usize, holes };
        let shared = Side::ALL.map(|side| {
            let is_shared = |position: usize| {
                let (x, y) = (x + position as u32 % width, y + position as u32 / width);
                holes >> position & 1 == 0 && region.neighbor(x, y, side).is_some()
            };
            outline
                .along(side)
                .enumerate()
                .fold(0, |bits, (place, position)| bits | u8::from(is_shared(position)) << place)
        });
        Self { outline, shared, room: if can_continue { room } else { [0; 4] } }
    }
}

/// A pattern that a kind of block may hold.
#[derive(Clone, Copy)]
pub struct Member {
    pub pattern: u32,
    /// The number of the word on each side.
    pub words: Quad<u32>,
    /// The number of the tuple that the search knows it by. Patterns with the same words have the same tuple.
    pub tuple: u32,
}

pub struct Table {
    /// The index in [`BlockTables::patterns`] of the patterns of this table's outline.
    pub outline: usize,
    pub members: ClaimedVec<Member>,
}

/// For each side of a pattern: the shared edges for which its word was last needed, and the number of that word.
type KnownWords = Quad<Option<(u8, u32)>>;

/// Makes tables as they are asked for. Kinds that are left with the same patterns and shared edges have one table.
pub struct BlockTables {
    pub patterns: ClaimedVec<Patterns>,
    pub tables: ClaimedVec<Table>,
    /// The words of each axis. A word has the colours along a side, with [`ANY`] where the edge is not shared.
    pub words: [Interner<Color>; 2],
    by_outline: ClaimedMap<Outline, u32>,
    by_kind: ClaimedMap<Kind, u32>,
    /// For each table: its patterns, then its outline, then its shared edges.
    contents: Interner<u32>,
    /// For each outline and pattern.
    known_words: ClaimedVec<ClaimedVec<KnownWords>>,
    members: usize,
}

impl BlockTables {
    pub fn new(memory: &Memory) -> Self {
        Self {
            patterns: ClaimedVec::new(memory),
            tables: ClaimedVec::new(memory),
            words: [Interner::new(memory), Interner::new(memory)],
            by_outline: ClaimedMap::new(memory),
            by_kind: ClaimedMap::new(memory),
            contents: Interner::new(memory),
            known_words: ClaimedVec::new(memory),
            members: 0,
        }
    }

    /// The number of a kind's table. `None` if it has too many patterns, or if all kinds together do.
    pub fn table_of(
        &mut self,
        kind: Kind,
        task: Task<'_>,
        corners: &TileLists,
        turn: &mut Turn<'_>,
    ) -> Result<Option<u32>, Reason> {
        if let Some(&known) = self.by_kind.get(&kind) {
            return Ok(Some(known));
        }
        let outline = self.by_outline.number(kind.outline)? as usize;
        if outline == self.patterns.len() {
            let Some(patterns) = Patterns::list(task, corners, kind.outline, turn)? else { return Ok(None) };
            self.known_words.push(ClaimedVec::filled([None; 4], patterns.len(), task.memory)?)?;
            self.patterns.push(patterns)?;
        }
        let mut content = self.patterns[outline].trimmed(kind.room, turn)?;
        let patterns = content.len();
        self.members += patterns;
        if self.members > task.tuning.blocks.most_members {
            return Ok(None);
        }
        content.extend([outline as u32, u32::from_le_bytes(kind.shared)])?;
        let table = self.contents.intern(&content)?;
        if table as usize == self.tables.len() {
            let mut members = ClaimedVec::with_capacity(patterns, task.memory)?;
            for &pattern in &content[..patterns] {
                members.push_reserved(Member {
                    pattern,
                    words: self.words_of(task, kind, outline, pattern, turn)?,
                    tuple: 0,
                });
            }
            self.tables.push(Table { outline, members })?;
        }
        self.by_kind.insert(kind, table)?;
        Ok(Some(table))
    }

    fn words_of(
        &mut self,
        task: Task<'_>,
        kind: Kind,
        outline: usize,
        pattern: u32,
        turn: &mut Turn<'_>,
    ) -> Result<Quad<u32>, Reason> {
        turn.spend(TICKS_PER_MEMBER)?;
        let mut words = [0; 4];
        for (side, known) in Side::ALL.into_iter().zip(&mut self.known_words[outline][pattern as usize]) {
            let shared = kind.shared[side as usize];
            words[side as usize] = match *known {
                Some((edges, word)) if edges == shared => word,
                _ => {
                    turn.charge(TICKS_PER_WORD);
                    let (tiles, mut word, mut len) =
                        (self.patterns[outline].get(pattern), [ANY; LONGEST_SIDE as usize], 0);
                    for position in kind.outline.along(side) {
                        if shared >> len & 1 == 1 {
                            word[len] = task.tiles.color_at(tiles[position], side);
                        }
                        len += 1;
                    }
                    known.insert((shared, self.words[side as usize % 2].intern(&word[..len])?)).1
                }
            };
        }
        Ok(words)
    }
}
