//! Training, and mining with the result.

use candle_core::Device;
use itertools::Itertools;
use serde_json::Value;

use super::tiny::{FOODS, LEARN, farm, words, write_encoder};
use crate::harness::{Scratch, demo_index, fixture};

const FIRST_LAYER: [&str; 3] = ["attention.self.query", "attention.output.LayerNorm", "intermediate.dense"];

fn score(tuple: &Value) -> f64 {
    tuple["score"].as_f64().unwrap()
}

/// Trains on the farm's labels, checks that food comes first, and tells which of [`FIRST_LAYER`] changed.
fn learns_what_is_food(options: &str) -> [bool; 3] {
    let scratch = farm();
    let run = scratch
        .run(&words(&format!("{LEARN} --encoder tiny --labels labels.tsv --learning-rate 0.02 {options}")));
    assert!(run.stderr.contains("accuracy is 100.0% of 8: Desires 100.0% of 8"), "{}", run.stderr);
    let tuples = scratch.records(&words("mine idx --model model"));
    assert_eq!(tuples.len(), 80);
    for tuple in &tuples {
        assert_eq!(score(tuple) > 0.5, FOODS.contains(&tuple["tail"].as_str().unwrap()), "{tuple}");
    }
    let [before, after] = ["tiny", "model/tables/neural"].map(|folder| {
        candle_core::safetensors::load(scratch.path(folder).join("model.safetensors"), &Device::Cpu).unwrap()
    });
    FIRST_LAYER.map(|name| {
        let name = format!("encoder.layer.0.{name}.weight");
        // Weight decay alone only shrinks a weight; one that has grown had a gradient.
        let growth = (after[&name].abs().unwrap() - before[&name].abs().unwrap()).unwrap();
        growth.max_all().unwrap().to_scalar::<f32>().unwrap() > 1e-4
    })
}

#[test]
fn fine_tuning_learns_and_reaches_the_first_layer() {
    assert_eq!(learns_what_is_food("--fine-tune --epochs 20"), [true; 3]);
}

#[test]
fn a_frozen_encoder_stays_as_it_was() {
    assert_eq!(learns_what_is_food("--epochs 60"), [false; 3]);
    assert_eq!(learns_what_is_food("--epochs 60 --no-graph-attention"), [false; 3]);
}

#[test]
fn the_random_seed_decides_the_model_and_the_threads_do_not() {
    let scratch = farm();
    let classifier = |seed: u8, threads: &str| {
        let line = format!("{LEARN} --encoder tiny --epochs 2 --random-seed {seed}");
        let run = scratch.command(&words(&line)).env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(run.status.success(), "{run:?}");
        std::fs::read(scratch.path("model/tables/neural/classifier.safetensors")).unwrap()
    };
    assert!(classifier(1, "1") == classifier(1, "3"));
    assert!(classifier(1, "1") != classifier(2, "1"));
}

#[test]
fn seeds_alone_rerank_the_first_tuples_and_one_head_scores_as_in_a_full_run() {
    let (scratch, index, seeds) = (Scratch::new(), demo_index(), fixture("demo/seeds.tsv"));
    write_encoder(&scratch);
    let options = words("-o model --ranker neural --encoder tiny --candidates 300 --epochs 2");
    scratch.ok(&[&["learn", index, "--seeds", &seeds], &options[..]].concat());
    let mine = |more: &[&str]| {
        scratch.records(&[&["mine", index, "--model", "model", "--min-score", "0"], more].concat())
    };
    let (fast, neural) = (mine(&["--rerank", "0"]), mine(&[]));
    assert_eq!(fast, scratch.records(&["mine", index, "--seeds", &seeds, "--min-score", "0"]));
    assert_eq!(fast.len(), neural.len());
    assert!(neural.iter().map(score).all(|score| (0.0..=1.0).contains(&score)));
    assert!(neural.iter().map(score).is_sorted_by(|a, b| a >= b));

    let rescored = |list: &[Value]| fast.iter().positions(|tuple| !list.contains(tuple)).collect_vec();
    assert!(rescored(&neural).len() > 150 && rescored(&neural).iter().all(|&at| at < 300));
    assert!(rescored(&mine(&["--rerank", "20"])).iter().all(|&at| at < 20));

    let head = fast[100]["head"].as_str().unwrap();
    for (alone, in_full) in
        mine(&["--head", head, "--exact"]).iter().zip_eq(neural.iter().filter(|tuple| tuple["head"] == head))
    {
        assert!((score(alone) - score(in_full)).abs() < 1e-4, "{alone} {in_full}");
    }
}
