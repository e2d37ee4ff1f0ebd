//! Runs the real binary in a scratch directory, and writes small corpora by hand.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

use serde_json::Value;

/// A scratch directory that commands run in. Relative paths in their arguments are inside it.
pub struct Scratch(tempfile::TempDir);

/// What a command did.
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A scratch directory with `corpus` indexed as `idx`.
    pub fn indexed(corpus: &str) -> Self {
        let scratch = Self::new();
        scratch.write("corpus.conllu", corpus);
        scratch.ok(&["build", "corpus.conllu", "-o", "idx"]);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aserdex"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs with `input` on standard input.
    pub fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]> + Send) -> Run {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command that refuses its input closes the pipe early.
            scope.spawn(move || stdin.write_all(input.as_ref()).ok());
            child.wait_with_output().unwrap().into()
        })
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!(run.code, Some(0), "{arguments:?}: {}", run.stderr);
        run.stdout
    }

    /// The message of a command that must fail cleanly.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert!(
            matches!(run.code, Some(1 | 2)),
            "{arguments:?} gave {:?}: {}{}",
            run.code,
            run.stdout,
            run.stderr
        );
        run.stderr
    }

    /// The records of a command that must succeed, run with `--format jsonl`.
    #[track_caller]
    pub fn records(&self, arguments: &[&str]) -> Vec<Value> {
        let lines = self.ok(&[arguments, &["--format", "jsonl"]].concat());
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The absolute path of a file under `fixtures/`.
pub fn fixture(name: &str) -> String {
    format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The absolute path of the demo corpus's index, built once a run. Tests only read it.
pub fn demo_index() -> &'static str {
    static INDEX: OnceLock<String> = OnceLock::new();
    INDEX.get_or_init(|| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("demo.idx").display().to_string();
        Scratch::new().ok(&["build", &fixture("demo/corpus.conllu"), "-o", &path, "--force"]);
        path
    })
}

/// CoNLL-U from sentences written as `Dogs/dog/NOUN/2/nsubj bark/VERB/0/root`: form, the lemma if
/// it is not the form, UPOS, head and label. A "sentence" that begins with `#` is a comment line.
pub fn conllu(sentences: &[&str]) -> String {
    let mut text = String::new();
    for (number, sentence) in (1..).zip(sentences) {
        if sentence.starts_with('#') {
            writeln!(text, "{sentence}").unwrap();
            continue;
        }
        writeln!(text, "# sent_id = s{number}").unwrap();
        for (id, word) in (1..).zip(sentence.split_whitespace()) {
            let fields: Vec<_> = word.split('/').collect();
            let ([form, lemma, upos, head, label] | [form @ lemma, upos, head, label]) = fields[..] else {
                panic!("malformed word {word}");
            };
            writeln!(text, "{id}\t{form}\t{lemma}\t{upos}\t_\t_\t{head}\t{label}\t_\t_").unwrap();
        }
        text.push('\n');
    }
    text
}
