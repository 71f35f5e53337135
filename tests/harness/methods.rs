//! Switching the optimized solver's methods off, and measuring what each is worth.

use std::process::Command;

use wangbench::solver::{Method, Settings};

use crate::bench::{Bench, ONCE, WANGBENCH};

/// The exit status, and all that a command printed.
fn run(arguments: &str) -> (i32, String) {
    let output = Command::new(WANGBENCH).args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn names() -> Vec<String> {
    Method::ALL.iter().map(Method::to_string).collect()
}

#[test]
fn every_method_and_option_is_listed_with_a_default_that_solve_accepts() {
    let (status, listing) = run("methods");
    let words_of = |name: &str| {
        let mut lines = listing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        lines.find(|words| words.first() == Some(&name)).unwrap_or_else(|| panic!("{name}: {listing}"))
    };
    assert!(status == 0 && names().iter().all(|name| words_of(name).len() > 1));
    let defaults = Settings::options().into_iter().map(|option| {
        assert_eq!(words_of(&option.name)[1].parse(), Ok(option.default));
        format!(" --option {}={}", option.name, words_of(&option.name)[1])
    });
    assert_eq!(run(&format!("solve pipeline_sat{}", defaults.collect::<String>())).0, 10);
}

#[test]
fn solve_runs_only_the_methods_that_are_left() {
    let others = names().into_iter().filter(|name| name != "cdcl").collect::<Vec<_>>().join(",");
    for flags in ["--only cdcl".into(), format!("--without {others}")] {
        let (status, said) = run(&format!("solve pipeline_sat --statistics {flags}"));
        let answered = said.lines().find(|line| line.ends_with("answered"));
        assert!(status == 10 && answered.is_some_and(|line| line.starts_with("cdcl")), "{said}");
    }
    assert_eq!(run("solve pipeline_sat --only cdcl --without cdcl").0, 0);
}

#[test]
fn a_bad_name_or_value_is_refused() {
    let option = &Settings::options()[0].name;
    for (flags, cause) in [
        ("--only cdcl,guess".into(), "there is no method \"guess\""),
        ("--without=".into(), "there is no method \"\""),
        ("--option luck=1".into(), "there is no option \"luck\""),
        (format!("--option {option}"), "NAME=VALUE"),
        (format!("--option {option}=NaN"), "number from"),
        (format!("--option {option}=-1e300"), "number from"),
    ] {
        for command in ["solve pipeline_sat", "worker --input unread"] {
            let (status, said) = run(&format!("{command} {flags}"));
            assert!(status == 2 && said.contains(cause), "{command} {flags}: {said}");
        }
    }
    assert_eq!(run("solve pipeline_sat --engine native-reference --only cdcl").0, 2);
}

#[test]
fn a_sample_says_which_method_answered() {
    let worker = format!("--worker \"w='{WANGBENCH}' worker --only cdcl\" --engine w");
    let ran = Bench::new().run(&format!("{ONCE} --case pipeline_sat {worker} --engine native-reference"));
    assert_eq!(ran.column("answered_by"), ["cdcl", "null"], "{}", ran.errors);
    assert!(ran.errors.contains("Answered"), "{}", ran.errors);
}

#[test]
fn an_ablation_leaves_out_each_method_in_turn() {
    let ran = Bench::new().run(&format!("{ONCE} --case pipeline_sat --engine native-optimized --ablate"));
    let (engines, answers) = (ran.column("engine"), ran.column("answered_by"));
    assert!(engines.len() == 1 + names().len() && names().contains(&answers[0]), "{}", ran.errors);
    for ((engine, answer), name) in engines.iter().zip(&answers).skip(1).zip(names()) {
        assert!(
            *engine == format!("native-optimized-without-{name}") && *answer != name,
            "{engine}: {answer}"
        );
    }
    assert!(ran.code == Some(0) && ran.errors.contains("Ablation of native-optimized"), "{}", ran.errors);
}
