//! Solving in many manners, and checking all that comes back.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wangbench::check::proof::check;
use wangbench::solver::optimized::solve_with;
use wangbench::solver::{EdgeLiteral, Method, Observer, Options, Settings};
use wangbench::wang::{Answer, Problem, TileSet, Tiling, verify};

/// Settings under which small problems take turns, restart, lift levels, drop clauses and start threads.
pub fn eager() -> Settings {
    let mut settings = Settings {
        shortest_turn: 1000,
        longest_turn: 5000,
        work_alone: 0,
        least_cells_per_strip: 1,
        always_sweep: true,
        trial_ticks: 2000,
        conflicts_per_block_size: 1,
        plot_side: 3,
        ..Settings::DEFAULT
    };
    (settings.search.first_restart, settings.search.restart_interval, settings.search.reduction_growth) =
        (4, 2, 1);
    (settings.search.focused_restart_interval, settings.search.mode_lengths) = (1, [8, 8]);
    (settings.search.first_shrink, settings.search.longest_backjump) = (0, 0);
    settings
}

/// One method with its shipped settings.
pub fn alone(method: Method, work: u64) -> Options {
    Options { settings: Settings::DEFAULT.only(&[method]), work: Some(work), ..Options::default() }
}

/// Holds every learned or imported clause against a tiling.
struct ClauseWatch {
    tiles: TileSet,
    tiling: Tiling,
    clauses: AtomicU64,
}

impl Observer for ClauseWatch {
    fn wants_clauses(&self) -> bool {
        true
    }

    fn learned(&self, clause: &[EdgeLiteral]) {
        let holds = |literal: &EdgeLiteral| {
            let color = self.tiles.color_at(self.tiling.get(literal.x, literal.y).unwrap(), literal.side);
            literal.colors.contains(&color) != literal.negated
        };
        assert!(clause.iter().any(holds), "{clause:?} excludes a tiling");
        self.clauses.fetch_add(1, Ordering::Relaxed);
    }
}

/// Counts the checked answers by method and verdict, and the checked clauses.
#[derive(Default)]
pub struct Judge {
    answers: HashMap<(Method, bool), u64>,
    pub clauses: u64,
}

impl Judge {
    /// Solves with each method alone, then with all on several threads, and with tables of lists.
    pub fn check(&mut self, problem: &Problem, expected: bool, seed: u64) {
        let shipped = self.solve(problem, expected, seed, Options::default());
        assert!(shipped.is_some() || !expected);
        let with = |settings, threads| Options {
            settings,
            threads: NonZeroUsize::new(threads).unwrap(),
            ..Options::default()
        };
        let mut listed = eager();
        (listed.tables.most_bits, listed.tables.most_examined) = (0, [0, 3, 1000][seed as usize % 3]);
        let alone =
            Method::ALL.map(|method| Options { work: Some(1_000_000), ..with(eager().only(&[method]), 1) });
        let complete = [
            with(eager().only(&[Method::Search]), 1 + seed as usize % 3),
            with(eager(), [2, 3, 8][seed as usize % 3]),
        ];
        // A table that hardly looks at its tuples can take exponential time on a wire.
        let lazy = [
            with(listed.only(&[Method::Search]), 1 + seed as usize / 3 % 2),
            with(listed.only(&[Method::Sweep, Method::Starts]), 3),
        ];
        let lazy = lazy.map(|options| Options { work: Some(5_000_000), ..options });
        let mut small_blocks = eager().only(&[Method::Blocks]);
        (small_blocks.most_block_patterns, small_blocks.block_reach) = (400, seed as u32 % 4);
        let blocks = Options { work: Some(20_000_000), ..with(small_blocks, 1 + seed as usize % 2) };
        let alone = alone
            .into_iter()
            .filter(|options| options.settings.shares[Method::Blocks as usize].weight == 0.0)
            .chain([blocks]);
        for options in alone.chain(complete).chain(lazy) {
            let watch = shipped.clone().map(|tiling| {
                Arc::new(ClauseWatch { tiles: problem.tiles.clone(), tiling, clauses: 0.into() })
            });
            let observer = watch.clone().map(|watch| watch as Arc<dyn Observer>);
            self.solve(problem, expected, seed, Options { observer, proof: seed % 4 != 1, ..options });
            self.clauses += watch.map_or(0, |watch| watch.clauses.load(Ordering::Relaxed));
        }
    }

    /// Only a solve with a limit on its work may fail to answer.
    pub fn solve(
        &mut self,
        problem: &Problem,
        expected: bool,
        seed: u64,
        options: Options,
    ) -> Option<Tiling> {
        let Problem { tiles, region } = problem;
        let solution = solve_with(tiles, region, &options);
        let context = || format!("seed {seed}, {} threads\n{}", options.threads, solution.statistics);
        let Some(method) = solution.statistics.answered_by else {
            assert!(options.work.is_some() && solution.reason.is_some(), "{}", context());
            return None;
        };
        assert_eq!(solution.answer.is_satisfiable(), Some(expected), "{}", context());
        *self.answers.entry((method, expected)).or_default() += 1;
        if options.proof && !expected {
            let verdict = check(tiles, region, solution.proof.as_ref().unwrap().as_bytes());
            assert!(verdict.is_ok(), "{verdict:?}, {}", context());
        }
        let Answer::Sat(tiling) = &solution.answer else { return None };
        assert_eq!(verify(tiles, region, tiling), Ok(()), "{}", context());
        Some(tiling.clone())
    }

    pub fn answers(&self) -> u64 {
        self.answers.values().sum()
    }

    #[track_caller]
    pub fn assert_answered(&self, methods: &[Method], satisfiable: bool, at_least: u64) {
        for &method in methods {
            let count = self.answers.get(&(method, satisfiable)).copied().unwrap_or(0);
            assert!(count >= at_least, "{method} answered {satisfiable} only {count} times");
        }
    }
}
