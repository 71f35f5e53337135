use std::fs::{self, File};
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use tempfile::TempDir;
use wangbench::engine::Engine;

use crate::{assert_mentions, in_package};

/// A folder with a few inputs, in which commands run.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, source) in [
            ("sat.cm13", "corpus/formulas/pipeline_sat.cm13"),
            ("unsat.cm13", "corpus/formulas/pipeline_unsat.cm13"),
            ("problem.json", "tests/files/fixtures/problem-v1.json"),
            ("tiling.json", "tests/files/fixtures/tiling-v1.json"),
        ] {
            folder.write(name, &fs::read_to_string(in_package(source)).unwrap());
        }
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wangbench"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    /// Expects exit status 2, no result, and one line that mentions `cause`.
    #[track_caller]
    fn assert_refuses(&self, arguments: &str, cause: &str) {
        let refusal = self.run(arguments).code(2).stdout("");
        let message = String::from_utf8_lossy(&refusal.get_output().stderr);
        assert_eq!(message.lines().count(), 1, "{message}");
        assert_mentions(message, cause);
    }
}

#[test]
fn fails_for_unknown_command() {
    Folder::new().run("tile").code(2).stdout("");
}

const SAT_VERDICT: &str = "s SATISFIABLE\nv -1 2 -3 0\n";

#[test]
fn solve_answers_as_sat_solvers_do_with_every_engine() {
    let folder = Folder::new();
    for engine in Engine::all().iter().filter(|engine| engine.missing_feature().is_none()) {
        let solve = |arguments: &str| folder.run(&format!("solve --engine {} {arguments}", engine.name));
        solve("unsat.cm13").code(20).stdout("s UNSATISFIABLE\n").stderr("");
        solve(&format!("sat.cm13 --output {}.json", engine.name)).code(10).stdout(SAT_VERDICT).stderr("");
        folder.run(&format!("verify sat.cm13 {}.json", engine.name)).success();
        if engine.decides_formula {
            solve("problem.json").code(2).stdout("");
        } else {
            solve("problem.json").code(10).stdout("s SATISFIABLE\n");
        }
    }
}

#[test]
fn solve_takes_threads() {
    Folder::new().run("solve sat.cm13 --threads 2").code(10).stdout(SAT_VERDICT);
}

#[test]
fn a_formula_and_its_reduction_share_their_tilings() {
    let folder = Folder::new();
    folder.run("reduce sat.cm13 --output region.json").success();
    folder.run("solve region.json --output tiling.json").code(10).stdout("s SATISFIABLE\n");
    folder.run("verify sat.cm13 tiling.json").success();
}

#[test]
fn solve_without_a_tiling_leaves_the_output_alone() {
    let folder = Folder::new();
    let before = folder.read("tiling.json");
    folder.run("solve unsat.cm13 --output tiling.json").code(20);
    folder.run("generate --family thrash --variables 26 --output thrash.cm13").success();
    let limited = "solve thrash.cm13 --engine native-reference --timeout-seconds 0.01 --output tiling.json";
    folder.run(limited).code(0).stdout("s UNKNOWN\n");
    assert_eq!(folder.read("tiling.json"), before);
}

#[test]
fn solve_refuses_bad_flags_before_it_answers() {
    let folder = Folder::new();
    folder.assert_refuses("solve sat.cm13 --engine quick", "native-optimized");
    folder.assert_refuses("solve sat.cm13 --output missing/tiling.json", "missing/tiling.json: cannot write");
    folder.assert_refuses("solve problem.json --output ./problem.json", "an input of this command");
    for flag in ["--timeout-seconds -1", "--timeout-seconds nan", "--timeout-seconds 0", "--threads 0"] {
        folder.run(&format!("solve sat.cm13 {flag}")).code(2).stdout("");
    }
}

#[test]
fn standard_streams_serve_as_files() {
    let folder = Folder::new();
    let path = |name| folder.0.path().join(name);
    let mut solve = folder.command("solve - --output /dev/stdout");
    solve.stdin(File::open(path("sat.cm13")).unwrap()).stdout(File::create(path("log")).unwrap());
    solve.assert().code(10);
    folder.write("tiling.json", folder.read("log").strip_prefix(SAT_VERDICT).unwrap());
    folder.run("verify sat.cm13 tiling.json").success();
}

#[test]
fn generate_prints_the_corpus_file() {
    let expected = fs::read_to_string(in_package("corpus/formulas/planted_12.cm13")).unwrap();
    let folder = Folder::new();
    folder.run("generate --family planted --variables 12 --seed 1").success().stdout(expected).stderr("");
    folder.assert_refuses("generate --family refuted --variables 3", "its sizes are 6, 9, 12");
}

#[test]
fn generate_makes_problems_too() {
    let folder = Folder::new();
    folder.run("generate --family pack:L3 --size 3x4 --output pack.json").success().stdout("");
    assert_mentions(folder.read("pack.json"), "wangbench generate --family pack:L3 --size 3x4 --seed 0");
    folder.run("count pack.json").success().stdout("4\n");
    folder.assert_refuses("generate --family planted --size 6", "give --variables");
    folder.assert_refuses("generate --family ice --variables 6", "a problem needs --size");
}

#[test]
fn verify_names_the_first_fault() {
    let folder = Folder::new();
    folder.run("verify problem.json tiling.json").success().stdout("valid\n");
    folder.write("bad.json", &folder.read("tiling.json").replace("[1,1,", "[1,0,"));
    let verdict = folder.run("verify problem.json bad.json").code(1);
    assert_mentions(
        String::from_utf8_lossy(&verdict.get_output().stdout),
        "invalid: cell (1, 0), south side",
    );
    folder.run("verify sat.cm13 tiling.json").code(1);
}

#[test]
fn pieces_and_symbols_are_solved_drawn_and_reduced() {
    let folder = Folder::new();
    folder.write("pieces.json", r####"{"pieces": ["domino"], "board": ["###", "#"]}"####);
    folder.write(
        "symbols.json",
        r#"{"symbols": "ab", "forbidden": ["aa", "bb"], "given": ["b"], "width": 3, "height": 1}"#,
    );
    for (name, text, title) in
        [("pieces", "ABB\nA  \n", "1 kind of piece"), ("symbols", "bab\n", "2 symbols")]
    {
        folder.run(&format!("solve {name}.json --output found.json")).code(10).stderr("");
        folder.run(&format!("render {name}.json found.json --text")).success().stdout(text);
        folder.run(&format!("render {name}.json found.json --output found.svg")).success();
        assert_mentions(folder.read("found.svg"), title);
        folder.run(&format!("reduce {name}.json --output plain.json")).success();
        folder.run("verify plain.json found.json").success();
        folder.assert_refuses("render plain.json found.json --text", "no `pieces` or `symbols`");
    }
    folder.run("render symbols.json found.json --text --window 1,0,5,5").stdout("ab\n");
    folder.assert_refuses("render pieces.json found.json --text", "the tiling is invalid");
}

#[test]
fn the_pages_on_stating_problems_and_on_counting_are_true() {
    assert_page_is_true(include_str!("../../docs/stating.md"));
    assert_page_is_true(include_str!("../../docs/counting.md"));
}

/// Runs the commands of a page, and compares what they print with what it shows.
fn assert_page_is_true(page: &str) {
    let (mut script, mut shown) = (String::new(), String::new());
    for block in page.split("```") {
        if let Some(commands) = block.strip_prefix("sh\n") {
            script += &format!("{{ {commands} }} >/dev/null\n");
        }
        for line in block.strip_prefix("console\n").unwrap_or_default().split_inclusive('\n') {
            match line.strip_prefix("$ ").or(line.strip_prefix("> ")) {
                Some(command) => script += command,
                None => shown += line,
            }
        }
    }
    let script = format!("wangbench() {{ '{}' \"$@\"; }}\n{script}", env!("CARGO_BIN_EXE_wangbench"));
    Command::new("sh").args(["-c", &script]).current_dir(&Folder::new().0).assert().stderr("").stdout(shown);
}

#[test]
fn a_frame_without_a_border_around_holes_gets_a_warning() {
    let folder = Folder::new();
    let frame = r#""north": 0, "east": 0, "south": 0, "west": 0"#;
    folder.write(
        "old.json",
        &format!(r#"{{"tiles": [[0, 0, 0, 0]], "width": 2, "height": 1, {frame}, "holes": [[0, 0]]}}"#),
    );
    let solved = folder.run("solve old.json").code(10);
    assert_mentions(String::from_utf8_lossy(&solved.get_output().stderr), "the key `border`");
}

#[test]
fn a_batch_passes_its_ids_through() {
    let folder = Folder::new();
    folder.write(
        "sets.jsonl",
        "{\"tiles\": [[0,1,0,1]], \"id\": 12345678901234567890123}\n{\"tiles\": [[0,1,0,1]]}\n",
    );
    let class = r#""class": "periodic", "width": 1, "height": 1}"#;
    folder
        .run("classify --batch sets.jsonl")
        .stdout(format!("{{\"id\": 12345678901234567890123, {class}\n{{{class}\n"));
}

#[test]
fn bad_input_gets_one_message() {
    let folder = Folder::new();
    folder.write("or.cnf", "p cnf 1 1\n1 1 1 0\n");
    folder.assert_refuses("reduce or.cnf", "or.cnf: line 1, column 3");
    folder.assert_refuses("reduce missing.cm13", "missing.cm13: cannot read the file");
    folder.assert_refuses("reduce .", "cannot read the file");
    folder.assert_refuses("verify problem.json problem.json", "problem.json: line 2, column 13: unknown key");
    folder.assert_refuses("verify tiling.json problem.json", "unknown field `rows`");
}

#[test]
fn oversized_input_is_refused_with_the_limit() {
    let folder = Folder::new();
    folder.run("generate --family planted --variables 3000 --output large.cm13").success().stdout("");
    folder
        .assert_refuses("reduce large.cm13", "large.cm13: the region has more than the limit of 2000000000");
    folder.assert_refuses("solve large.cm13", "large.cm13: the region has more than the limit");
    File::create(folder.0.path().join("sparse.json")).unwrap().set_len((1 << 30) + 1).unwrap();
    folder.assert_refuses("verify sparse.json tiling.json", "limit of 1 GiB");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    for arguments in [
        "generate --family thrash --variables 5",
        "reduce sat.cm13",
        "solve sat.cm13",
        "reduce sat.cm13 --output -",
        "verify problem.json tiling.json",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        folder.command(arguments).stdout(writer).assert().code(141).stderr("");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let failure = Folder::new().command("reduce sat.cm13").stdout(full).assert().code(2);
    assert_mentions(String::from_utf8_lossy(&failure.get_output().stderr), "cannot write to standard output");
}

#[test]
fn the_reference_refuses_a_grid_that_no_machine_holds() {
    let folder = Folder::new();
    folder.run("generate --family many-colors:16384 --size 44000 --output huge.json").success();
    folder.assert_refuses("solve huge.json --engine native-reference", "MiB of memory or more");
}
