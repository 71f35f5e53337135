//! The CNF itself, judged by a few lines of DPLL rather than by a solver that we wrap.

use wangbench::oracle::cnf::Cnf;
use wangbench::wang::{MAX_TILES, Problem, Region, TileSet, builtin, verify};

use crate::common::{brute_force_count, random_problem, random_wrapped_problem};

/// The clauses of a DIMACS text, after checking them against its header.
pub fn parse_dimacs(text: &str) -> Vec<Vec<i32>> {
    let mut lines = text.lines().filter(|line| !line.starts_with('c'));
    let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<i32>>();
    let header = numbers(lines.next().unwrap().strip_prefix("p cnf ").unwrap());
    let mut clauses: Vec<Vec<i32>> = lines.map(numbers).collect();
    clauses.iter_mut().for_each(|clause| assert_eq!(clause.pop(), Some(0)));
    assert_eq!(clauses.len(), header[1] as usize);
    assert!(clauses.iter().flatten().all(|literal| (1..=header[0]).contains(&literal.abs())));
    clauses
}

/// Literals that satisfy every clause.
pub fn satisfy(clauses: &[Vec<i32>]) -> Option<Vec<i32>> {
    let Some(shortest) = clauses.iter().min_by_key(|clause| clause.len()) else { return Some(Vec::new()) };
    let &first = shortest.first()?;
    [first, -first].into_iter().take(shortest.len()).find_map(|literal| {
        let mut model = satisfy(&assuming(clauses, literal))?;
        model.push(literal);
        Some(model)
    })
}

/// What is left of the clauses if `literal` is true.
fn assuming(clauses: &[Vec<i32>], literal: i32) -> Vec<Vec<i32>> {
    let open = clauses.iter().filter(|clause| !clause.contains(&literal));
    open.map(|clause| clause.iter().copied().filter(|&other| other != -literal).collect()).collect()
}

fn clauses_of(cnf: &Cnf) -> Vec<Vec<i32>> {
    let mut text = Vec::new();
    cnf.write_dimacs(&mut text).unwrap();
    parse_dimacs(&String::from_utf8(text).unwrap())
}

#[test]
fn dimacs_has_a_model_exactly_when_there_is_a_tiling() {
    for problem in (0..80).flat_map(|seed| [random_problem(seed, 2), random_wrapped_problem(seed, 2)]) {
        let problem @ Problem { tiles, region } = &problem;
        let cnf = Cnf::new(tiles, region).unwrap();
        let model = satisfy(&clauses_of(&cnf));
        assert_eq!(u64::from(model.is_some()), brute_force_count(problem, 1), "{problem:?}");
        if let Some(model) = model {
            let tiling = cnf.decode(|variable| model.contains(&(variable as i32)));
            assert_eq!(verify(tiles, region, &tiling), Ok(()), "{problem:?}");
        }
    }
}

/// The number of assignments to so many open variables that satisfy every clause.
fn count_models(clauses: &[Vec<i32>], open: u32) -> u64 {
    let Some(shortest) = clauses.iter().min_by_key(|clause| clause.len()) else { return 1 << open };
    let Some(&first) = shortest.first() else { return 0 };
    [first, -first]
        .into_iter()
        .take(shortest.len())
        .map(|literal| count_models(&assuming(clauses, literal), open - 1))
        .sum()
}

#[test]
fn the_exact_encoding_has_one_model_for_each_tiling() {
    // So many tiles and colours need further variables to say that at most one is taken.
    let tiles = TileSet::new((0..40).map(|tile| [tile / 2; 4])).unwrap();
    let many = Problem { tiles, region: Region::builder(2, 2).hole(1, 1).build().unwrap() };
    for problem in
        (0..40).flat_map(|seed| [random_problem(seed, 2), random_wrapped_problem(seed, 2)]).chain([many])
    {
        let cnf = Cnf::exact(&problem.tiles, &problem.region).unwrap();
        assert_eq!(
            count_models(&clauses_of(&cnf), cnf.variables()),
            brute_force_count(&problem, u64::MAX),
            "{problem:?}"
        );
    }
}

#[test]
fn an_edge_with_many_colours_takes_any_one_but_no_two() {
    let (tiles, region) =
        (TileSet::new((0..19).map(|tile| [tile; 4])).unwrap(), Region::rectangle(2, 1).unwrap());
    let cnf = Cnf::new(&tiles, &region).unwrap();
    for (first, second) in (0..19).flat_map(|first| (first..19).map(move |second| (first, second))) {
        let mut clauses = clauses_of(&cnf);
        clauses.extend([first, second].map(|tile| vec![cnf.tile_variable(0, 0, tile) as i32]));
        assert_eq!(satisfy(&clauses).is_some(), first == second, "{first} and {second}");
    }
}

#[test]
fn the_clauses_grow_linearly_with_tiles_and_colours() {
    let (tiles, region) =
        (TileSet::new((0..MAX_TILES).map(|tile| [tile; 4])).unwrap(), Region::rectangle(1, 2).unwrap());
    assert!(clauses_of(&Cnf::new(&tiles, &region).unwrap()).len() < 7 * MAX_TILES);
}

#[test]
fn refuses_more_variables_than_dimacs_can_number() {
    // Eight tiles and two colours on each of two edges make twelve variables per cell.
    let tiles = builtin::tile_set("cohen").unwrap();
    let widest = i32::MAX as u32 / 12;
    assert_eq!(Cnf::new(&tiles, &Region::rectangle(widest, 1).unwrap()).unwrap().variables(), 12 * widest);
    let error = Cnf::new(&tiles, &Region::rectangle(widest + 1, 1).unwrap()).unwrap_err();
    assert!(error.to_string().contains("the limit of DIMACS is 2147483647"), "{error}");
}
