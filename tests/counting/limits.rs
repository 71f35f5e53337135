//! Counts that cannot finish, or lack memory at some step.

use std::ops::ControlFlow;
use std::time::Duration;

use wangbench::count::{
    CountError, count_by, count_each_height, count_formula_with, count_weighted, count_with,
};
use wangbench::formula::Formula;
use wangbench::sample::{SampleError, sample};
use wangbench::solver::{Cancel, Memory, Options, Reason};
use wangbench::wang::{Deadline, Problem};

use crate::{HARD_SQUARES, MONOMERS_AND_DIMERS, problem};

#[test]
fn a_count_that_ends_early_says_why() {
    let Problem { tiles, region } = problem(MONOMERS_AND_DIMERS, 24, 24);
    let outcome = |options: Options| count_with(&tiles, &region, None, &options, |_| {}).unwrap_err();
    assert!(matches!(outcome(Options::until(Deadline::after(Duration::ZERO))), CountError::TimedOut { .. }));
    let [worn_out, again] = [0; 2].map(|_| outcome(Options { work: Some(300_000), ..Options::default() }));
    assert!(matches!(worn_out, CountError::Stopped { reason: Reason::Work, .. }), "{worn_out}");
    assert_eq!(worn_out, again);
}

#[test]
fn a_count_that_cannot_fit_says_so_after_little_work_with_what_it_needs() {
    let Problem { tiles, region } = problem(MONOMERS_AND_DIMERS, 30, 30);
    let options = Options { memory_limit: Some(1 << 30), work: Some(50_000_000), ..Options::default() };
    let error = count_with(&tiles, &region, None, &options, |_| {}).unwrap_err();
    // Two arrays have four bytes for each of 2³⁰ profiles.
    assert!(
        matches!(&error, CountError::TooLarge { shortage, .. } if (8..16).contains(&(shortage.needed >> 30))),
        "{error}"
    );
    let sampled = sample(&tiles, &region, 1, &options, |_| {}, |_| ControlFlow::Continue(()));
    assert!(matches!(sampled, Err(SampleError::TooLarge(_))), "{sampled:?}");
}

#[test]
fn progress_is_reported_until_the_count_is_cancelled() {
    for Problem { tiles, region } in
        [problem(r#""tiles": "cohen""#, 2, 30_000), problem(HARD_SQUARES, 22, 22)]
    {
        let cancel = Cancel::default();
        let options = Options { cancel: Some(cancel.clone()), ..Options::default() };
        let outcome = count_with(&tiles, &region, None, &options, |progress| {
            if progress.share_swept > Some(0.2) && progress.states > 0 {
                cancel.cancel();
            }
        });
        assert!(matches!(outcome, Err(CountError::Stopped { reason: Reason::Cancelled, .. })), "{outcome:?}");
    }
}

#[test]
fn the_count_of_a_formula_can_be_cancelled() {
    let (formula, cancel) = (Formula::new(vec![[0, 1, 2]; 3]).unwrap(), Cancel::default());
    cancel.cancel();
    let outcome = count_formula_with(&formula, None, &Options { cancel: Some(cancel), ..Options::default() });
    assert!(matches!(outcome, Err(CountError::Stopped { reason: Reason::Cancelled, .. })), "{outcome:?}");
}

#[test]
fn a_refused_claim_gives_the_right_sum_or_a_refusal() {
    let Problem { tiles, region } = &problem(&format!(r#"{MONOMERS_AND_DIMERS}, "weights": [2, 3]"#), 8, 6);
    type Question<'a> = &'a dyn Fn(&Options) -> Result<String, CountError>;
    let questions: [Question<'_>; 3] = [
        &|options| count_weighted(tiles, region, options, |_| {}).map(|sum| sum.to_string()),
        &|options| count_by(tiles, region, &[0], options, |_| {}).map(|counts| format!("{counts:?}")),
        &|options| count_each_height(tiles, region, options, |_| {}).map(|counts| format!("{counts:?}")),
    ];
    for question in questions {
        let expected = question(&Options::default()).unwrap();
        for claims in (0..).map(|step| step + step * step / 2) {
            let memory = Memory::refusing_after(claims);
            match question(&Options { shared_memory: Some(memory.clone()), ..Options::default() }) {
                Ok(answer) => assert_eq!(answer, expected),
                Err(error) => assert!(matches!(error, CountError::TooLarge { .. }), "{error}"),
            }
            assert_eq!(memory.claimed(), 0);
            if !memory.has_refused() {
                break;
            }
        }
    }
}
