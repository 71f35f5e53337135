//! Criterion benchmarks of single steps, warm and in one process. They are for profiling, and are
//! no part of the comparison protocol.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use wangbench::formula::{Family, generate, parse};
use wangbench::reduction::Reduction;
use wangbench::solver::{micro as steps, optimized};
use wangbench::wang::{Answer, Deadline, Problem, Region, builtin, verify};

fn micro(criterion: &mut Criterion) {
    let formula = generate(Family::Planted, 12, 1).unwrap();
    let text = formula.to_string();
    let reduced = Reduction::new(&formula).unwrap().problem;
    let Answer::Sat(tiling) = optimized::solve(&reduced.tiles, &reduced.region, Deadline::NEVER).answer
    else {
        panic!("a planted formula is satisfiable");
    };
    let square = Problem {
        tiles: builtin::tile_set("jeandel-rao").unwrap(),
        region: Region::rectangle(30, 30).unwrap(),
    };
    let small = Reduction::new(&generate(Family::Planted, 3, 1).unwrap()).unwrap().problem;

    let mut group = criterion.benchmark_group("micro");
    group.bench_function("cell_revision", |bench| {
        bench.iter_custom(|count| steps::revise_cells(&square, count))
    });
    group.bench_function("column_pass", |bench| {
        bench.iter_custom(|count| steps::sweep_columns(&reduced, count))
    });
    group.bench_function("root_propagation", |bench| {
        bench.iter_custom(|count| steps::propagate_roots(&small, count))
    });
    group.bench_function("undo", |bench| bench.iter_custom(|count| steps::undo_solutions(&square, count)));
    group.bench_function("verification", |bench| {
        bench.iter(|| verify(&reduced.tiles, &reduced.region, black_box(&tiling)).unwrap());
    });
    group.bench_function("parsing", |bench| bench.iter(|| parse(black_box(&text)).unwrap()));
    group.bench_function("region_building", |bench| {
        bench.iter(|| Reduction::new(black_box(&formula)).unwrap())
    });
    group.finish();
}

criterion_group!(benches, micro);
criterion_main!(benches);
