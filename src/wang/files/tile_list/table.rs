//! A table with a tile to a line: CSV, its relatives, or Markdown.

use csv::{ReaderBuilder, Trim};

use super::{Row, TileListCause as Cause, TileListError, number_spelled_once, push_row};

/// Reads lines that have no comments, with their numbers.
pub(super) fn rows(lines: &[(usize, &str)]) -> Result<Vec<Row>, TileListError> {
    let outside_quotes = lines[0].1.split('"').step_by(2);
    let is_used = |delimiter: &char| outside_quotes.clone().any(|text| text.contains(*delimiter));
    let delimiter = ['|', '\t', ';', ','].into_iter().find(is_used).unwrap_or(' ');
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter as u8).has_headers(false).flexible(true).trim(Trim::All).buffer_capacity(256);

    let is_one_column = lines.iter().all(|(_, text)| !text.trim().contains(delimiter));
    let mut rows = Vec::new();
    for &(line, text) in lines {
        let text = text.trim_matches(' ');
        let text = if delimiter == '|' { text.strip_prefix('|').unwrap_or(text) } else { text };
        let is_markdown_rule =
            delimiter == '|' && text.contains("--") && text.chars().all(|mark| "|-: ".contains(mark));
        let mut row = Row { line, ..Row::default() };
        for record in reader.from_reader(text.as_bytes()).records().filter(|_| !is_markdown_rule) {
            for cell in
                record.expect("the line is text").iter().filter(|cell| delimiter != ' ' || !cell.is_empty())
            {
                row.push(number_spelled_once(unquoted(cell).ok_or(Cause::OpenQuote.at(line))?))?;
            }
        }
        while row.cells.len() > 4 && row.cells.last().is_some_and(String::is_empty) {
            row.cells.pop();
        }
        row.may_be_words = lines.len() == 1 || is_one_column;
        push_row(&mut rows, row)?;
    }
    Ok(rows)
}

/// CSV keeps single quotes, and double quotes after a space, as a part of the cell.
fn unquoted(cell: &str) -> Option<&str> {
    match cell.chars().next() {
        Some(quote @ ('"' | '\'')) => cell[1..].strip_suffix(quote).map(str::trim),
        _ => Some(cell),
    }
}
