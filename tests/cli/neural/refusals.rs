//! Bad input, and an interrupted run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use aserdex::mine::neural::{NeuralOptions, Ranker};
use aserdex::mine::{LearnOptions, Method, Save, learn};
use aserdex::{Error, Index, Progress};

use super::tiny::{LEARN, farm, words};
use crate::harness::{Run, Scratch};

#[track_caller]
fn refuses(scratch: &Scratch, line: &str, cause: &str) {
    let message = scratch.fails(&words(line));
    assert!(message.contains(cause), "{message}");
}

#[test]
fn labels_must_be_of_both_classes_and_have_support() {
    let (scratch, line) = (farm(), format!("{LEARN} --encoder tiny --labels bad.tsv"));
    scratch.write("bad.tsv", "Desires\tant\tcorn\t1\nDesires\tcat\tmeat\t1\n");
    refuses(&scratch, &line, "bad.tsv: no tuple is labelled 0");
    scratch.write("bad.tsv", "Desires\tcorn\tant\t0\nDesires\tzebra\tmeat\t1\n");
    refuses(&scratch, &line, "of 2 labelled tuples, 0 true and 0 false have a supporting graph");
}

#[test]
fn an_encoders_folder_must_be_whole_and_berts() {
    let (scratch, line) = (farm(), format!("{LEARN} --encoder tiny"));
    scratch.write("tiny/model.safetensors", "weights");
    refuses(&scratch, &line, "model.safetensors: this is not safetensors");
    std::fs::remove_file(scratch.path("tiny/tokenizer.json")).unwrap();
    refuses(&scratch, &line, "tiny: there is no tokenizer.json");
    scratch.write("tiny/config.json", r#"{"model_type": "gpt2"}"#);
    refuses(&scratch, &line, "Choose a BERT model");
    refuses(&scratch, &format!("{LEARN} --encoder ./tinny"), "neither a folder nor a name");
}

#[test]
fn a_wrong_name_is_told_from_no_network() {
    use std::io::{BufRead, BufReader, Write};

    let (scratch, hub) = (farm(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let endpoint = format!("http://{}", hub.local_addr().unwrap());
    // This hub knows no model, and then hangs up without an answer.
    std::thread::spawn(move || {
        let answers = std::iter::once("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
            .chain(std::iter::repeat(""));
        for (mut stream, answer) in hub.incoming().flatten().zip(answers) {
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            stream.write_all(answer.as_bytes()).unwrap();
        }
    });
    for cause in ["Check the spelling", "Check the network"] {
        let mut command = scratch.command(&words(&format!("{LEARN} --encoder nobody/nothing")));
        command.env("HF_ENDPOINT", &endpoint).env("HF_HOME", scratch.path("hub")).env("NO_PROXY", "*");
        let run = Run::from(command.env_remove("HF_HUB_OFFLINE").env_remove("HF_TOKEN").output().unwrap());
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn neural_options_need_the_neural_ranker() {
    let scratch = farm();
    refuses(&scratch, "learn idx --seeds seeds.tsv -o model --fine-tune", "need --ranker neural");
    refuses(&scratch, "mine idx --seeds seeds.tsv --rerank 5", "no neural ranker");
    refuses(&scratch, &format!("{LEARN} --encoder tiny --learning-rate 0"), "above 0");
}

/// Interrupts the second epoch.
struct Impatient(AtomicBool);

impl Progress for Impatient {
    fn stage(&self, name: &str, _total: Option<u64>) {
        self.0.store(name.contains("epoch 2"), Relaxed);
    }

    fn advance(&self, _steps: u64) -> aserdex::Result<()> {
        if self.0.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }
}

#[test]
fn an_interrupted_run_leaves_the_last_model_whole_and_damage_is_noticed() {
    let scratch = farm();
    scratch.ok(&words(&format!("{LEARN} --encoder tiny --epochs 2")));
    let before = scratch.ok(&words("mine idx --model model"));
    let neural =
        NeuralOptions { encoder: scratch.path("tiny").display().to_string(), ..NeuralOptions::default() };
    let options =
        LearnOptions { method: Method::Paper, ranker: Ranker::Neural, neural, ..LearnOptions::default() };
    let (index, directory) = (Index::open(scratch.path("idx")).unwrap(), scratch.path("model"));
    let save = Some(Save { directory: &directory, force: false });
    let outcome = learn(&index, &scratch.path("seeds.tsv"), save, &options, &Impatient(false.into()));
    assert!(matches!(outcome, Err(Error::Interrupted)));
    assert_eq!(scratch.ok(&words("mine idx --model model")), before);

    scratch.write("model/tables/neural/classifier.safetensors", "");
    refuses(&scratch, "mine idx --model model", "classifier.safetensors");
}
