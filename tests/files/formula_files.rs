use std::path::Path;

use wangbench::formula::{Formula, parse};
use wangbench::input::{Input, InputError};

use crate::{assert_mentions, marked_encodings};

const CLEAN: &str = "p cm13 3 3\n1 1 2 0\n1 2 3 0\n2 3 3 0\n";

fn example() -> Formula {
    Formula::new(vec![[0, 0, 1], [0, 1, 2], [1, 2, 2]]).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Input, InputError> {
    Input::from_bytes(Path::new("f.cm13"), bytes.as_ref())
}

#[track_caller]
fn assert_is_example(bytes: impl AsRef<[u8]>) {
    assert_eq!(read(bytes).unwrap(), Input::Formula(example()));
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, (line, column): (u32, u32), cause: &str) {
    let error = read(bytes).unwrap_err();
    assert_mentions(&error, &format!("f.cm13: line {line}, column {column}: "));
    assert_mentions(&error, cause);
}

#[test]
fn writes_what_it_reads() {
    assert_eq!(parse(CLEAN), Ok(example()));
    assert_eq!(example().to_string(), CLEAN);
}

#[test]
fn ignores_white_space_and_line_ends() {
    let commented = format!("c one\n{CLEAN}");
    for (clean, typed) in [("\n", "\r\n"), ("\n", "\r"), ("\n", " \n\n  "), (" ", "\t"), (" ", " \u{a0} ")] {
        assert_is_example(commented.replace(clean, typed));
    }
    assert_is_example(CLEAN.trim_end());
}

#[test]
fn follows_byte_order_marks() {
    marked_encodings(&format!("c café\n{CLEAN}")).into_iter().for_each(assert_is_example);
}

#[test]
fn accepts_capitals() {
    assert_is_example(format!("C A COMMENT\n{}", CLEAN.to_uppercase()));
}

#[test]
fn never_interprets_comments() {
    let long = format!("c {}", "1 2 3 0 ".repeat(20_000));
    let any_bytes: Vec<u8> = b"c ".iter().copied().chain((0..=255).filter(|&byte| byte != b'\n')).collect();
    let comments: [&[u8]; 7] =
        [b"c", b"comment 1", b"c p cm13 1 1", b"c %", b"c caf\xe9", long.as_bytes(), &any_bytes];
    for comment in comments {
        let lines = CLEAN.lines().flat_map(|line| [comment, line.as_bytes()]).chain([comment]);
        assert_is_example(lines.collect::<Vec<_>>().join(&b'\n'));
    }
}

#[test]
fn clauses_need_not_match_lines() {
    assert_is_example("p cm13 3 3\n1\n1 2\n0 1 2\nc inside a clause\n3 0 2 3 3\n0\n");
    assert_is_example("p cm13 3 3 1 1 2 0 1 2 3 0 2 3 3 0");
    assert_is_example("p cm13 3 3 c sizes\n1 1 2 0 c 3 3 3 0\n1 2 3 0 c\n2 3 3 0 c last");
}

#[test]
fn the_last_clause_needs_no_zero() {
    for end in ["", "\n", " c done", "\n%\n0\n"] {
        assert_is_example(format!("p cm13 3 3\n1 1 2 0\n1 2 3 0\n2 3 3{end}"));
    }
}

#[test]
fn a_percent_line_ends_the_input() {
    assert_is_example(format!("{CLEAN}%\n0\n\n"));
    assert_is_example(format!("{CLEAN}%\np cm13 1 1\nanything"));
    assert_refused("p cm13 3 3\n1 1 2 0\n%\n1 2 3 0\n2 3 3 0\n", (3, 1), "ends after 1");
}

#[test]
fn explains_why_cnf_is_refused() {
    for cause in ["OR", "exactly one", "`p cm13 VARIABLES CLAUSES`"] {
        assert_refused("c x\np cnf 3 3\n1 1 2 0\n", (2, 3), cause);
    }
}

#[test]
fn refuses_bad_headers() {
    assert_refused("", (1, 1), "expected the header");
    assert_refused("c only\n", (1, 7), "found the end of the input");
    assert_refused("c x\n 1 1 1 0\n", (2, 2), "expected the header");
    assert_refused("p xsat 1 1\n", (1, 3), "found `xsat`");
    assert_refused("p cm13 1 1\n1 1 1 0\np cm13 1 1\n", (3, 1), "a second header");
    assert_refused("p cm13 3 4\n", (1, 10), "3 variables and 4 clauses");
    assert_refused("p cm13 0 0\n", (1, 8), "1 or more");
    assert_refused("p cm13 3 -3\n", (1, 10), "found `-3`");
    assert_refused("p cm13 3", (1, 9), "found the end of the input");
}

#[test]
fn refuses_the_wrong_number_of_clauses() {
    assert_refused("p cm13 3 3\n1 1 2 0\n1 2 3 0\n", (3, 8), "too few clauses: the header declares 3");
    assert_refused("p cm13 1 1\n1 1 1 0\n1 1 1 0\n", (3, 1), "too many clauses: the header declares 1");
}

#[test]
fn refuses_clauses_not_of_three() {
    assert_refused("p cm13 3 3\n1 2 0\n", (2, 5), "ends after 2 variable(s)");
    assert_refused("p cm13 3 3\n1 2 3 0\n1", (3, 2), "ends after 1 variable(s)");
    assert_refused("p cm13 1 1\n1 1 1 0 0\n", (2, 9), "ends after 0 variable(s)");
    assert_refused("p cm13 3 3\n1 2 3 3 0\n", (2, 7), "the clause is too long");
    assert_refused("p cm13 3 3\n1 1 2\n1 2 3 0\n2 3 3 0\n", (3, 1), "the 0 is missing");
}

#[test]
fn refuses_bad_variables() {
    assert_refused("p cm13 3 3\r\n1 -1 2 0\r\n", (2, 3), "`-1` is negative");
    assert_refused("p cm13 3 3\r1 x 2 0\r", (2, 3), "found `x`");
    assert_refused("p cm13 3 3\n1\u{a0}1.5 2 0\n", (2, 3), "found `1.5`");
    assert_refused("p cm13 3 3\n1 2 4 0\n", (2, 5), "`4` is out of range");
    for wraps_to_one in ["4294967297", "18446744073709551617"] {
        assert_refused(format!("p cm13 1 1\n1 1 {wraps_to_one} 0\n"), (2, 5), "out of range");
    }
}

#[test]
fn names_a_variable_that_does_not_occur_three_times() {
    let error = read("p cm13 3 3\n1 1 1 0\n2 2 2 0\n2 3 3 0\n").unwrap_err();
    assert_mentions(error, "f.cm13: variable 2 occurs 4 time(s)");
}

#[test]
fn refuses_a_huge_header_by_its_limit() {
    for count in ["5000001", "4000000000", "99999999999999999999999999"] {
        assert_refused(format!("p cm13 {count} {count}\n1 1 1 0\n"), (1, 8), "limit of 5000000");
    }
    assert_refused("p cm13 5000000 5000000\n1 1 1 0\n", (2, 8), "too few clauses");
}

#[test]
fn quotes_words_briefly_and_harmlessly() {
    assert_refused("p cm13 1 1\n\x1b[2J", (2, 1), r"`\u{1b}[2J`");
    assert!(read("x".repeat(10_000)).unwrap_err().to_string().len() < 200);
    assert_refused(&marked_encodings(CLEAN)[0][2..], (1, 1), "UTF-16 without a byte-order mark");
}
