//! Solving in many manners, and checking all that comes back.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use wangbench::check::proof::check;
use wangbench::solver::optimized::solve_with;
use wangbench::solver::{EdgeLiteral, Method, Observer, Options, Settings};
use wangbench::wang::{Answer, Problem, TileSet, Tiling, verify};

/// The settings with some options changed, given as `NAME=VALUE NAME=VALUE`.
pub fn changed(mut settings: Settings, options: &str) -> Settings {
    for (name, value) in options.split_whitespace().map(|option| option.split_once('=').unwrap()) {
        settings.set(name, value).unwrap();
    }
    settings
}

/// The settings with only one configuration of one method, named as its options are.
pub fn only_configuration(settings: Settings, name: &str) -> Settings {
    static SHARES: LazyLock<Vec<String>> = LazyLock::new(|| {
        Settings::options()
            .into_iter()
            .map(|option| option.name)
            .filter(|name| name.ends_with("-share"))
            .collect()
    });
    let method = Method::ALL.into_iter().find(|method| name.starts_with(&method.to_string())).unwrap();
    let others = SHARES
        .iter()
        .filter(|share| share.starts_with(&method.to_string()) && **share != format!("{name}-share"));
    others.fold(settings.only(&[method]), |settings, share| changed(settings, &format!("{share}=0")))
}

/// Settings under which small problems take turns, restart, lift levels, drop clauses and start threads.
pub fn eager() -> Settings {
    static EAGER: LazyLock<Settings> = LazyLock::new(|| {
        changed(
            Settings::DEFAULT,
            "schedule-shortest-turn=1000 schedule-longest-turn=5000 schedule-ticks-alone=0 trials-ticks=2000
             sweep-least-cells-per-strip=1 sweep-takes-any-region=1 sweep-least-lines-for-gliders=0 blocks-conflicts-per-size=1
             lns-block-side=2 lns-first-radius=1 lns-eager-tiles=2 lns-revisions-before-erasure=20 coloring-rounding-interval=4
             search-first-restart=4 search-stable-interval=2 search-focused-interval=1 search-stable-length=8
             search-focused-length=8 search-reduction-interval=4 search-reduction-growth=1 search-first-minimization=0
             search-longest-backjump=0",
        )
    });
    *EAGER
}

/// One method or configuration with its shipped settings.
pub fn alone(name: &str, work: u64) -> Options {
    let settings = match name.parse() {
        Ok(method) => Settings::DEFAULT.only(&[method]),
        Err(_) => only_configuration(Settings::DEFAULT, name),
    };
    Options { settings, work: Some(work), ..Options::default() }
}

/// Every configuration, alone and eager.
static CONFIGURATIONS: LazyLock<Vec<(String, Settings)>> = LazyLock::new(|| {
    let names = Settings::options()
        .into_iter()
        .filter_map(|option| Some(option.name.strip_suffix("-share")?.to_owned()));
    names.map(|name| (name.clone(), only_configuration(eager(), &name))).collect()
});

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
        let sparse = format!(
            "tables-most-dense-values=0 search-eager-values=1 tables-most-examined={}",
            [0, 3, 1000][seed as usize % 3]
        );
        let sparse = changed(eager(), &sparse);
        // The checks of the search's whole state take too long on a large region.
        let checked = |settings| {
            changed(
                settings,
                &format!("search-checks-invariants={}", u8::from(problem.region.positions() <= 64)),
            )
        };
        let alone = CONFIGURATIONS.iter().filter(|(name, _)| name != "blocks");
        let alone = alone.map(|&(_, settings)| Options { work: Some(1_000_000), ..with(settings, 1) });
        let complete = [
            with(checked(eager().only(&[Method::Cdcl])), 1 + seed as usize % 3),
            with(eager(), [2, 3, 8][seed as usize % 3]),
        ];
        // A table that hardly looks at its tuples can take exponential time on a wire.
        let lazy = [
            with(checked(sparse.only(&[Method::Cdcl])), 1 + seed as usize / 3 % 2),
            with(sparse.only(&[Method::Sweep, Method::Lns]), 3),
        ];
        let lazy = lazy.map(|options| Options { work: Some(5_000_000), ..options });
        let small_blocks = changed(
            eager().only(&[Method::Blocks]),
            &format!("blocks-most-patterns=400 blocks-reach={}", seed % 4),
        );
        let blocks = Options { work: Some(20_000_000), ..with(small_blocks, 1 + seed as usize % 2) };
        for options in alone.chain([blocks]).chain(complete).chain(lazy) {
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
