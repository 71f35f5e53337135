//! Counting and sampling, against brute force and published facts.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod counts;
mod limits;
mod samples;
mod sequences;

use wangbench::input::Input;
use wangbench::wang::Problem;

const MONOMERS_AND_DIMERS: &str = r##""pieces": ["#", "domino"]"##;
const HARD_SQUARES: &str = r#""symbols": ".o", "forbidden": ["oo", "o/o"]"#;
const ICE: &str = r#""tiles": [[0,0,0,0], [1,1,1,1], [0,1,0,1], [1,0,1,0], [0,0,1,1], [1,1,0,0]]"#;

/// The text of a problem file with these keys and this size.
fn file(keys: &str, width: u32, height: u32) -> String {
    format!(r#"{{{keys}, "width": {width}, "height": {height}}}"#)
}

fn problem(keys: &str, width: u32, height: u32) -> Problem {
    Input::from_bytes("test.json".as_ref(), file(keys, width, height).as_bytes())
        .unwrap()
        .into_problem()
        .unwrap()
}
