//! A list of tiles in brackets, as programming languages write it.

use super::tokens::Token;
use super::{Row, TileListCause as Cause, TileListError, number_spelled_once, push_row};

/// Tokens with their line numbers.
type Tokens<'a> = &'a [(usize, Token<'a>)];

pub(super) fn rows(mut list: Tokens<'_>) -> Result<Vec<Row>, TileListError> {
    // One line may lead up to the list, such as `sage: tiles =`.
    let lead = list.iter().take_while(|&&(line, token)| line == list[0].0 && token != Token::Open);
    let last_key = lead.enumerate().filter(|(_, (_, token))| matches!(token, Token::Key(_))).last();
    list = &list[last_key.map_or(0, |(index, _)| index + 1)..];

    let (mut rows, mut is_whole_list) = (Vec::new(), true);
    // The list may have brackets of its own, and those of a call such as `array(…)` around them.
    for _ in 0..3 {
        let (group, rest) = first_group(list)?;
        let is_outer = group.iter().any(|&(_, token)| token == Token::Open);
        match skip_padding(rest) {
            [] if is_outer => (list, is_whole_list) = (group, list[0].1 == Token::Call),
            [(line, _), ..] if is_outer && is_whole_list => return Err(Cause::OutsideList.at(*line)),
            [] => return words_in(group, is_whole_list, &mut rows).map(|()| rows),
            _ => break,
        }
    }
    while !skip_padding(list).is_empty() {
        let tile;
        (tile, list) = first_group(list)?;
        words_in(tile, false, &mut rows)?;
    }
    Ok(rows)
}

/// Skips the ends of rows, the names of functions, and NumPy's note on the type of an array.
fn skip_padding(mut tokens: Tokens<'_>) -> Tokens<'_> {
    while let [(_, Token::RowEnd | Token::Call), rest @ ..] | [(_, Token::Key("dtype")), _, rest @ ..] =
        tokens
    {
        tokens = rest;
    }
    tokens
}

/// What the first pair of brackets holds, and what follows it. Nothing may stand before it.
fn first_group(tokens: Tokens<'_>) -> Result<(Tokens<'_>, Tokens<'_>), TileListError> {
    let (line, rest) = match skip_padding(tokens) {
        [(line, Token::Open), rest @ ..] => (*line, rest),
        [(line, Token::Close), ..] => return Err(Cause::StrayBracket.at(*line)),
        [(line, _), ..] => return Err(Cause::OutsideList.at(*line)),
        [] => return Err(TileListError::Empty),
    };
    let mut depth = 1;
    let end = rest.iter().position(|&(_, token)| {
        depth += i32::from(token == Token::Open) - i32::from(token == Token::Close);
        depth == 0
    });
    end.map(|end| (&rest[..end], &rest[end + 1..])).ok_or(Cause::OpenBracket.at(line))
}

/// Adds the words between two brackets as one row. If they are the whole list, they may be a row to a line.
fn words_in(tokens: Tokens<'_>, is_whole_list: bool, rows: &mut Vec<Row>) -> Result<(), TileListError> {
    let mut parts = tokens.split(|&(_, token)| token == Token::RowEnd).filter(|part| !part.is_empty());
    let has_four_on_each_line = parts.clone().count() > 1 && parts.clone().all(|part| part.len() == 4);
    // Words of four characters are whole tiles, however they are spread over lines.
    let is_only_a_color = |&(_, token): &(usize, Token<'_>)| matches!(token, Token::Word(word) | Token::Quoted(word) if word.chars().count() != 4);
    if is_whole_list && has_four_on_each_line && tokens.iter().any(is_only_a_color) {
        return parts.try_for_each(|part| words_in(part, false, rows));
    }
    let mut row = Row { line: parts.next().map_or(1, |part| part[0].0), ..Row::default() };
    for &(line, token) in tokens {
        match token {
            Token::Word(word) => row.push(number_spelled_once(word))?,
            Token::Quoted(word) => row.push(word.to_owned())?,
            Token::Key(key) if row.keys.len() == row.cells.len() => row.keys.push(key.to_owned()),
            Token::RowEnd => {}
            _ => return Err(Cause::NotAColor.at(line)),
        }
    }
    row.may_be_words = is_whole_list;
    push_row(rows, row)
}
