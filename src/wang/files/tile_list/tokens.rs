//! The words and brackets of a tile list, and where its comments start.

use super::{TileListCause as Cause, printable};

/// What array libraries and spreadsheets write for a value that is not there.
const MISSING_VALUES: [&str; 7] = ["nan", "n/a", "null", "inf", "infinity", "...", "…"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    /// A word before `=` or `:`.
    Key(&'a str),
    /// The name of a function, such as `array`.
    Call,
    Open,
    Close,
    /// A semicolon, or the end of a line.
    RowEnd,
}

/// Undoes what word processors and web pages do to pasted text. A character that it drops has no width.
pub(super) fn plain_character(character: char) -> Option<char> {
    match character {
        '\u{200b}' | '\u{feff}' => None,
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '−' | '–' => Some('-'),
        '０'..='９' => char::from_digit(u32::from(character) - u32::from('０'), 10),
        '\t' | '\n' | '\r' => Some(character),
        _ => Some(if character.is_whitespace() { ' ' } else { character }),
    }
}

/// Takes the next token off `line`. When only a comment or nothing is left, it returns `None`.
pub(super) fn next_token<'a>(line: &mut &'a str) -> Result<Option<Token<'a>>, Cause> {
    let is_comment = |text: &str| ["#", "//", "```"].iter().any(|mark| text.starts_with(mark));
    let ends_word = |mark| " \t,;|()[]{}=:".contains(mark);
    *line = line.trim_start_matches([' ', '\t', ',', '|']);
    let rest = *line;
    let (token, len) = match rest.chars().next() {
        None => return Ok(None),
        Some(_) if is_comment(rest) => {
            let word = rest.split(ends_word).next().filter(|word| is_value_with_hash(word));
            return word.map_or(Ok(None), |word| Err(Cause::Doubtful(word.to_owned())));
        }
        Some('(' | '[' | '{') => (Token::Open, 1),
        Some(')' | ']' | '}') => (Token::Close, 1),
        Some(';') => (Token::RowEnd, 1),
        // A quote inside a word is a prime, as in `0'`.
        Some(quote @ ('"' | '\'')) => {
            let (quoted, _) = rest[1..].split_once(quote).ok_or(Cause::OpenQuote)?;
            (Token::Quoted(quoted.trim()), quoted.len() + 2)
        }
        Some(_) => {
            let end = rest.char_indices().find(|&(at, mark)| ends_word(mark) || is_comment(&rest[at..]));
            let len = end.map_or(rest.len(), |(at, _)| at);
            (Token::Word(&rest[..len]), len)
        }
    };
    *line = &rest[len..];
    let (Token::Word(text) | Token::Quoted(text)) = token else { return Ok(Some(token)) };
    if let Some(value) = line.trim_start().strip_prefix(['=', ':']) {
        *line = value;
        return Ok(Some(Token::Key(text)));
    }
    match token {
        _ if text.contains(|mark: char| mark.is_control() || mark == char::REPLACEMENT_CHARACTER) => {
            Err(Cause::NotText)
        }
        Token::Word(_) if line.starts_with('(') => Ok(Some(Token::Call)),
        Token::Word(_) if MISSING_VALUES.iter().any(|missing| text.eq_ignore_ascii_case(missing)) => {
            Err(Cause::Doubtful(printable(text)))
        }
        _ => Ok(Some(token)),
    }
}

/// Whether a word is a web colour or a spreadsheet's error. As a comment, it would silently hide a tile.
fn is_value_with_hash(word: &str) -> bool {
    word.strip_prefix('#').is_some_and(|rest| {
        (matches!(rest.len(), 3 | 6 | 8) && rest.chars().all(|digit| digit.is_ascii_hexdigit()))
            || ["N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"].contains(&rest)
    })
}
