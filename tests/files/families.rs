use sha2::{Digest, Sha256};
use wangbench::formula::{Family, Formula, generate};

use crate::{assert_mentions, assignments, corpus_formula, in_package};

/// Decides a formula by sweeping its clauses in an order that keeps few variables open, and
/// keeping every set of true variables, among those that later clauses use, that is possible so far.
fn decide_by_sweep(formula: &Formula) -> bool {
    let bit = |variable: u32| 1_u128 << variable;
    let mask = |clause: &[u32; 3]| clause.iter().fold(0, |mask, &variable| mask | bit(variable));
    let (mut left, mut seen, mut states) = (formula.clauses().to_vec(), 0, vec![0_u128]);
    while let Some(next) = (0..left.len()).min_by_key(|&index| (mask(&left[index]) & !seen).count_ones()) {
        let clause = left.swap_remove(next);
        let still_used = left.iter().fold(0, |used, clause| used | mask(clause));
        let choices = [0, bit(clause[0]), bit(clause[1]), bit(clause[2])].map(|choice| choice & !seen);
        let extended = states.iter().flat_map(|state| choices.map(|choice| state | choice));
        let holds = |state: &u128| clause.iter().filter(|&&variable| state & bit(variable) != 0).count() == 1;
        states = extended.filter(holds).map(|state| state & still_used).collect();
        states.sort_unstable();
        states.dedup();
        seen |= mask(&clause);
    }
    !states.is_empty()
}

/// Decides a formula by algebra. Its clauses are linear equations; modulo a prime above 3, their
/// solutions in 0 and 1 are the satisfying assignments. Each connected part is solved alone, by
/// elimination and then trying 0 and 1 for its free variables.
fn decide_by_elimination(formula: &Formula) -> bool {
    const PRIME: u64 = 251;
    let n = formula.variables();
    let equation = |clause: &[u32; 3]| {
        let count = |variable| clause.iter().filter(|&&used| used as usize == variable).count() as u64;
        (0..n).map(count).chain([1]).collect()
    };
    let mut rows: Vec<Vec<u64>> = formula.clauses().iter().map(equation).collect();
    let mut pivots = Vec::new();
    for column in 0..n {
        let rank = pivots.len();
        let Some(found) = (rank..n).find(|&row| rows[row][column] != 0) else { continue };
        rows.swap(rank, found);
        let inverse = (1..PRIME).find(|inverse| inverse * rows[rank][column] % PRIME == 1).unwrap();
        let pivot: Vec<u64> = rows[rank].iter().map(|entry| entry * inverse % PRIME).collect();
        for row in &mut rows {
            let factor = PRIME - row[column];
            row.iter_mut().zip(&pivot).for_each(|(entry, add)| *entry = (*entry + factor * add) % PRIME);
        }
        rows[rank] = pivot;
        pivots.push(column);
    }
    // A third for every variable solves all equations, so the rows past the rank say 0 = 0.
    let free_in = |row: &[u64]| (0..n).filter(|&v| row[v] != 0 && !pivots.contains(&v)).collect::<Vec<_>>();
    let mut parts: Vec<(Vec<usize>, Vec<&Vec<u64>>)> = Vec::new();
    for row in &rows[..pivots.len()] {
        let (mut free, mut members) = (free_in(row), vec![row]);
        let own = free.clone();
        for part in parts.extract_if(.., |part| part.0.iter().any(|variable| own.contains(variable))) {
            free.extend(part.0.into_iter().filter(|variable| !own.contains(variable)));
            members.extend(part.1);
        }
        parts.push((free, members));
    }
    // Small parts come first: one without a solution spares trying the large ones.
    parts.sort_by_key(|(free, _)| free.len());
    parts.iter().all(|(free, members)| {
        assignments(free.len()).any(|values| {
            let chosen =
                || free.iter().zip(&values).filter(|(_, value)| **value).map(|(&variable, _)| variable);
            members.iter().all(|row| chosen().fold(row[n], |rest, v| (rest + PRIME - row[v]) % PRIME) <= 1)
        })
    })
}

#[test]
fn two_methods_confirm_every_answer_of_the_corpus() {
    let mut checked = 0;
    for entry in in_package("corpus/formulas").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let expected = name.starts_with("planted") || name.split('_').any(|word| word == "sat");
        let formula = corpus_formula(name);
        assert_eq!(decide_by_sweep(&formula), expected, "{name}");
        assert_eq!(decide_by_elimination(&formula), expected, "{name}");
        checked += 1;
    }
    assert_eq!(checked, 20);
}

#[test]
fn the_corpus_is_what_the_generators_make() {
    let cases: [(Family, &[usize]); 4] = [
        (Family::Planted, &[12, 24, 36, 48]),
        (Family::Refuted, &[12, 24, 36, 48]),
        (Family::Thrash, &[26, 50, 98]),
        (Family::ThrashLinked, &[44, 62, 98]),
    ];
    for (family, sizes) in cases {
        for &size in sizes {
            let name = format!("{family}_{size}").replace('-', "_");
            assert_eq!(generate(family, size, 1).unwrap(), corpus_formula(&name), "{name}");
        }
    }
}

#[test]
fn outputs_never_change() {
    let mut digest = Sha256::new();
    for family in [Family::Planted, Family::Refuted] {
        for (size, seed) in [(6, 0), (9, 7), (30, 1 << 40), (72, u64::MAX)] {
            digest.update(generate(family, size, seed).unwrap().to_string());
        }
    }
    assert_eq!(
        crate::hex(&digest.finalize()),
        "d8eb31fd92a62cc213ecda80d5518205b0b80a00f6339c18519a459e88043ecf"
    );
}

#[test]
fn random_families_have_their_answer_and_no_repeated_variable() {
    for family in [Family::Planted, Family::Refuted] {
        for (size, seed) in
            [6, 9, 12, 21, 33].into_iter().flat_map(|size| (0..12).map(move |seed| (size, seed)))
        {
            let formula = generate(family, size, seed).unwrap();
            assert!(formula.clauses().iter().all(|[a, b, c]| a != b && a != c && b != c));
            let mut answers = vec![decide_by_sweep(&formula), decide_by_elimination(&formula)];
            answers.extend(
                (size <= 12).then(|| assignments(size).any(|values| formula.is_satisfied_by(&values))),
            );
            assert!(
                answers.iter().all(|&answer| answer == family.is_satisfiable()),
                "{family} {size} {seed}"
            );
        }
        assert_ne!(generate(family, 12, 0), generate(family, 12, 1));
    }
}

#[test]
fn thrash_families_have_their_shape() {
    let text = |family| generate(family, 8, 0).unwrap().to_string().replace(" 0\n", ", ");
    assert_eq!(text(Family::Thrash), "p cm13 8 8\n1 2 3, 1 2 3, 1 2 3, 4 5 6, 4 5 6, 4 5 6, 7 7 8, 7 8 8, ");
    assert_eq!(
        text(Family::ThrashLinked),
        "p cm13 8 8\n1 2 3, 1 2 3, 4 2 3, 1 5 6, 4 5 6, 4 5 6, 7 7 8, 7 8 8, "
    );
}

#[test]
fn refuses_sizes_that_a_family_cannot_have() {
    let cases = [
        (Family::Planted, [0, 2, 4, 1_000_002], "3, 6, 9, … up to the limit of 999999"),
        (Family::Refuted, [0, 3, 13, 303], "6, 9, 12, … up to the limit of 300"),
        (Family::Thrash, [0, 2, 27, 1_000_001], "5, 8, 11, …"),
        (Family::ThrashLinked, [0, 5, 9, usize::MAX], "8, 11, 14, …"),
    ];
    for (family, sizes, explanation) in cases {
        sizes
            .into_iter()
            .for_each(|size| assert_mentions(generate(family, size, 0).unwrap_err(), explanation));
    }
    assert_eq!(generate(Family::Planted, 3, 0).unwrap().variables(), 3);
}
