//! Each kernel alone against the full list of tilings.

use super::exact::Sampling;
use crate::common::chi_squared_fits;
use crate::count::tests::{listed_problems, results_of_kernels, tiles_in};
use crate::count::weights::Weights;
use crate::limits::{Memory, Meter};
use crate::transfer::Model;
use crate::wang::random::Random;
use crate::wang::{Deadline, Problem};

#[test]
fn every_kernel_draws_in_proportion_to_the_weights() {
    let mut tested = 0;
    for (Problem { tiles, region }, tilings, ahead) in listed_problems(50) {
        if !(2..30).contains(&tilings.len()) {
            continue;
        }
        let list = Vec::from_iter((0..tiles.len()).map(|tile| [1.0, 1.5, 0.8][tile % 3]));
        let expected = Vec::from_iter(
            tilings.iter().map(|tiling| tiles_in(tiling, &region).map(|tile| list[tile]).product()),
        );
        let (tiles, memory) = (tiles.with_weights(list).unwrap(), Memory::default());
        let (model, weights) =
            (Model::new(&tiles, &region, &memory).unwrap(), Weights::of(&tiles, &memory).unwrap());
        for source in results_of_kernels(&model, &Sampling { weights: &weights, number: 1 }, ahead) {
            let (source, mut random, mut drawn) =
                (source.unwrap(), Random::new(tested), vec![0; tilings.len()]);
            for _ in 0..300 {
                let mut tiling = crate::wang::Tiling::empty(region.width(), region.height());
                let put = |(x, y), tile| tiling.set(x, y, Some(tile));
                source.draw(&mut random, put, &mut Meter::unlimited(&Deadline::NEVER)).unwrap();
                drawn[tilings.iter().position(|listed| *listed == tiling).expect("it is a tiling")] += 1;
            }
            assert!(chi_squared_fits(&drawn, &expected), "{drawn:?} {expected:?}: {tiles:?} {region:?}");
            tested += 1;
        }
    }
    assert!(tested > 50, "{tested}");
}
