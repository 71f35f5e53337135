//! Terms of the OEIS and closed forms, at sizes that only a transfer matrix reaches.

use std::num::{NonZeroU32, NonZeroUsize};

use wangbench::count::{
    BigUint, WeightedSum, count_by, count_each_height, count_share, count_weighted, count_with, merge_shares,
};
use wangbench::solver::Options;
use wangbench::wang::Problem;

use crate::{HARD_SQUARES, ICE, MONOMERS_AND_DIMERS, problem};

fn count_of(Problem { tiles, region }: &Problem, threads: usize) -> BigUint {
    let options = Options { threads: NonZeroUsize::new(threads).unwrap(), ..Options::default() };
    count_with(tiles, region, None, &options, |_| {}).unwrap()
}

#[test]
fn squares_have_their_published_counts() {
    let colorings =
        r#""symbols": "abc", "forbidden": ["aa", "bb", "cc", "a/a", "b/b", "c/c"], "given": ["a"]"#;
    for (sequence, keys, side, expected) in [
        ("A028420", MONOMERS_AND_DIMERS, 12, "5270137993816086266962874395450234534887"),
        ("A006506", HARD_SQUARES, 15, "52521741712869136440040654451875316861275"),
        ("A068253", colorings, 11, "2176592549084872196370724"),
        ("A054759", &format!(r#"{ICE}, "wrap": "xy""#), 7, "4484823396"),
        ("A219994", r#""pieces": ["domino", "L3"]"#, 10, "711716770252031164458"),
        ("A263425", r#""pieces": ["I4", "O4", "T4", "L4", "S4"]"#, 6, "178939"),
    ] {
        assert_eq!(count_of(&problem(keys, side, side), 1).to_string(), expected, "{sequence}");
    }
}

#[test]
fn threads_share_the_first_profiles_of_a_torus() {
    let torus = problem(&format!(r#"{ICE}, "wrap": "xy""#), 10, 10);
    assert_eq!(count_of(&torus, 3).to_string(), "16178049740086515288");
}

#[test]
fn a_strip_of_dominoes_has_a_fibonacci_number_at_each_height() {
    let Problem { tiles, region } = problem(r#""pieces": ["domino"]"#, 2, 300);
    let counts = count_each_height(&tiles, &region, &Options::default(), |_| {}).unwrap();
    assert_eq!((counts.len(), &counts[..2]), (300, &[1_u32, 2].map(BigUint::from)[..]));
    assert!(counts.windows(3).all(|three| &three[0] + &three[1] == three[2]));
}

#[test]
fn the_most_dimers_are_the_perfect_matchings_and_weights_evaluate_the_polynomial() {
    let Problem { tiles, region } = problem(&format!(r#"{MONOMERS_AND_DIMERS}, "weights": [1, 3]"#), 8, 8);
    let by_dimers = count_by(&tiles, &region, &[1], &Options::default(), |_| {}).unwrap();
    assert_eq!(by_dimers[..2], [(0, 1_u32.into()), (1, 112_u32.into())]);
    assert_eq!(by_dimers.last(), Some(&(32, 12_988_816_u32.into())));
    let expected =
        by_dimers.iter().map(|(dimers, count)| count * BigUint::from(3_u32).pow(*dimers as u32)).sum();
    assert_eq!(
        count_weighted(&tiles, &region, &Options::default(), |_| {}),
        Ok(WeightedSum::Exact(expected))
    );
}

#[test]
fn a_rounded_sum_keeps_its_digits_over_many_cells() {
    // The weights of a cell add up to 10⁻³⁰⁰ exactly, which those nearest to them in binary do not.
    let Problem { tiles, region } = problem(r#""symbols": "ab", "weights": [1e-301, 9e-301]"#, 2, 20_000);
    let sum = count_weighted(&tiles, &region, &Options::default(), |_| {}).unwrap();
    assert_eq!(sum.to_string(), "1.00000000000000e-12000000");
}

#[test]
fn shares_merge_whichever_method_made_them() {
    for (square, shards) in [(problem(HARD_SQUARES, 14, 14), 3), (problem(r#""tiles": "ammann""#, 3, 3), 5)] {
        let share = |shard| {
            let numbers = [shard, shards].map(|number| NonZeroU32::new(number).unwrap());
            count_share(&square.tiles, &square.region, numbers, &Options::default(), |_| {}).unwrap()
        };
        let shares = Vec::from_iter((1..=shards).rev().map(share));
        assert_eq!(merge_shares(&square.tiles, &square.region, &shares), Ok(count_of(&square, 1)));
    }
}
