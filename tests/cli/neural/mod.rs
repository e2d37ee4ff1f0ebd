//! The neural ranker, offline, on a tiny encoder with random weights.

#[cfg(feature = "neural")]
mod refusals;
#[cfg(feature = "neural")]
mod tiny;
#[cfg(feature = "neural")]
mod training;

#[cfg(not(feature = "neural"))]
#[test]
fn a_build_without_the_feature_says_so() {
    use crate::harness::{Scratch, demo_index, fixture};

    let seeds = fixture("demo/seeds.tsv");
    let message = Scratch::new().fails(&["mine", demo_index(), "--seeds", &seeds, "--ranker", "neural"]);
    assert!(message.contains("without the cargo feature `neural`"), "{message}");
}
