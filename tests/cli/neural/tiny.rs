//! A tiny encoder, and a corpus in which every animal eats everything, but only some of it is food.

use std::collections::HashMap;

use candle_core::{Device, Tensor};
use itertools::{Itertools, iproduct};
use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::harness::{Scratch, conllu};

const ANIMALS: [&str; 10] = ["ant", "bear", "cat", "dog", "elk", "fox", "goat", "hen", "mouse", "owl"];
pub const FOODS: [&str; 4] = ["apple", "bread", "corn", "meat"];
const THINGS: [&str; 4] = ["brick", "glass", "nail", "stone"];

/// The arguments that learn the paper's whole pipeline from what [`farm`] writes.
pub const LEARN: &str = "learn idx --seeds seeds.tsv -o model --method paper --ranker neural";

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// `idx`, `seeds.tsv`, `labels.tsv` and the encoder `tiny`.
pub fn farm() -> Scratch {
    let meals = iproduct!(ANIMALS, FOODS.into_iter().chain(THINGS));
    let sentence = |(animal, meal)| format!("{animal}/NOUN/2/nsubj eat/VERB/0/root {meal}/NOUN/2/obj");
    let sentences = meals.clone().map(sentence).collect_vec();
    let scratch = Scratch::indexed(&conllu(&sentences.iter().map(String::as_str).collect_vec()));
    scratch.write("seeds.tsv", ANIMALS.map(|animal| format!("Desires\t{animal}\tcorn\n")).concat());
    let label = |(animal, meal)| format!("Desires\t{animal}\t{meal}\t{}\n", u8::from(FOODS.contains(&meal)));
    scratch.write("labels.tsv", meals.map(label).join(""));
    write_encoder(&scratch);
    scratch
}

/// Writes the folder `tiny`. Words that are not of the farm are cut into letters.
pub fn write_encoder(scratch: &Scratch) {
    const WIDTH: usize = 16;
    let whole = ["[UNK]", "[CLS]", "[SEP]", "eat"].into_iter().chain(ANIMALS).chain(FOODS).chain(THINGS);
    let letters = iproduct!(["", "##"], 'a'..='z').map(|(mark, letter)| format!("{mark}{letter}"));
    let vocabulary: HashMap<_, _> = whole.map(String::from).chain(letters).zip(0..).collect();
    std::fs::create_dir(scratch.path("tiny")).unwrap();
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [],
        "normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    });
    scratch.write("tiny/tokenizer.json", tokenizer.to_string());
    let config = json!({
        "model_type": "bert", "vocab_size": vocabulary.len(), "hidden_size": WIDTH, "num_hidden_layers": 2,
        "num_attention_heads": 2, "intermediate_size": 2 * WIDTH, "max_position_embeddings": 130,
        "type_vocab_size": 2,
    });
    scratch.write("tiny/config.json", config.to_string());

    let (mut random, mut weights) = (rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0), HashMap::new());
    let mut add = |name: String, shape: &[usize]| {
        let centre = if name.ends_with("LayerNorm.weight") { 1.0 } else { 0f32 };
        let numbers = (0..shape.iter().product::<usize>()).map(|_| centre + random.gen_range(-0.2f32..0.2));
        weights.insert(name, Tensor::from_vec(numbers.collect_vec(), shape, &Device::Cpu).unwrap());
    };
    for (name, rows) in [("word", vocabulary.len()), ("position", 130), ("token_type", 2)] {
        add(format!("embeddings.{name}_embeddings.weight"), &[rows, WIDTH]);
    }
    let parts: [(&str, &[usize]); 8] = [
        ("attention.self.query", &[WIDTH, WIDTH]),
        ("attention.self.key", &[WIDTH, WIDTH]),
        ("attention.self.value", &[WIDTH, WIDTH]),
        ("attention.output.dense", &[WIDTH, WIDTH]),
        ("attention.output.LayerNorm", &[WIDTH]),
        ("intermediate.dense", &[2 * WIDTH, WIDTH]),
        ("output.dense", &[WIDTH, 2 * WIDTH]),
        ("output.LayerNorm", &[WIDTH]),
    ];
    let layers =
        iproduct!(0..2, parts).map(|(layer, (name, shape))| (format!("encoder.layer.{layer}.{name}"), shape));
    for (name, shape) in layers.chain([("embeddings.LayerNorm".to_owned(), &[WIDTH][..])]) {
        add(format!("{name}.weight"), shape);
        add(format!("{name}.bias"), &shape[..1]);
    }
    candle_core::safetensors::save(&weights, scratch.path("tiny/model.safetensors")).unwrap();
}
