//! Files of format 1, as an earlier build wrote them, stay readable.

use aserdex::Index;

use super::sample::{QUERIES, corpus};
use crate::harness::{Scratch, fixture};

#[test]
fn the_stored_index_and_model_answer_every_command() {
    let (scratch, index, model) = (Scratch::new(), fixture("format-v1/index"), fixture("format-v1/model"));
    scratch.ok(&["verify", &index]);
    for (name, query) in QUERIES {
        assert_ne!(query(&Index::open(&index).unwrap(), model.as_ref()).unwrap(), "", "{name}");
    }
    let text = corpus(&["gardening", "pets", "bees"]);
    assert_eq!(scratch.records(&["info", &index])[0]["sentences"], text.matches("# sent_id").count());
    let with_nectar =
        text.split("\n\n").filter(|sentence| sentence.to_lowercase().contains("\tnectar\t")).count();
    assert_eq!(scratch.ok(&["find", &index, "nectar", "--count"]), format!("{with_nectar}\n"));
    assert!(
        scratch
            .ok(&["svo", &index, "--subject", "bees", "--verb", "collect"])
            .contains("bee\tcollect\tnectar\t")
    );
    assert!(scratch.ok(&["domain", &index, "bee", "--threshold", "0.2"]).contains("\nhive\t"));
    assert!(
        scratch
            .ok(&["mine", &index, "--model", &model, "--min-score", "0"])
            .contains("bee\tAtLocation\thive\t")
    );
}
