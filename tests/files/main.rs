//! Formulas, the reduction, problem and tiling files, and the commands that read and write them.

#[path = "../common/mod.rs"]
mod common;

mod builtin_sets;
mod commands;
mod families;
mod formula_files;
mod output_files;
mod problem_families;
mod problem_files;
mod reduction;
mod stated_problems;
mod tile_lists;
mod tiling_files;

use std::path::{Path, PathBuf};

use wangbench::formula::Formula;
use wangbench::input::Input;
use wangbench::solver::optimized;
use wangbench::wang::{Answer, Deadline, Problem, Tiling, verify};

fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn corpus_formula(name: &str) -> Formula {
    match Input::read(&in_package(&format!("corpus/formulas/{name}.cm13"))).unwrap() {
        Input::Formula(formula) => formula,
        Input::Problem(_) => panic!("{name} is no formula"),
    }
}

/// A verified tiling, or `None` if there is none.
fn tiling_of(Problem { tiles, region }: &Problem) -> Option<Tiling> {
    match optimized::solve(tiles, region, Deadline::NEVER).answer {
        Answer::Sat(tiling) => {
            verify(tiles, region, &tiling).unwrap();
            Some(tiling)
        }
        Answer::Unsat => None,
        Answer::Unknown => panic!("gave up without a deadline"),
    }
}

fn assignments(variables: usize) -> impl Iterator<Item = Vec<bool>> {
    (0..1_u32 << variables)
        .map(move |bits| (0..variables).map(|variable| bits >> variable & 1 == 1).collect())
}

/// `text` in each encoding that starts with a byte-order mark.
fn marked_encodings(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into_bytes()]
}

#[track_caller]
fn assert_mentions(message: impl ToString, expected: &str) {
    let message = message.to_string();
    assert!(message.contains(expected), "expected {expected:?} in {message:?}");
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
