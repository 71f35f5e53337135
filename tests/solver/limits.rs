//! Giving up, and saying why.

use std::sync::Arc;
use std::time::Duration;

use wangbench::solver::optimized::{Solver, solve_with};
use wangbench::solver::{Cancel, Contradiction, Method, Observer, Options, Reason, Settings, Statistics};
use wangbench::wang::{Answer, Deadline, Problem};

use crate::judge::changed;
use crate::problems::made;

fn reason_for(problem: &Problem, options: &Options) -> Option<Reason> {
    let solution = solve_with(&problem.tiles, &problem.region, options);
    assert_eq!(solution.reason.is_some(), solution.answer == Answer::Unknown);
    solution.reason
}

fn endless() -> Problem {
    made("torus:kari 61 0")
}

#[test]
fn gives_up_at_its_deadline() {
    let (Problem { tiles, region }, now) = (endless(), Deadline::after(Duration::ZERO));
    assert_eq!(reason_for(&endless(), &Options::until(now)), Some(Reason::Deadline));
    assert_eq!(Solver::new(&tiles).solve_until(&region, now).answer, Answer::Unknown);
    let mut tilings = Solver::new(&tiles).tilings(&region).until(now);
    assert!(tilings.next().is_none() && tilings.gave_up());
    assert_eq!(tilings.reason(), Some(Reason::Deadline));
}

#[test]
fn a_limit_on_work_repeats_exactly() {
    let (Problem { tiles, region }, options) =
        (endless(), Options { work: Some(5_000_000), ..Options::default() });
    let [first, second] = [(); 2].map(|()| solve_with(&tiles, &region, &options));
    assert_eq!((first.reason, first.statistics), (Some(Reason::Work), second.statistics));
}

#[test]
fn an_observer_hears_of_progress_and_can_cancel() {
    struct Impatient(Cancel);
    impl Observer for Impatient {
        fn progress(&self, statistics: &Statistics) {
            assert!(statistics.total().ticks > 0);
            self.0.cancel();
        }
    }
    for threads in [1, 3] {
        let (cancel, threads) = (Cancel::default(), threads.try_into().unwrap());
        let observer: Arc<dyn Observer> = Arc::new(Impatient(cancel.clone()));
        let options =
            Options { cancel: Some(cancel), observer: Some(observer), threads, ..Options::default() };
        assert_eq!(reason_for(&endless(), &options), Some(Reason::Cancelled));
    }
}

#[test]
fn refuses_what_does_not_fit() {
    let settings = changed(Settings::DEFAULT, "schedule-grace=1000000");
    let within = |bytes, settings| Options { memory_limit: Some(bytes), settings, ..Options::default() };
    let is_refused = |problem, options| matches!(reason_for(&problem, &options), Some(Reason::Memory(_)));
    assert!(is_refused(made("free:cohen 40000 0"), within(1 << 30, settings)), "the tiling");
    assert!(is_refused(made("torus:kari 2001 0"), within(1 << 26, settings)), "the grid");
    assert!(is_refused(endless(), within(1_600_000, settings.only(&[Method::Cdcl]))), "the clauses");
    assert_eq!(reason_for(&made("free:jeandel-vanier-7 40000 0"), &within(1 << 26, Settings::DEFAULT)), None);
}

#[test]
fn says_when_no_method_is_left() {
    let options = Options { settings: Settings::DEFAULT.only(&[Method::Windows]), ..Options::default() };
    assert_eq!(reason_for(&endless(), &options), Some(Reason::NoMethod));
}

#[test]
fn plain_contradictions_are_answered_and_named_at_any_size() {
    let cases = [
        (r#""north": "red""#, r#"no tile has the colour "red" on its north side, as cell (0, 0) must"#),
        (r#""pins": [{"x": 5, "y": 7, "tiles": []}]"#, "the pins of cell (5, 7) allow no tile of the set"),
        (
            r#""west": "a", "pins": [{"x": 0, "y": 9, "tiles": [1]}]"#,
            "no tile meets all the conditions of cell (0, 9)",
        ),
        (r#""west": "a", "north": "b""#, "no tile meets all the conditions of cell (0, 0)"),
        (
            r#""pins": [{"x": 5, "y": 7, "tiles": [0]}, {"x": 6, "y": 7, "tiles": [1]}]"#,
            "the conditions of cell (5, 7) and of its neighbour to the east allow their edge no colour",
        ),
    ];
    for (conditions, cause) in cases {
        let tiles = r#"[["a", "a", "a", "a"], ["b", "b", "b", "b"]]"#;
        let text = format!(r#"{{"tiles": {tiles}, "width": 40000, "height": 40000, {conditions}}}"#);
        let Problem { tiles, region } = Problem::from_json(&text).unwrap();
        let options = Options { work: Some(1_000_000), ..Options::default() };
        assert_eq!(solve_with(&tiles, &region, &options).answer, Answer::Unsat, "{conditions}");
        let mut tilings = Solver::new(&tiles).tilings(&region);
        assert!(tilings.next().is_none() && !tilings.gave_up(), "{conditions}");
        assert_eq!(Contradiction::find(&tiles, &region).unwrap().describe(&tiles, &region), cause);
    }
}
