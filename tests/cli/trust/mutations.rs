//! The fuzz targets on seeded mutations of their starting inputs.

use rand::Rng;
use rand::seq::SliceRandom;

use super::targets::{Bed, TARGETS};
use super::{random, trials};
use crate::harness::Scratch;

fn mutated(starts: &[Vec<u8>], random: &mut impl Rng) -> Vec<u8> {
    let mut bytes = starts.choose(random).unwrap().clone();
    for _ in 0..random.gen_range(1..4) {
        let (at, other) = (random.gen_range(0..=bytes.len()), starts.choose(random).unwrap());
        let end = bytes.len().min(at + random.gen_range(0..3));
        let new = match random.gen_range(0..3) {
            0 => (at..end).map(|_| random.r#gen()).collect(),
            1 => other
                .iter()
                .skip(random.gen_range(0..other.len()))
                .take(random.gen_range(0..12))
                .copied()
                .collect(),
            _ => Vec::from(
                *["0", "-1", "9", "99999999999999999999", "\t", "\n", "\"", "é", "_", "nan"]
                    .choose(random)
                    .unwrap(),
            ),
        };
        bytes.splice(at..end, new);
    }
    bytes
}

#[test]
fn no_mutated_input_makes_a_parser_or_verify_panic() {
    let scratch = Scratch::new();
    for (name, target, starts) in TARGETS {
        let bed = Bed::new(&scratch.path(name));
        let (starts, trials) = (starts(&bed), trials(200, 3000));
        let accepted =
            (0..trials).filter(|&trial| target(&bed, &mutated(&starts, &mut random(trial)))).count();
        println!("{name}: {trials} inputs, {accepted} accepted");
        assert!((1..trials).contains(&accepted), "{name}: {accepted} of {trials} accepted");
    }
}

/// A huge number of dimensions once overflowed a product in `verify`.
#[test]
fn verify_comes_to_a_verdict_on_any_number_in_the_manifest() {
    let (scratch, (_, forge, starts)) = (Scratch::new(), TARGETS[4]);
    let bed = Bed::new(&scratch.path("bed"));
    let manifest = starts(&bed).last().unwrap()[0];
    let refused = (0..20).filter(|&number| !forge(&bed, &[manifest, 63, number, 0, 0, 1])).count();
    assert!(refused >= 13, "{refused}");
}
