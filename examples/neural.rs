//! The Rust side of `tools/bench/neural.py`, as JSON on standard output.
//!
//! `neural vectors ENCODER TEXT...` gives a vector for each word of each text.
//! `neural score INDEX MODEL COUNT` gives the inputs and logits of a model's first tuples, and the
//! processor time from their words to their logits.

use std::sync::OnceLock;

use aserdex::mine::Model;
use aserdex::mine::neural::{Encoder, readings};
use aserdex::{Index, Progress, Silent};
use serde_json::json;

fn processor_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes to `time` and nowhere else.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// Notes when the graphs have been found, and scoring starts.
struct Start(OnceLock<f64>);

impl Progress for Start {
    fn stage(&self, name: &str, _total: Option<u64>) {
        if name == "reranking" {
            self.0.get_or_init(processor_seconds);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let answer = match &arguments[..] {
        [verb, encoder, texts @ ..] if verb == "vectors" => {
            let encoder = Encoder::load(encoder, &Silent)?;
            let vectors = texts.iter().map(|text| encoder.vectors(&text.split(' ').collect::<Vec<_>>()));
            json!(vectors.collect::<Result<Vec<_>, _>>()?)
        }
        [verb, index, model, count] if verb == "score" => {
            let (index, model, start) = (Index::open(index)?, Model::open(model)?, Start(OnceLock::new()));
            let tuples = readings(&index, &model, count.parse()?, &start)?;
            json!({ "seconds": start.0.get().map(|start| processor_seconds() - start), "tuples": tuples })
        }
        _ => return Err("usage: neural vectors ENCODER TEXT... | neural score INDEX MODEL COUNT".into()),
    };
    println!("{answer}");
    Ok(())
}
