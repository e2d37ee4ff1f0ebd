//! Input past a limit, most of it endless, is refused under a cap on memory.

use super::{copy_of_sample, shell};

const ENDLESS_LINE: &str = r"tr '\0' a </dev/zero";
const WORD: &str = r"%d\tw\tw\tX\t_\t_\t%d\t%s\t_\t_\n";

#[test]
fn input_past_a_limit_is_refused_within_a_gibibyte() {
    let scratch = copy_of_sample();
    let sentence = |words| {
        format!(
            r#"awk 'BEGIN {{ for (i = 1; i <= {words}; i++) printf "{WORD}", i, i - 1, i == 1 ? "root" : "dep" }}'"#
        )
    };
    let labels = format!(
        r#"awk 'BEGIN {{ for (i = 0; i < 70000; i++) printf "{WORD}{WORD}\n", 1, 0, "root", 2, 1, "dep:x" i }}'"#
    );
    let (build, learn) = ("build - -o new", "learn index --seeds - -o new");
    for (input, command, message) in [
        (format!("{{ cat other.conllu; {ENDLESS_LINE}; }}"), build, "16 MiB"),
        (format!("{{ cat other.conllu; {ENDLESS_LINE} | head -c 2000000; }}"), build, "1 MiB"),
        (sentence(8001), build, "8000"),
        (sentence(2_000_000_000), build, "limit"),
        (labels, build, "65000 distinct dependency labels"),
        ("yes".into(), "search index -", "65536 bytes"),
        ("printf 'pattern {'; printf 'N%d[];' {1..33}; echo '}'".into(), "search index -", "32"),
        (ENDLESS_LINE.into(), "find index --queries -", "limit for a line"),
        (ENDLESS_LINE.into(), "similarity index -", "limit for a line"),
        ("yes ''".into(), "god index --queries -", "10000000 lines"),
        ("yes \"$(seq -s ' ' 5000)\"".into(), "find index --queries -", "limit for a file of queries"),
        (format!("{{ cat seeds.tsv; {ENDLESS_LINE}; }}"), learn, "1 MiB"),
        (r"echo $'relation\thead\ttail'; seq -f $'R%.0f\tbee\thoney' 20000".into(), learn, "10000"),
    ] {
        let run = shell(&scratch, &format!("ulimit -d {}; {{ {input}; }} | aserdex {command}", 1 << 20));
        let is_clear = run.stderr.replace(',', "").contains(message) && run.stderr.len() < 1000;
        assert!(run.code == Some(1) && is_clear, "{input} | {command}: {:?}, {:.1000}", run.code, run.stderr);
        assert!(!scratch.path("new").exists());
    }
    let run = shell(
        &scratch,
        &format!("ulimit -d {}; {} | aserdex {build} && aserdex verify new", 1 << 20, sentence(8000)),
    );
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}
