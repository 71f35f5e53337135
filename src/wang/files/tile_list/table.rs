//! A table with a tile to a line: CSV, its relatives, or Markdown.

use csv::{ReaderBuilder, Trim};

use super::{Row, TileListCause as Cause, TileListError, number_spelled_once, push_row};

/// Reads lines that have no comments, with their numbers.
pub(super) fn rows(lines: &[(usize, &str)]) -> Result<Vec<Row>, TileListError> {
    let outside_quotes = lines[0].1.split('"').step_by(2);
    let is_used = |delimiter: &char| outside_quotes.clone().any(|text| text.contains(*delimiter));
    let delimiter = ['|', '\t', ';', ','].into_iter().find(is_used).unwrap_or(' ');
    let is_one_column = lines.iter().all(|(_, text)| !text.trim().contains(delimiter));
    let lines: Vec<(usize, &str)> =
        lines.iter().filter_map(|&(line, text)| Some((line, without_markdown(text, delimiter)?))).collect();
    let table = lines.iter().map(|&(_, text)| text).collect::<Vec<_>>().join("\n");
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter as u8).has_headers(false).flexible(true).trim(Trim::All);

    let mut rows = Vec::new();
    for (&(line, _), record) in lines.iter().zip(reader.from_reader(table.as_bytes()).records()) {
        let mut row = Row { line, is_in_table: true, ..Row::default() };
        for cell in
            record.expect("the table is text").iter().filter(|cell| delimiter != ' ' || !cell.is_empty())
        {
            row.push(number_spelled_once(unquoted(cell).ok_or(Cause::OpenQuote.at(line))?))?;
        }
        while row.cells.len() > 4 && row.cells.last().is_some_and(String::is_empty) {
            row.cells.pop();
        }
        row.may_be_words = lines.len() == 1 || is_one_column;
        push_row(&mut rows, row)?;
    }
    Ok(rows)
}

/// A line without the bar that starts it in Markdown, or `None` for the rule under a heading.
fn without_markdown(line: &str, delimiter: char) -> Option<&str> {
    let line = line.trim_matches(' ');
    let is_rule = line.contains("--") && line.chars().all(|mark| "|-: ".contains(mark));
    if delimiter == '|' { (!is_rule).then(|| line.strip_prefix('|').unwrap_or(line)) } else { Some(line) }
}

/// CSV keeps single quotes, and double quotes after a space, as a part of the cell. It also lets a quote run on
/// into the next line, which here is an error.
fn unquoted(cell: &str) -> Option<&str> {
    match cell.chars().next() {
        _ if cell.contains('\n') => None,
        Some(quote @ ('"' | '\'')) => cell[1..].strip_suffix(quote).map(str::trim),
        _ => Some(cell),
    }
}
