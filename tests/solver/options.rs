//! Whatever values the options have within their ranges, an answer is right and nothing panics.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wangbench::solver::{Method, Options, Settings};

use crate::common::seeds;
use crate::judge::Judge;
use crate::problems::made;

const PROBLEMS: [(&str, bool); 9] = [
    ("pack:L3 27x26 0", true),
    ("mutilated 26 0", false),
    ("free:ammann 60 0", true),
    ("free:kari 30 0", true),
    ("free:jeandel-vanier-7 30 0", false),
    ("torus:culik 6 0", false),
    ("factoring 10x5 1", true),
    ("network:20 200x6 1", true),
    ("bottleneck:3,4 10 1", false),
];

#[test]
fn options_at_the_ends_of_their_ranges_change_no_answer() {
    let (options, mut judge) = (Settings::options(), Judge::default());
    let problems = PROBLEMS.map(|(recipe, expected)| (made(recipe), expected));
    for seed in seeds(250) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let method = Method::ALL[seed as usize % Method::ALL.len()];
        let mut settings = Settings::DEFAULT.only(&[method, *Method::ALL.choose(&mut rng).unwrap()]);
        for option in &options {
            // That check takes far longer than the work that it counts.
            if option.name != "search-checks-invariants" && rng.random_bool(0.15) {
                let end = if rng.random() { option.range.start() } else { option.range.end() };
                settings.set(&option.name, &end.to_string()).unwrap();
            }
        }
        let (problem, expected) = problems.choose(&mut rng).unwrap();
        // A turn is not cut short by the limit on work.
        settings.set("schedule-shortest-turn", "1000").unwrap();
        settings.set("schedule-longest-turn", "100000").unwrap();
        let (proof, own_seed) = (rng.random(), rng.random_bool(0.3).then_some(seed));
        let limited =
            Options { settings, work: Some(1_000_000), proof, seed: own_seed, ..Options::default() };
        judge.solve(problem, *expected, seed, limited);
    }
    assert!(judge.answers() >= 50, "only {} solves gave an answer", judge.answers());
}
