//! From a [`Tiling`] to a tiling file, in one pass and without formatting a number twice.

use std::io::{self, Write};

use super::{BLOCK, ZERO_ENTRY, have_one_digit};
use crate::limits::Memory;
use crate::wang::{NO_TILE, TileId, Tiling};

/// Cells are spelled in batches of this many, so that the buffer has a fixed size.
const BATCH: usize = 1 << 14;
/// The longest entry, `65534,`, fits in one store of this many bytes.
const ENTRY_BYTES: usize = 8;

impl Tiling {
    /// Writes a tiling file, with one row to a line.
    pub fn write_json(&self, writer: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(1 << 18, writer);
        write!(out, r#"{{"width": {}, "height": {}, "rows": ["#, self.width(), self.height())?;
        let mut entries = Entries::default();
        let mut text = vec![0; BATCH.min(self.width() as usize) * ENTRY_BYTES];
        let mut opening: &[u8] = b"\n[";
        self.try_for_each_row_in(&Memory::default(), |row| {
            out.write_all(std::mem::replace(&mut opening, b",\n["))?;
            let mut batches = row.chunks(BATCH).peekable();
            while let Some(batch) = batches.next() {
                let len = entries.spell(batch, &mut text);
                let last_comma = usize::from(batches.peek().is_none());
                out.write_all(&text[..len - last_comma])?;
            }
            out.write_all(b"]")
        })?;
        out.write_all(b"\n]}\n")?;
        out.flush()
    }

    /// Appends a tiling file on one line, with its line end. It allocates nothing, so it suits many
    /// small tilings.
    ///
    /// ```
    /// let (mut tiling, mut line) = (wangbench::wang::Tiling::empty(2, 2), Vec::new());
    /// tiling.set(1, 0, Some(12));
    /// tiling.write_json_line(&mut line);
    /// assert_eq!(line, b"{\"width\": 2, \"height\": 2, \"rows\": [[null,12],[null,null]]}\n");
    /// ```
    pub fn write_json_line(&self, out: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        for (key, size) in [(r#"{"width": "#, self.width()), (r#", "height": "#, self.height())] {
            out.extend_from_slice(key.as_bytes());
            out.extend_from_slice(digits.format(size).as_bytes());
        }
        out.extend_from_slice(br#", "rows": ["#);
        for y in 0..self.height() {
            out.extend_from_slice(if y == 0 { b"[" } else { b",[" });
            for x in 0..self.width() {
                if x > 0 {
                    out.push(b',');
                }
                match self.get(x, y) {
                    Some(tile @ 0..10) => out.push(b'0' + tile as u8),
                    Some(tile) => out.extend_from_slice(digits.format(tile).as_bytes()),
                    None => out.extend_from_slice(b"null"),
                }
            }
            out.push(b']');
        }
        out.extend_from_slice(b"]}\n");
    }
}

/// The text of each entry with its comma, and its length. Entry 0 is `null`, and entry t + 1 is tile t.
#[derive(Default)]
struct Entries(Vec<([u8; ENTRY_BYTES], u8)>);

impl Entries {
    /// Writes `tiles` to the start of `text`, and returns their length.
    fn spell(&mut self, tiles: &[TileId], text: &mut [u8]) -> usize {
        let (blocks, rest) = tiles.as_chunks::<BLOCK>();
        let mut end = 0;
        for block in blocks {
            end += if have_one_digit(block) {
                for (pair, tile) in text[end..end + 2 * BLOCK].as_chunks_mut().0.iter_mut().zip(block) {
                    *pair = (ZERO_ENTRY + tile).to_le_bytes();
                }
                2 * BLOCK
            } else {
                self.look_up(block, &mut text[end..])
            };
        }
        end + self.look_up(rest, &mut text[end..])
    }

    /// Like [`Self::spell`], one tile at a time.
    fn look_up(&mut self, tiles: &[TileId], text: &mut [u8]) -> usize {
        let mut end = 0;
        for &tile in tiles {
            let entry = tile.wrapping_sub(NO_TILE);
            if usize::from(entry) >= self.0.len() {
                self.extend_to(entry);
            }
            let (bytes, len) = &self.0[usize::from(entry)];
            text[end..end + ENTRY_BYTES].copy_from_slice(bytes);
            end += usize::from(*len);
        }
        end
    }

    #[cold]
    fn extend_to(&mut self, last: TileId) {
        for entry in self.0.len()..=usize::from(last) {
            let text = entry.checked_sub(1).map_or("null,".to_owned(), |tile| format!("{tile},"));
            let mut bytes = [0; ENTRY_BYTES];
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            self.0.push((bytes, text.len() as u8));
        }
    }
}
